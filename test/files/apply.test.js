import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { uniqueBy } from '../../src/core/collections.ts';
import { instructionFiles } from '../../src/daemon/instructions.ts';
import { profilesOf } from '../../src/home/profiles.ts';
import { rollout } from '../support/rollout.js';
import { uneventful } from '../support/stories.js';
import { world } from '../support/world.js';
import { checkedChanges, checkoutIn, read, SKILL, treeOf, wrongPaths } from './shop.js';

const RULE = 'Prices are whole cents';

/** A checkout that has taught a rule, a pitfall and a skill. */
async function shop(files = {}) {
  const here = world();
  const cwd = checkoutIn(here);
  for (const [name, content] of Object.entries(files)) here.file(join(cwd, name), content);
  await here.learn(...checkedChanges(cwd, 5), ...wrongPaths(cwd, 2, 6));
  const add = (text, more) => here.api('POST /v1/lessons', { text, cwd, ...more });
  const plan = (more) => here.api('POST /v1/apply', { cwd, ...more });
  const apply = async (more) => plan({ ...more, confirm: (await plan(more)).digest });
  await add(RULE);
  return { here, cwd, add, plan, apply, undo: () => apply({ undo: true }) };
}

describe('apply', () => {
  it('writes nothing until it is confirmed, and nothing the second time', async () => {
    const { cwd, plan, apply } = await shop();
    const before = treeOf(cwd);
    const { changes, written } = await plan();
    expect(changes).toMatchObject([
      { path: 'CLAUDE.md', action: 'create', diff: expect.stringContaining(`\n+- ${RULE}\n`) },
      { path: SKILL, action: 'create' },
    ]);
    expect([written, treeOf(cwd)]).toEqual([false, before]);

    await apply();
    expect(read(cwd, 'CLAUDE.md')).toMatch(/^<!-- saidonce:begin -->\n[^]*whole cents[^]*\n<!-- saidonce:end -->\n$/);
    expect((await plan()).changes).toEqual([]);
  });

  const utf16 = Buffer.from('\ufeff# Café\r\n', 'utf16le');
  it.each([
    ['no file', undefined, 'utf-8'],
    ['an empty file', '', 'utf-8'],
    ['no last line break', '# Shop', 'utf-8'],
    ['a BOM and CRLF', '\ufeff# Shop\r\n\r\nOurs.\r\n', 'utf-8'],
    ['mixed line breaks', 'a\r\nb\nc\n', 'utf-8'],
    ['UTF-16', utf16, 'utf-16le'],
    ['big-endian UTF-16', Buffer.from(utf16).swap16(), 'utf-16be'],
  ])('keeps every byte of %s, and undoes each apply in turn', async (_name, content, encoding) => {
    const { cwd, add, apply, undo } = await shop(content === undefined ? {} : { 'CLAUDE.md': content });
    const original = treeOf(cwd);
    await apply();
    const [first, bytes, own] = [treeOf(cwd), readFileSync(join(cwd, 'CLAUDE.md')), Buffer.from(content ?? '')];
    expect(bytes.subarray(0, own.length)).toEqual(own);
    expect(new TextDecoder(encoding).decode(bytes)).toContain(RULE);

    await add('Dates are in UTC');
    await apply();
    expect(treeOf(cwd)).not.toEqual(first);
    await undo();
    expect(treeOf(cwd)).toEqual(first);
    await undo();
    expect(treeOf(cwd)).toEqual(original);
    await expect(undo()).rejects.toMatchObject({ code: 'nothing_to_undo' });
  });

  it("writes through a link, with the file's own line breaks and mode", async () => {
    const { cwd, apply } = await shop({ 'docs/agents.md': '# Shop\r\n' });
    chmodSync(join(cwd, 'docs/agents.md'), 0o640);
    symlinkSync('docs/agents.md', join(cwd, 'CLAUDE.md'));
    const { changes } = await apply();
    expect(changes[0].diff).toMatch(/^--- docs\/agents.md\n/);
    expect(treeOf(cwd)).toMatchObject({
      'CLAUDE.md': '-> docs/agents.md',
      'docs/agents.md': expect.stringMatching(/^100640 (?:[^\r\n]*\r\n){10,}$/),
    });
  });

  it.each([
    [{ 'AGENTS.md': '# Shop\n' }, 'AGENTS.md'],
    [{ 'AGENTS.md': '# Shop\n', 'CLAUDE.md': '@AGENTS.md\n' }, 'AGENTS.md'],
    [{ 'AGENTS.md': '# Shop\n', 'CLAUDE.md': '# Shop\n' }, 'CLAUDE.md'],
    [{ '.claude/CLAUDE.md': '# Shop\n' }, '.claude/CLAUDE.md'],
  ])('in a project with %j changes %s', async (files, path) => {
    const { plan } = await shop(files);
    expect((await plan()).changes[0]).toMatchObject({ path, action: 'update' });
  });

  it('counts no sessions in a project that has only added rules', async () => {
    const here = world();
    const cwd = checkoutIn(here);
    await here.api('POST /v1/lessons', { text: RULE, cwd });
    expect((await here.api('POST /v1/apply', { cwd })).changes[0].diff).toContain(
      '+Kept by saidonce. `saidonce apply`',
    );
  });

  it('changes the worktree that it is run in', async () => {
    const { here, cwd, apply } = await shop({ '.git/worktrees/tax/commondir': '../..' });
    const worktree = join(here.root, 'tax');
    here.file(join(worktree, '.git'), `gitdir: ${cwd}/.git/worktrees/tax`);
    mkdirSync(join(worktree, 'src'));
    await apply({ cwd: join(worktree, 'src') });
    expect([worktree, cwd].map((root) => existsSync(join(root, 'CLAUDE.md')))).toEqual([true, false]);
  });

  it('leaves out global lessons and what the file says, and takes the rest out of the briefing', async () => {
    const { here, cwd, add, apply, undo } = await shop({ 'CLAUDE.md': `- ${RULE}.\n` });
    await add('Answer me in Dutch', { scope: 'global' });
    await add('Never mention @everyone in <title>');
    const briefing = async () => (await here.api('GET /v1/context', { cwd })).text;
    const applied = [/everyone/, /lint\.config\.yaml/, /make format/];
    for (const lesson of applied) expect(await briefing()).toMatch(lesson);

    await apply();
    expect(read(cwd, 'CLAUDE.md').match(/whole cents|Dutch/g)).toEqual(['whole cents']);
    for (const lesson of applied) expect(await briefing()).not.toMatch(lesson);
    expect(await briefing()).toContain('Dutch');
    await undo();
    for (const lesson of applied) expect(await briefing()).toMatch(lesson);
  });

  it("with nothing left to say removes its own block, and not a teammate's", async () => {
    const here = world();
    const cwd = checkoutIn(here);
    await here.learn(uneventful({ folder: cwd }));
    const apply = async () =>
      here.api('POST /v1/apply', { cwd, confirm: (await here.api('POST /v1/apply', { cwd })).digest });
    const { id } = await here.api('POST /v1/lessons', { text: RULE, cwd });
    await apply();
    const theirs = read(cwd, 'CLAUDE.md').replace(RULE, 'Dates are in UTC');
    await here.api('PATCH /v1/lessons/:id', { id, status: 'rejected' });
    expect((await apply()).changes).toMatchObject([{ path: 'CLAUDE.md', action: 'remove' }]);

    here.file(join(cwd, 'CLAUDE.md'), theirs);
    expect(await apply()).toMatchObject({ changes: [] });
  });

  it('keeps what the user wrote around the block when it is undone', async () => {
    const { cwd, apply, undo } = await shop();
    await apply();
    appendFileSync(join(cwd, 'CLAUDE.md'), 'Mine.\n');
    await undo();
    expect(read(cwd, 'CLAUDE.md')).toBe('Mine.\n');
  });

  it('does not undo a block that was edited, and gives back an edit that it replaced', async () => {
    const { here, cwd, plan, apply, undo } = await shop();
    await apply();
    const edited = read(cwd, 'CLAUDE.md').replace(RULE, 'Prices are in euros');
    here.file(join(cwd, 'CLAUDE.md'), edited);
    expect((await plan({ undo: true })).skipped).toMatchObject([{ path: 'CLAUDE.md' }]);
    await apply();
    await undo();
    expect(read(cwd, 'CLAUDE.md')).toBe(edited);
  });
});

describe('an applied skill', () => {
  const fail = ({ here, cwd }) => here.learn(...checkedChanges(cwd, 2, { from: 10, fails: 'FAIL totals' }));

  it('is removed once withdrawn, whatever git did to its line breaks, and comes back on undo', async () => {
    const project = await shop({ '.claude/skills/mine/SKILL.md': 'Mine.\n' });
    const { here, cwd, apply, undo } = project;
    await apply();
    const skill = read(cwd, SKILL);
    here.file(join(cwd, SKILL), skill.replaceAll('\n', '\r\n'));
    await fail(project);
    await apply();
    expect(Object.keys(treeOf(join(cwd, '.claude/skills')))).toEqual(['mine', 'mine/SKILL.md']);
    await undo();
    expect(read(cwd, SKILL)).toBe(skill);
  });

  it('is neither updated nor removed once the user has edited it', async () => {
    const project = await shop();
    const { cwd, apply, undo } = project;
    await apply();
    appendFileSync(join(cwd, SKILL), 'Mine.\n');
    expect((await apply()).skipped).toMatchObject([{ path: SKILL }]);
    await fail(project);
    await apply();
    await undo();
    await undo();
    expect(read(cwd, SKILL)).toMatch(/Mine.\n$/);
  });

  it.each([SKILL, '.claude/commands/check-a-change.md'])("never takes the place of the user's own %s", async (path) => {
    const { cwd, apply } = await shop({ [path]: 'Mine.\n' });
    const before = treeOf(join(cwd, '.claude'));
    expect((await apply()).skipped).toMatchObject([{ path: SKILL }]);
    expect(treeOf(join(cwd, '.claude'))).toEqual(before);
  });
});

describe('apply refuses', () => {
  it('a file that changed since the diff was shown', async () => {
    const { cwd, plan } = await shop({ 'CLAUDE.md': '# Shop\n' });
    const { digest } = await plan();
    appendFileSync(join(cwd, 'CLAUDE.md'), 'Mine.\n');
    const before = treeOf(cwd);
    await expect(plan({ confirm: digest })).rejects.toMatchObject({ code: 'changed_since' });
    expect(treeOf(cwd)).toEqual(before);
  });

  const link = (target, name) => (here, cwd) => {
    here.file(join(here.root, target), 'Mine.\n');
    symlinkSync(join(here.root, target), join(cwd, name));
  };
  it.each([
    ['broken markers', 'broken_markers', (here, cwd) => here.file(join(cwd, 'CLAUDE.md'), '<!-- saidonce:end -->\n')],
    ['Latin-1', 'bad_encoding', (here, cwd) => here.file(join(cwd, 'CLAUDE.md'), Buffer.from('Café\n', 'latin1'))],
    ['a folder in place of the file', 'not_a_file', (_here, cwd) => mkdirSync(join(cwd, 'CLAUDE.md'))],
    ['a link to a script', 'bad_link', link('start.sh', 'CLAUDE.md')],
    ["a link to the user's global file", 'bad_link', link('.claude/CLAUDE.md', 'CLAUDE.md')],
    ['a damaged ledger', 'bad_ledger', (here) => here.file(join(here.home.folder, 'applied.json'), '[]')],
  ])('%s', async (_name, code, arrange) => {
    const { here, cwd, apply } = await shop();
    arrange(here, cwd);
    const before = treeOf(cwd);
    await expect(apply()).rejects.toMatchObject({ code });
    expect(treeOf(cwd)).toEqual(before);
  });

  it('a project whose folder is gone, the home folder, and a folder in no project', async () => {
    const { here, cwd, plan } = await shop();
    await expect(plan({ cwd: here.root })).rejects.toMatchObject({ code: 'no_project' });
    await here.learn(...wrongPaths(here.root, 2));
    await expect(plan({ cwd: here.root })).rejects.toMatchObject({ code: 'not_a_project' });
    rmSync(cwd, { recursive: true });
    await expect(plan({ project: 'shop', cwd: here.root })).rejects.toMatchObject({ code: 'no_folder' });
  });
});

describe('apply, where Codex has worked', () => {
  const CODEX_SKILL = SKILL.replace('.claude', '.agents');

  async function visit(here, cwd) {
    const session = rollout({ folder: cwd, day: 9 }).says('Look around').replies('Done.');
    here.file(join(here.root, '.codex', session.path), session.text());
    await here.sync();
  }

  /** How often each agent is told the rule, by its files and its briefing together. */
  const timesTold = (here, cwd) =>
    Promise.all(
      profilesOf(here.home, here.engine.settings()).map(async (profile) => {
        const { text } = await here.api('GET /v1/context', { cwd, agent: profile.agent });
        const files = uniqueBy(instructionFiles(profile, cwd), ({ path }) => realpathSync(path));
        return [text, ...files.map(({ loaded }) => loaded)].join().split(RULE).length - 1;
      }),
    );

  it.each([
    ['neither file', {}, {}, ['AGENTS.md']],
    ['only CLAUDE.md', { 'CLAUDE.md': '# Shop\n' }, {}, ['CLAUDE.md', 'AGENTS.md']],
    ['an import', { 'CLAUDE.md': '@AGENTS.md\n', 'AGENTS.md': '# Shop\n' }, {}, ['AGENTS.md']],
    [
      'an import that is only quoted',
      { 'CLAUDE.md': '`@AGENTS.md`\n', 'AGENTS.md': '' },
      {},
      ['CLAUDE.md', 'AGENTS.md'],
    ],
    ['AGENTS.md as a link', { 'CLAUDE.md': '# Shop\n' }, { 'AGENTS.md': 'CLAUDE.md' }, ['CLAUDE.md']],
    ['CLAUDE.md as a link', { 'AGENTS.md': '# Shop\n' }, { 'CLAUDE.md': 'AGENTS.md' }, ['CLAUDE.md']],
    ['the rule in CLAUDE.md alone', { 'CLAUDE.md': `- ${RULE}\n` }, {}, ['CLAUDE.md', 'AGENTS.md']],
    [
      'CLAUDE.md standing in for AGENTS.md',
      { 'CLAUDE.md': '# Shop\n', '../.codex/config.toml': 'project_doc_fallback_filenames = ["CLAUDE.md"]' },
      {},
      ['CLAUDE.md'],
    ],
  ])('tells each agent once in a project with %s, and undoes it', async (_, files, links, paths) => {
    const { here, cwd, plan, apply, undo } = await shop(files);
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(cwd, name));
    await visit(here, cwd);
    const before = treeOf(cwd);
    expect((await apply()).changes.map(({ path }) => path)).toEqual([...paths, SKILL, CODEX_SKILL]);
    expect([await timesTold(here, cwd), (await plan()).changes]).toEqual([[1, 1], []]);
    await undo();
    expect(treeOf(cwd)).toEqual(before);
  });

  it('moves its lines once CLAUDE.md imports AGENTS.md, and writes a linked folder of skills once', async () => {
    const { here, cwd, apply } = await shop({ 'CLAUDE.md': '# Shop\n' });
    await apply();
    await visit(here, cwd);
    here.file(join(cwd, 'AGENTS.md'), '# Shop\n');
    here.file(join(cwd, 'CLAUDE.md'), `@AGENTS.md\n${read(cwd, 'CLAUDE.md')}`);
    symlinkSync('.claude', join(cwd, '.agents'));
    // The later session has also aged the skill's confidence.
    expect((await apply()).changes.map(({ path }) => path)).toEqual(['AGENTS.md', 'CLAUDE.md', SKILL]);
    expect([read(cwd, 'CLAUDE.md'), await timesTold(here, cwd)]).toEqual(['@AGENTS.md\n# Shop\n', [1, 1]]);
  });

  it("writes only AGENTS.md for Codex alone, also in one of its worktrees, but never Codex's own", async () => {
    const here = world();
    const cwd = checkoutIn(here, '.codex/worktrees/1a2b/shop');
    await visit(here, cwd);
    await here.api('POST /v1/lessons', { text: RULE, cwd });
    expect((await here.api('POST /v1/apply', { cwd })).changes).toMatchObject([{ path: 'AGENTS.md' }]);
    symlinkSync(here.file(join(here.root, '.codex/AGENTS.md'), '# Mine\n'), join(cwd, 'AGENTS.md'));
    await expect(here.api('POST /v1/apply', { cwd })).rejects.toThrow('all your projects would load');
  });
});
