// Several folders are read into one memory, and a transcript may be copied, moved or compressed.
import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { states, uneventful, wrongFlag } from '../support/stories.js';
import { world } from '../support/world.js';

const RULE = 'Never commit to main.';
const OTHER_RULE = 'Never edit the lock file by hand.';
const TWO_PROFILES = { agents: { claude: { folders: ['~/work'] } } };
const atWork = (home, { id }) => join(home.root, 'work/projects/shop', `${id}.jsonl`);
const textsOf = async (home) => (await home.lessons()).map(({ text }) => text).sort();
const bytesRead = async (home) => (await home.api('GET /v1/progress', {})).bytesRead;

/** A Zstandard frame of raw blocks, which needs no compressor. */
function pack(home, path) {
  const bytes = readFileSync(path);
  const parts = [Buffer.from('28b52ffd0058', 'hex')];
  for (let at = 0; at < bytes.length; at += 100_000) {
    const block = bytes.subarray(at, at + 100_000);
    const head = Buffer.alloc(3);
    head.writeUIntLE(block.length * 8 + Number(at + block.length === bytes.length), 0, 3);
    parts.push(head, block);
  }
  home.file(`${path}.zst`, Buffer.concat(parts));
  rmSync(path);
}

describe('a second profile', () => {
  it('shares its lessons with the first, whose transcripts are not read again', async () => {
    const home = world();
    await home.learn(states(RULE));
    const [before, told] = [await bytesRead(home), states(OTHER_RULE)];
    const path = home.file(atWork(home, told), told.text());
    home.configure(TWO_PROFILES);
    expect(await home.sync()).toMatchObject({ sessions: 2, projects: 1 });
    expect(await textsOf(home)).toEqual([RULE, OTHER_RULE]);
    expect((await bytesRead(home)) - before).toBe(told.text().length);
    expect(JSON.stringify(await home.api('GET /v1/extraction', { session: path }))).toContain(OTHER_RULE);
  });

  it.each([0, 1])(
    'counts a session that both hold once, when copy %i ends between a call and its result',
    async (cut) => {
      const home = world({ settings: TWO_PROFILES });
      const told = wrongFlag();
      const lines = told.text().split(/(?<=\n)/);
      const short = lines.slice(0, lines.findIndex((line) => line.includes('"tool_use"')) + 1).join('');
      for (const [index, path] of [home.pathOf(told), atWork(home, told)].entries())
        home.file(path, index === cut ? short : told.text());
      expect(await home.sync()).toMatchObject({ sessions: 1, userMessages: 1, toolCalls: 2 });
      expect(await home.lessons()).toMatchObject([{ kind: 'gotcha', frequency: 1 }]);
    },
  );

  it('has its sessions resumed in it, and its own instructions count as said', async () => {
    const home = world({ settings: TWO_PROFILES });
    const told = states(RULE);
    const path = home.file(atWork(home, told), told.text());
    home.file(join(home.root, 'work/CLAUDE.md'), RULE);
    await home.learn(uneventful());
    const { results } = await home.api('GET /v1/history', { q: 'commit' });
    const { resume } = await home.api('GET /v1/history/:id', { id: results[0].id });
    expect(resume).toBe(`cd '/work/shop' && CLAUDE_CONFIG_DIR='${home.root}/work' claude --resume '${told.id}'`);

    const briefing = (transcript_path) => home.hook('SessionStart', { source: 'startup', transcript_path });
    expect(await briefing(home.pathOf(told))).toContain(RULE);
    expect(await briefing(path)).not.toContain(RULE);
  });

  it('is named when it is misspelt, or is its folder of transcripts', async () => {
    const home = world({ settings: { agents: { claude: { folders: ['~/wrok', '~/work/projects', '~/new'] } } } });
    for (const folder of ['work/projects', 'new']) mkdirSync(join(home.root, folder), { recursive: true });
    expect((await home.sync()).faults).toEqual([
      `The setting agents.claude.folders lists ${home.root}/wrok, and there is no such folder.`,
      expect.stringMatching(/work\/projects\. It needs the folder above that/),
    ]);
  });

  it('is read once if its transcripts are a link to those of the first', async () => {
    const home = world({ settings: TWO_PROFILES });
    const told = states(RULE);
    home.write(told);
    mkdirSync(join(home.root, 'work'));
    symlinkSync(home.home.projects, join(home.root, 'work/projects'));
    await home.hook('SessionEnd', { transcript_path: join(home.root, 'work/projects/-work-shop', `${told.id}.jsonl`) });
    await home.sync();
    expect(await bytesRead(home)).toBe(told.text().length);
  });
});

describe.each([
  [
    'moved',
    (home, path, told) => {
      mkdirSync(dirname(atWork(home, told)), { recursive: true });
      renameSync(path, atWork(home, told));
    },
  ],
  ['compressed', pack],
])('a transcript that is %s', (_, change) => {
  it('is not read again', async () => {
    const home = world({ settings: TWO_PROFILES });
    const told = states(RULE);
    await home.learn(told);
    change(home, home.pathOf(told), told);
    expect(await home.sync()).toMatchObject({ sessions: 1, userMessages: 1 });
    expect(await bytesRead(home)).toBe(told.text().length);
    expect(await home.api('GET /v1/checkup', {})).toMatchObject({ unread: 0 });
    const { results } = await home.api('GET /v1/history', { q: 'commit' });
    expect((await home.api('GET /v1/history/:id', { id: results[0].id })).resume).toContain(told.id);
  });

  it('brings back nothing that was forgotten, and is followed when it returns and grows', async () => {
    const home = world({ settings: TWO_PROFILES });
    const told = states(RULE);
    await home.learn(told);
    await home.api('POST /v1/forget', { lesson: 1 });
    change(home, home.pathOf(told), told);
    await home.sync();

    for (const path of [atWork(home, told), `${home.pathOf(told)}.zst`]) rmSync(path, { force: true });
    home.write(told);
    appendFileSync(home.pathOf(told), states(OTHER_RULE, { id: told.id, day: 2 }).text());
    expect(await home.sync()).toMatchObject({ sessions: 1 });
    expect(await textsOf(home)).toEqual([OTHER_RULE]);
  });
});

it('reads a long compressed transcript to its end, and names one that is damaged', async () => {
  const home = world();
  const told = states(RULE);
  const padding = `${JSON.stringify({ type: 'progress', data: 'x'.repeat(100_000) })}\n`.repeat(100);
  pack(home, home.file(home.pathOf(told), padding + told.text()));
  home.file(`${home.pathOf({ id: 'damaged', folder: told.folder })}.zst`, 'This was never compressed.');
  expect(await home.sync()).toMatchObject({
    userMessages: 1,
    faults: [expect.stringMatching(/^Cannot read .*damaged\.jsonl: invalid zstd data/)],
  });
});
