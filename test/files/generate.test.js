import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ProjectDocument } from '../../src/core/documents.ts';
import { purgeGenerated } from '../../src/daemon/files/purge.ts';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';
import { checkedChanges, checkoutIn, read, treeOf, wrongPaths } from './shop.js';

const SHOP = '/work/shop';
const SKILL = 'skills/check-a-change/SKILL.md';

async function generated(here, project = 'shop') {
  const [result] = (await here.api('POST /v1/generate', { project })).projects;
  return {
    ...result,
    text: (name) => read(result.folder, name),
    knowledge: JSON.parse(read(result.folder, 'knowledge.json')),
  };
}

const add = (here, text, more) => here.api('POST /v1/lessons', { text, project: 'shop', ...more });

describe('generate', () => {
  it('writes the five sections, the project document and where the work left off', async () => {
    const here = world();
    const last = story({ day: 9, branch: 'tax' }).says('From now on, always use pnpm, not npm.').edits('src/tax.ts');
    await here.learn(...checkedChanges(SHOP, 5), ...wrongPaths(SHOP, 2, 6), last);
    const { folder, text, knowledge } = await generated(here);

    expect(folder).toBe(join(here.home.folder, 'generated', 'shop'));
    const [head, ...sections] = text('CLAUDE.md').split(/^## /m);
    expect(head).toContain('from 8 sessions, up to 2026-03-09');
    expect(sections).toEqual([
      expect.stringMatching(/^Common Errors\n\nNone yet/),
      expect.stringMatching(/^Conventions\n\n- .*use pnpm/),
      expect.stringMatching(/^Workflows\n\n- .*`make format`, `make lint`, `make test`/),
      expect.stringMatching(/^Decisions\n\nNone yet/),
      expect.stringMatching(/^Gotchas\n\n- .*`lint.config.yaml`/),
    ]);
    expect(ProjectDocument.parse(knowledge)).toMatchObject({
      project: 'shop',
      project_path: SHOP,
      sessions_analyzed: 8,
      last_session: expect.stringMatching(/^2026-03-09/),
      semantic: [{ knowledge: expect.stringContaining('pnpm'), category: 'rule', frequency: 1, confidence: 'high' }],
      procedural: [{ workflow: 'Check a change', steps: ['make format', 'make lint', 'make test'], times_used: 5 }],
      gotchas: [{ issue: expect.stringContaining('lint.config.yml'), frequency: 2 }],
    });
    expect(text('progress.md')).toMatch(new RegExp(`2026-03-09 \\(${last.id}\\)\n- Branch: \`tax\`[^]*\`src/tax.ts\``));
    expect(await here.hook('SessionStart', { source: 'startup' })).toContain('Last session (2026-03-09, branch tax)');
  });

  it('holds only the fixes that came back and the decisions that change course', async () => {
    const here = world();
    const fix = (day, name) =>
      story({ day })
        .says('Fix the totals')
        .runs('npm test', { fails: `FAIL src/total.test.ts > ${name}\nAssertionError: expected 1 to be 2` })
        .edits('src/total.ts', 'Math.floor(sum)', 'Math.round(sum)')
        .runs('npm test');
    const plan = '# Replace floats with cents\n\n## Context\n\nSums drifted by a cent. We saw it twice.';
    const choices = story({ day: 4 })
      .says('Plan the money type')
      .answers('Which library should hold amounts?', 'decimal.js', ['decimal.js', 'big.js'])
      .uses('ExitPlanMode', { plan }, { prints: 'User has approved your plan.' });
    await here.learn(fix(1, 'rounds half up'), fix(2, 'rounds half up'), fix(3, 'adds tax'), choices);
    const { text, knowledge } = await generated(here);

    expect([knowledge.episodic.length, knowledge.decisions.length]).toEqual([2, 2]);
    expect(text('CLAUDE.md')).toMatch(/## Common Errors\n\n- .*rounds half up.*`Math.round\(sum\)`.\n\n/);
    expect(text('CLAUDE.md')).toMatch(/## Decisions\n\n- .*with cents".\n\n/);
  });

  it('rewrites nothing the second time, and keeps a version that it replaces', async () => {
    const here = world();
    await here.learn(...checkedChanges(SHOP, 5));
    const first = await generated(here);
    const files = () => treeOf(first.folder, (path) => `${statSync(path).ino} ${statSync(path).mtimeMs}`);
    const before = files();
    here.pass({ days: 2 });
    expect(await generated(here)).toMatchObject({ written: [], removed: [] });
    expect(files()).toEqual(before);

    await add(here, 'Prices are whole cents');
    const { written, text } = await generated(here);
    expect(written).toEqual(['CLAUDE.md', 'knowledge.json']);
    expect(JSON.parse(text(`history/${first.knowledge.generated_at.slice(0, 10)}.json`))).toEqual(first.knowledge);
  });

  it('replaces a damaged knowledge.json', async () => {
    const here = world();
    await here.learn(...wrongPaths(SHOP, 2));
    here.file(join((await generated(here)).folder, 'knowledge.json'), '{"project":');
    expect((await generated(here)).knowledge.gotchas).toHaveLength(1);
  });

  it('keeps what is personal out of CLAUDE.md', async () => {
    const here = world();
    await here.learn(...wrongPaths(SHOP, 1));
    await add(here, 'Answer me in Dutch', { scope: 'global' });
    await add(here, 'Fixtures come from /Users/sam/fixtures');
    const { text, knowledge } = await generated(here);
    expect(text('CLAUDE.md')).not.toMatch(/Dutch|sam/);
    expect(knowledge.semantic.map((item) => item.knowledge)).toContain('Fixtures come from /Users/sam/fixtures');
  });

  it('gives namesakes and other scripts folders of their own, and moves the history of a renamed project', async () => {
    const here = world();
    await here.learn(...wrongPaths('/work/a/api', 1), ...wrongPaths('/work/商店', 1));
    await here.api('POST /v1/generate', {});
    await here.learn(...wrongPaths('/work/b/api', 1), ...wrongPaths('/work/a-api', 1));
    const { folder, projects } = await here.api('POST /v1/generate', {});

    expect(readdirSync(folder).sort()).toEqual(['a-api', 'a-api-2', 'b-api', '商店']);
    for (const each of projects) expect(JSON.parse(read(each.folder, 'knowledge.json')).project).toBe(each.project);
    expect(readdirSync(join(projects.find(({ project }) => project === 'a/api').folder, 'history'))).toHaveLength(1);
  });

  it('drafts a subagent for a kind of task that nothing covers', async () => {
    const here = world();
    const sessions = [1, 2, 3, 4, 5].map((day) => {
      const session = story({ day }).says('Refactor the fugue voicing');
      for (let step = 0; step < 20; step += 1) session.edits(`scores/voice-${step % 5}.ly`);
      return session;
    });
    await here.learn(...sessions);
    const { subagents, text } = await generated(here);
    expect(subagents).toEqual(['refactor-specialist']);
    expect(text('agents/refactor-specialist.md')).toMatch(
      /^---\nname: refactor-specialist\ndescription: ".*voice-0.ly/,
    );
  });
});

describe('a skill', () => {
  it('is accepted at five sessions, and withdrawn when its runs fail', async () => {
    const here = world();
    await here.learn(...checkedChanges(SHOP, 4));
    expect((await generated(here)).skills).toEqual([]);

    await here.learn(...checkedChanges(SHOP, 1, { from: 5 }));
    const { skills, text, folder } = await generated(here);
    expect(skills).toMatchObject([
      { name: 'check-a-change', status: 'accepted', confidence: 0.83, pattern_type: 'verification', count: 5 },
    ]);
    expect(text(SKILL)).toContain('1. `make format`\n2. `make lint`\n3. `make test`');

    await here.learn(...checkedChanges(SHOP, 2, { from: 6, fails: 'FAIL totals' }));
    const later = await generated(here);
    expect(later.skills).toMatchObject([{ status: 'withdrawn', reason: expect.stringContaining('under 0.7') }]);
    expect(existsSync(join(folder, SKILL))).toBe(false);
    expect((await generated(here)).skills).toEqual(later.skills);
  });

  it("stays a proposal while it does worse than the project's baseline", async () => {
    const here = world();
    const others = Array.from({ length: 30 }, (_, day) =>
      story({ day: 20 + day })
        .says('Fix the typo')
        .edits('src/label.ts')
        .runs('make test'),
    );
    await here.learn(
      ...checkedChanges(SHOP, 9),
      ...checkedChanges(SHOP, 1, { from: 10, fails: 'FAIL totals' }),
      ...others,
    );
    const { skills, folder } = await generated(here);
    expect(skills).toMatchObject([
      { status: 'proposed', success_rate: 0.9, reason: expect.stringContaining('baseline') },
    ]);
    expect(existsSync(join(folder, SKILL))).toBe(false);
  });

  it("is not made of steps that ran under the user's own command", async () => {
    const here = world();
    await here.learn(...checkedChanges(SHOP, 6, { opening: '<command-name>/polish</command-name>' }));
    const { skills, knowledge } = await generated(here);
    expect(knowledge.procedural).toHaveLength(1);
    expect(skills).toEqual([]);
  });
});

describe('purging', () => {
  const everything = (here) => JSON.stringify(treeOf(join(here.home.folder, 'generated')));

  it('takes every wording of a forgotten lesson out of the files, their history and the undo data', async () => {
    const here = world();
    const cwd = checkoutIn(here);
    const apply = async (more) => {
      const { digest } = await here.api('POST /v1/apply', { cwd, ...more });
      return here.api('POST /v1/apply', { cwd, ...more, confirm: digest });
    };
    const untouched = treeOf(cwd);
    await here.learn(...wrongPaths(cwd, 2));
    const { id } = await add(here, 'Feed the zebra at noon');
    for (const text of ['Feed the okapi at noon', 'Feed the tapir at noon', 'Feed the quagga at noon']) {
      await generated(here);
      await apply();
      here.pass({ days: 1 });
      await here.api('PATCH /v1/lessons/:id', { id, text });
    }
    const ours = () => everything(here) + read(here.home.folder, 'applied.json');
    expect(ours()).toMatch(/zebra[^]*zebra/);

    await here.api('POST /v1/forget', { lesson: id });
    expect(ours()).not.toMatch(/zebra|okapi|tapir|quagga/);
    const history = treeOf(join(here.home.folder, 'generated/shop/history'));
    expect(Object.values(history)).toEqual(Array(3).fill(expect.stringContaining('lint.config.yaml')));
    await apply({ undo: true });
    expect(treeOf(cwd)).toEqual(untouched);
  });

  it('takes a forgotten session out of progress.md, and a forgotten project off the disk', async () => {
    const here = world();
    const last = story({ day: 9 }).says('From now on, always feed the zebra first.').edits('src/okapi.ts');
    await here.learn(...wrongPaths(SHOP, 2), last);
    const { folder } = await generated(here);
    expect(everything(here)).toMatch(/zebra[^]*okapi/);
    await here.api('POST /v1/forget', { session: last.id });
    expect(everything(here)).not.toMatch(new RegExp(`zebra|okapi|${last.id}`));
    await here.api('POST /v1/forget', { project: 'shop' });
    expect(existsSync(folder)).toBe(false);
  });

  it('removes the folder of a project that is gone, and what was left half written', async () => {
    const here = world();
    await here.learn(...wrongPaths(SHOP, 2));
    const { folder } = await generated(here);
    here.file(join(folder, '..', 'gone', 'CLAUDE.md'), 'zebra');
    here.file(join(folder, 'knowledge.json.tmp'), 'zebra');
    here.file(join(folder, 'history', '2026-01-01.json'), '{"zebra');
    await purgeGenerated(here.engine, { lessons: [], sessions: [], texts: [] });
    expect(everything(here)).not.toContain('zebra');
    expect(everything(here)).toContain('lint.config.yaml');
  });
});
