// An upgrade whose detectors read the same sessions otherwise. Thinned sessions stand in for it: their findings can be rewritten.
import { rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { states, uneventful, wrongFlag } from '../support/stories.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const checked = (day) => story({ day }).says('Go on').edits('src/cart.ts').runs('just lint').runs('just test');

const KINDS = {
  gotcha: () => [wrongFlag({ day: 1 }), wrongFlag({ day: 2 })],
  semantic: () => [states('Never force push.')],
  procedural: () => [1, 2, 3].map(checked),
  decision: () => [story().answers('Which database should the shop use?', 'SQLite', ['SQLite', 'Postgres'])],
  episodic: () => [
    story()
      .says('Fix the totals')
      .runs('pnpm test', { fails: 'FAIL src/total.test.ts > adds tax\nAssertionError: expected 10 to be 12' })
      .edits('src/total.ts', 'net', 'net + tax')
      .runs('pnpm test', { prints: 'Tests 4 passed' }),
  ],
};

const findsNothing = () => [];
const namesAnew = (findings) => findings.map((each) => ({ ...each, id: `new:${each.id}`, key: `new ${each.key}` }));
const rewords = (text) => (findings) => namesAnew(findings).map((each) => ({ ...each, text }));

async function thinnedWorld(stories) {
  const w = world();
  await w.learn(...stories, uneventful({ day: 70 }));
  w.pass({ days: 2 });
  await w.sync();
  rmSync(w.home.projects, { recursive: true });

  /** Stops at the moment that the new version first starts. */
  async function install(detect) {
    const { archives, erasure } = w.engine.store;
    for (const session of erasure.archivedSessions()) {
      const archive = archives.of(session);
      erasure.replaceArchive(session, JSON.stringify({ ...archive, findings: detect(archive.findings) }));
    }
    await w.restart(() => w.sql(`UPDATE meta SET value = '0.0.1' WHERE name = 'version'`));
  }
  const upgrade = (detect) => install(detect).then(w.sync);
  const edit = (id, changes) => w.api('PATCH /v1/lessons/:id', { id, ...changes });
  return { w, install, upgrade, edit };
}

const essence = ({ id, text, status, pinned, scope, guard, evidence }) => ({
  id,
  text,
  status,
  pinned,
  scope,
  guard,
  evidence,
});
const briefing = (w) => w.hook('SessionStart', { source: 'startup' });

describe.each(Object.keys(KINDS))('a lesson of the kind %s', (kind) => {
  it('that is no longer believed is retired with its id and evidence, through refolds and further upgrades', async () => {
    const { w, upgrade } = await thinnedWorld(KINDS[kind]());
    const [before] = await w.lessons();
    expect(before).toMatchObject({ kind, status: 'active' });

    await upgrade(findsNothing);
    const [after] = await w.lessons();
    expect(essence(after)).toEqual({ ...essence(before), status: 'retired' });
    expect(after.history).toEqual([
      ...before.history,
      { at: expect.any(String), op: 'DELETE', reason: expect.stringContaining('upgrade') },
    ]);
    expect(await briefing(w)).not.toContain(`[#${before.id}]`);

    await w.api('POST /v1/refold', {});
    await upgrade(findsNothing);
    expect(await w.lessons()).toEqual([after]);
  });

  it('keeps its id when its findings are named anew', async () => {
    const { w, upgrade } = await thinnedWorld(KINDS[kind]());
    const before = await w.lessons();
    await upgrade(namesAnew);
    expect((await w.lessons()).map(essence)).toEqual(before.map(essence));
  });

  it.each([{ pinned: true }, { text: 'Mind the gap' }, { status: 'active' }, { scope: 'global' }])(
    'does not change after the edit %j',
    async (changes) => {
      const { w, upgrade, edit } = await thinnedWorld(KINDS[kind]());
      const before = await edit((await w.lessons())[0].id, changes);
      await upgrade(findsNothing);
      expect((await w.lessons()).map(essence)).toEqual([essence(before)]);
    },
  );

  it('is erased by forget once retired', async () => {
    const { w, upgrade } = await thinnedWorld(KINDS[kind]());
    await upgrade(findsNothing);
    const [{ id, text }] = await w.lessons();
    const stored = JSON.stringify(text).slice(1, -1);
    expect(w.filesHolding(stored)).not.toEqual([]);
    await w.api('POST /v1/forget', { lesson: id });
    await w.api('POST /v1/refold', {});
    expect(await w.lessons()).toEqual([]);
    expect(w.filesHolding(stored)).toEqual([]);
  });
});

describe('a pitfall whose thinned sessions hold no claim', () => {
  const withoutClaims = (findings) =>
    findings.map((each) => ({ ...each, detail: { ...each.detail, claim: undefined } }));

  it('is retired with the reason, and comes back under its id when the failure does', async () => {
    const { w, upgrade } = await thinnedWorld(KINDS.gotcha());
    await upgrade(withoutClaims);
    expect(await w.lessons()).toMatchObject([{ id: 1, status: 'retired', frequency: 2 }]);
    await w.learn(wrongFlag({ day: 71 }));
    expect(await w.lessons()).toMatchObject([{ id: 1, status: 'active', frequency: 3 }]);
  });

  it('keeps their evidence when a whole session still proves it', async () => {
    const { w, upgrade } = await thinnedWorld([...KINDS.gotcha(), wrongFlag({ day: 69 })]);
    const before = await w.lessons();
    await upgrade(withoutClaims);
    expect((await w.lessons()).map(essence)).toEqual(before.map(essence));
  });
});

describe('a rule', () => {
  const rule = () => thinnedWorld(KINDS.semantic());
  const forcePush = { tool_name: 'Bash', tool_input: { command: 'git push --force' }, cwd: '/work/shop' };

  it('takes the new wording, unless it is pinned, and then once it is unpinned', async () => {
    const { w, upgrade, edit } = await rule();
    await edit(1, { pinned: true });
    await upgrade(rewords('Do not force push branches.'));
    expect(await w.lessons()).toMatchObject([{ id: 1, text: 'Never force push.' }]);
    expect(await edit(1, { pinned: false })).toMatchObject({ text: 'Do not force push branches.', status: 'active' });
    expect(await edit(1, { pinned: true })).toMatchObject({ text: 'Do not force push branches.' });
  });

  it('does not hand its id to another rule from the same message', async () => {
    const { w, upgrade } = await rule();
    await upgrade(rewords('Indent with tabs.'));
    expect(await w.lessons()).toMatchObject([
      { id: 1, status: 'retired' },
      { id: 2, status: 'active', text: 'Indent with tabs.' },
    ]);
  });

  it('stays enforced with the check that the user saw, and can still be relaxed', async () => {
    const { w, upgrade } = await rule();
    const decision = async () =>
      (await w.api('POST /v1/hook', { hook_event_name: 'PreToolUse', ...forcePush })).hookSpecificOutput
        ?.permissionDecision;
    await w.api('PATCH /v1/guards/:id', { id: 1, mode: 'deny' });
    const { guard } = await w.lesson(1);
    await upgrade(findsNothing);
    expect((await w.lesson(1)).guard).toEqual(guard);
    expect(await decision()).toBe('deny');
    await w.api('PATCH /v1/guards/:id', { id: 1, mode: 'ask' });
    expect(await decision()).toBe('ask');
  });

  it('that was retired comes back by undo, for good', async () => {
    const { w, upgrade } = await rule();
    await upgrade(findsNothing);
    await w.api('POST /v1/lessons/:id/undo', { id: 1 });
    await upgrade(findsNothing);
    expect(await briefing(w)).toContain('Never force push.');
  });

  it('that was rejected stays so, whatever it is now called', async () => {
    const { w, upgrade, edit } = await rule();
    await edit(1, { status: 'rejected' });
    await upgrade(rewords('Do not force push branches.'));
    expect(await w.lessons()).toMatchObject([{ id: 1, status: 'rejected' }]);
  });

  it('loses an earlier rewording when that is undone after the upgrade', async () => {
    const { w, upgrade, edit } = await rule();
    await edit(1, { pinned: true });
    await edit(1, { text: 'Mind the gap' });
    await upgrade(findsNothing);
    expect(await w.api('POST /v1/lessons/:id/undo', { id: 1 })).toMatchObject({
      text: 'Never force push.',
      pinned: true,
    });
  });

  it('that is pinned still gives way to what the user says later', async () => {
    const { w, upgrade, edit } = await thinnedWorld([states('Always use tabs in this repo.')]);
    await edit(1, { pinned: true });
    await upgrade(findsNothing);
    await w.learn(states('Never use tabs in this repo.', { day: 71 }));
    expect(await w.lesson(1)).toMatchObject({ status: 'superseded' });
  });

  it('is not merged away when both it and its new twin are pinned', async () => {
    const { w, upgrade, edit } = await thinnedWorld([
      states('Never force push.'),
      states('Never use tabs.', { day: 2 }),
    ]);
    const before = [await edit(1, { pinned: true }), await edit(2, { pinned: true })];
    await upgrade((findings) => findings.map((each) => ({ ...each, key: 'one', text: 'Never force push.' })));
    expect((await w.lessons()).map(({ id, text, status }) => [id, text, status])).toEqual(
      before.map(({ id, text }) => [id, text, 'active']),
    );
  });

  it('survives a change that is made before the new version has looked for transcripts', async () => {
    const { w, install } = await rule();
    await install(findsNothing);
    await w.api('POST /v1/refold', {});
    await w.api('POST /v1/lessons', { text: 'Write dates in UTC', project: 'shop' });
    expect(await w.lesson(1)).toMatchObject({ status: 'retired' });
  });
});

describe('what an upgrade kept', () => {
  const twice = () => [states('Never force push to trunk.'), states('Never force push.', { day: 2 })];

  it('goes with its session, and with its project', async () => {
    const stories = KINDS.gotcha();
    const { w, upgrade } = await thinnedWorld(stories);
    await upgrade(findsNothing);
    await w.api('POST /v1/forget', { session: stories[0].id });
    expect(await w.lessons()).toMatchObject([{ evidence: [{ session: stories[1].id }] }]);
    await w.api('POST /v1/forget', { project: 'shop' });
    expect(await w.lessons()).toEqual([]);
    expect(w.filesHolding('--csv')).toEqual([]);
  });

  it('loses the words that came from a forgotten session', async () => {
    const stories = twice();
    const { w, upgrade } = await thinnedWorld(stories);
    await upgrade(findsNothing);
    await w.api('POST /v1/forget', { session: stories[0].id });
    expect(await w.lessons()).toMatchObject([{ text: 'Never force push.' }]);
    expect(w.filesHolding('trunk')).toEqual([]);
  });

  it('is erased with a lesson that has since been reworded', async () => {
    const { w, upgrade } = await thinnedWorld(KINDS.semantic());
    await upgrade(rewords('Do not force push branches.'));
    await w.api('POST /v1/forget', { lesson: 1 });
    expect([...w.filesHolding('Never force push'), ...w.filesHolding('push branches')]).toEqual([]);
  });

  it('is not shown for an excluded project', async () => {
    const { w, upgrade } = await thinnedWorld(KINDS.semantic());
    await upgrade(findsNothing);
    await w.restart(() => w.configure({ exclude: ['/work/shop'] }));
    await w.sync();
    expect(await w.lessons()).toEqual([]);
  });
});
