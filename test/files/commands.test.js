import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { SessionDocument } from '../../src/core/documents.ts';
import { writeModelKey } from '../../src/home/model-key.ts';
import { answering, corrected, KEY, scriptedModel } from '../support/reflection.js';
import { sandbox } from '../support/sandbox.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';
import { checkedChanges, checkoutIn, read, SKILL, treeOf, wrongPaths } from './shop.js';

const jsonFrom = async (box, args, options) => JSON.parse((await box.cli([...args, '--json'], options)).stdout);

describe('extract', () => {
  it('gives all five kinds of one session, by its id, the start of it or its transcript', async () => {
    const box = sandbox();
    const session = story()
      .says('Fix the rounding of totals')
      .answers('Which library should hold amounts?', 'decimal.js', ['decimal.js', 'big.js'])
      .reads('lint.config.yml', { fails: 'File does not exist.' })
      .reads('lint.config.yaml')
      .runs('npm test', { fails: 'FAIL src/total.test.ts > rounds half up\nAssertionError: expected 1 to be 2' })
      .edits('src/total.ts', 'Math.floor(sum)', 'Math.round(sum)')
      .runs('npm run lint')
      .runs('npm test')
      .says('From now on, always use pnpm, not npm.');
    box.write(session);

    const { extracted_at: _, ...document } = SessionDocument.parse(await jsonFrom(box, ['extract', session.id]));
    expect(document).toMatchObject({
      session_id: session.id,
      project: 'shop',
      session_summary: expect.stringContaining('rounding of totals'),
      episodic: [{ incident: expect.stringContaining('rounds half up'), file: 'src/total.ts' }],
      semantic: [{ knowledge: expect.stringContaining('pnpm'), confidence: 'high' }],
      procedural: [{ workflow: 'Check a change' }],
      decisions: [{ alternatives_considered: ['big.js'], date: '2026-03-01' }],
      gotchas: [{ solution: expect.stringContaining('lint.config.yaml') }],
    });
    for (const name of [session.id.slice(0, 8), box.pathOf(session), relative(box.root, box.pathOf(session))])
      expect(await jsonFrom(box, ['extract', name])).toMatchObject(document);
    expect((await box.cli(['extract', session.id])).stdout).toMatch(
      /Fixes[^]*Rules[^]*Workflows[^]*Decisions[^]*Pitfalls/,
    );
  });

  it('says why it has no such session', async () => {
    const box = sandbox();
    const elsewhere = box.file(join(box.root, 'copy.jsonl'), story().says('Hello').text());
    const failure = (code, words) => ({ code, stdout: '', stderr: expect.stringContaining(words) });
    expect(await box.cli(['extract', 'feed'])).toEqual(failure(1, 'No session "feed"'));
    expect(await box.cli(['extract', 'gone.jsonl'])).toEqual(failure(1, 'There is no file'));
    expect(await box.cli(['extract', elsewhere])).toEqual(failure(2, 'add its profile'));
  });
});

it('extract-all reads only what is new', async () => {
  const box = sandbox();
  box.write(...wrongPaths('/work/shop', 2));
  expect((await jsonFrom(box, ['extract-all'])).read).toEqual({ sessions: 2, userMessages: 2, toolCalls: 4 });
  expect((await box.cli(['extract-all'])).stdout).toContain('Nothing is new');
  box.write(...wrongPaths('/work/shop', 1, 3));
  expect((await box.cli(['extract-all'])).stdout).toContain('New: 1 session, 1 message and 2 tool calls.');
});

it('with a model on, extract and extract-all reflect on what is new, and learn calls nothing', async () => {
  const [box, model] = [sandbox(), await scriptedModel()];
  const sessions = [corrected({ day: 1 }), corrected({ day: 2 })];
  box.configure({ model: model.settings });
  writeModelKey(box.home, KEY);
  box.write(...sessions);
  model.answers(answering({ semantic: [{ knowledge: 'The basket goes by price', cites: ['it goes by price'] }] }));

  expect((await box.cli(['learn'])).code).toBe(0);
  expect(model.requests).toHaveLength(0);
  const { semantic } = await jsonFrom(box, ['extract', sessions[0].id]);
  expect(semantic).toMatchObject([{ knowledge: expect.stringContaining('goes by price'), origin: 'model' }]);
  expect((await box.cli(['extract-all'])).stdout).toContain('The model reflected on 1 session');
  await box.cli(['extract', sessions[1].id]);
  // Each session is heard and reflected on, and the proposal is vetted.
  expect(model.requests).toHaveLength(5);
});

describe('consolidate', () => {
  const says = (day, text, folder) => story({ day, folder }).says(`From now on, ${text}.`);
  const opsIn = async (here, place = {}) =>
    (await here.api('POST /v1/consolidate', place)).changes.map(({ op, lesson }) => `${op} ${lesson}`);

  it('shows each change once, also when its evidence comes late', async () => {
    const here = world();
    await here.learn(says(5, 'always use tabs for indentation'));
    expect(await opsIn(here)).toEqual(['ADD 1']);
    expect(await opsIn(here)).toEqual([]);
    await here.learn(says(2, 'always use tabs for indentation'));
    expect(await opsIn(here)).toEqual(['NOOP 1']);
    await here.learn(says(7, 'never use tabs for indentation'));
    expect(await opsIn(here)).toEqual(['DELETE 1', 'ADD 2']);
    await here.api('POST /v1/refold', {});
    expect(await opsIn(here)).toEqual([]);
  });

  it("keeps another project's changes for later", async () => {
    const here = world();
    await here.learn(says(1, 'always use tabs'), says(2, 'always use yarn', '/work/blog'));
    const inShop = await opsIn(here, { project: 'shop' });
    expect(await opsIn(here)).toEqual(['ADD 1', 'ADD 2'].filter((op) => !inShop.includes(op)));
    expect(inShop).toHaveLength(1);
  });
});

it.each(['without', 'with'])('%s a daemon, only a confirmed apply changes the repository', async (daemon) => {
  const box = sandbox();
  const cwd = checkoutIn(box);
  box.file(join(cwd, 'CLAUDE.md'), '# Shop\n');
  const sessions = [...checkedChanges(cwd, 5), ...wrongPaths(cwd, 2, 6)];
  box.write(...sessions);
  if (daemon === 'with') await box.serve();
  const before = treeOf(cwd);
  const run = (...args) => box.cli(args, { cwd });

  expect((await run('learn')).code).toBe(0);
  expect(read(box.home.folder, 'generated/shop/CLAUDE.md')).toContain('lint.config.yaml');
  expect((await run('consolidate')).stdout).toContain('2 ADD');
  expect((await run('generate')).stdout).toMatch(/check-a-change is accepted[^]*up to date/);
  expect((await run('apply', '--dry-run', '--yes')).stdout).toMatch(
    /\n\+<!-- saidonce:begin -->\n[^]*Nothing was written/,
  );
  expect(await run('apply')).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
  expect(treeOf(cwd)).toEqual(before);

  expect(await jsonFrom(box, ['apply', '--yes', '-p', 'shop'])).toMatchObject({ root: cwd, written: true });
  expect(existsSync(join(cwd, SKILL))).toBe(true);
  expect((await run('apply')).stdout).toContain('nothing to change');
  expect((await run('apply', '--undo', '--yes')).code).toBe(0);
  expect(treeOf(cwd)).toEqual(before);
});
