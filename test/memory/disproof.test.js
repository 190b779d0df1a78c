// Every claim knows what would disprove it. Told through transcripts and the hook, so that the stored trials are tested too.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { draftsFrom } from '../support/pitfalls.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const NO_FILE = { fails: 'File does not exist.' };
const LOCKED = 'error: the ledger is locked';
const TIMED_OUT = 'Command timed out after 2m 0s';

/** A command fails and `cure` follows. The same command working disproves it. */
const command = (typed, fails, cure = (s) => s) => ({
  meets: (s) => cure(s.runs(typed, { fails })),
  disproves: (s) => s.runs(typed),
});
const file = (path, outcome, cure = (s) => s) => ({
  meets: (s) => cure(s.reads(path, outcome)),
  disproves: (s) => s.reads(path),
});
const runs =
  (...commands) =>
  (s) =>
    commands.reduce((told, next) => told.runs(next), s);

/** For each type, a story about any `word`. */
const STORIES = {
  Cause: {
    program: (word) => command(`${word} stock.json`, `bash: ${word}: command not found`),
    option: (word) => command(`shopctl sync --${word}`, `unknown flag: --${word}`),
    subcommand: (word) => command(`shopctl ${word}`, `Error: unknown command "${word}"`),
    script: (word) => command(`npm run ${word}`, `npm error Missing script: "${word}"`),
    name: (word) => command(`gh issue list --label ${word}`, `label '${word}' not found`),
    path: (word) => file(`src/${word}.ts`, NO_FILE),
    large: (word) =>
      file(`db/${word}.sql`, { fails: 'File content (41000 tokens) exceeds maximum allowed tokens (25000).' }),
    ignored: (word) =>
      command(`git add ${word}/notes.md`, `The following paths are ignored by one of your .gitignore files:\n${word}`),
    repository: (word) =>
      command(`git -C ${word} status`, 'fatal: not a git repository (or any of the parent directories): .git'),
    stray: (word) => ({
      meets: (s) =>
        s
          .says('Restyle the page')
          .movesTo(`${s.folder}/${word}`)
          .runs(`cat ${word}/app.css`, { fails: `cat: ${word}/app.css: No such file or directory` })
          .movesTo(s.folder),
      disproves: (s) => s.runs(`cd ${word} && ls`, { prints: `app.css\nShell cwd was reset to ${s.folder}` }),
    }),
    quirk: (word) => command(`cat -A ${word}.txt`, 'cat: illegal option -- A'),
    standing: (word) => command('npx tsc', `vendor/${word}.ts(4,2): error TS2304: Cannot find name 'Cart'.`),
    error: (word) => command(`shopctl ${word}`, LOCKED),
  },
  Change: {
    arguments: (word) => command('shopctl sync', LOCKED, runs(`shopctl sync --${word}`)),
    launcher: (word) =>
      command(`python ${word}.py`, "ModuleNotFoundError: No module named 'yaml'", runs(`uv run python ${word}.py`)),
    unwrapped: (word) => command(`${word} git status`, `bash: ${word}: command not found`, runs('git status')),
    variables: (word) => command('shopctl sync', LOCKED, runs(`LEDGER=${word} shopctl sync`)),
    folder: (word) => command('cargo check', 'error: could not find `Cargo.toml`', runs(`cd ${word} && cargo check`)),
    steps: (word) => command(`make ${word}`, 'error: the theme is absent', runs('npm install', `make ${word}`)),
    sandbox: (word) =>
      command(`shopctl ${word}`, 'error: the cache is read-only', (s) =>
        s.uses('Bash', { command: `shopctl ${word}`, dangerouslyDisableSandbox: true }),
      ),
    background: (word) =>
      command(`make ${word}`, TIMED_OUT, (s) => s.uses('Bash', { command: `make ${word}`, run_in_background: true })),
    timeout: (word) =>
      command(`make ${word}`, TIMED_OUT, (s) => s.uses('Bash', { command: `make ${word}`, timeout: 600_000 })),
    replacement: (word) => file(`src/${word}.ts`, NO_FILE, (s) => s.reads(`lib/${word}.ts`)),
    neighbour: (word) => file(`src/${word}s.ts`, NO_FILE, (s) => s.reads(`src/${word}.ts`)),
    lookup: (word) =>
      command(`gh issue create --label ${word}`, `could not add label: '${word}' not found`, (s) =>
        s.runs('gh label list', { prints: 'bug\nchore' }).runs('gh issue create --label bug'),
      ),
  },
};

it.each(Object.keys(STORIES))('has a story for every type of %s', (union) => {
  const source = readFileSync(new URL('../../src/core/kinds/claim.ts', import.meta.url), 'utf8');
  const [declaration] = new RegExp(`export type ${union} =[^]*?;\\n\\n`).exec(source);
  const types = [...declaration.matchAll(/\btype: '(\w+)'/g)].map(([, type]) => type);
  expect(new Set(Object.keys(STORIES[union]))).toEqual(new Set(types));
});

const OTHER_WORK = [
  (s) => s.says('Go on'),
  (s) => s.runs('ls', { prints: 'src' }),
  (s) => s.reads('README.md'),
  (s) => s.edits('src/total.ts'),
  (s) => s.runs('go test ./...', { fails: '--- FAIL: TestCart (0.00s)' }),
];
const otherWork = fc
  .array(fc.constantFrom(...OTHER_WORK), { maxLength: 4 })
  .map((steps) => (s) => steps.reduce((told, step) => step(told), s.says('Have a look')));

const histories = fc.record({
  word: fc.stringMatching(/^zq[a-z]{3,6}$/),
  folder: fc.constantFrom('/work/shop', '/Users/ada/shop', '/home/ada/shop'),
  sightings: fc.integer({ min: 2, max: 4 }),
  between: fc.array(otherWork, { maxLength: 2 }),
  before: otherWork,
  after: otherWork,
});

const ROWS = Object.entries(STORIES).flatMap(([union, stories]) =>
  Object.entries(stories).map(([type, storyOf]) => [union, type, storyOf]),
);

it.each(ROWS)('a later call takes a claim with the %s %s out of the briefing', async (union, type, storyOf) => {
  const property = fc.asyncProperty(histories, async ({ word, folder, sightings, between, before, after }) => {
    const { meets, disproves } = storyOf(word);
    const [{ claim, text }] = draftsFrom([meets, meets], { folder });
    expect(union === 'Cause' ? claim.cause.type : claim.remedy?.change.type).toBe(type);

    const home = world();
    let day = 0;
    async function briefingAfter(...tales) {
      await home.learn(...tales.map((tale) => tale(story({ folder, day: ++day }))));
      return home.hook('SessionStart', { session_id: `day ${day}`, cwd: folder });
    }
    expect(await briefingAfter(...Array(sightings).fill(meets), ...between)).toContain(text.slice(0, -1));
    expect(await briefingAfter((s) => after(disproves(before(s))))).not.toContain('[#1]');
    expect(await briefingAfter(meets, meets)).toContain('[#1]');
  });
  await fc.assert(property, { numRuns: 4 });
});
