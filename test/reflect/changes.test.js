import { describe, expect, it } from 'vitest';
import { answering, reflectingWorld } from '../support/reflection.js';
import { eventually } from '../support/sandbox.js';
import { story } from '../support/transcript.js';

const OLD = 'Invoices get their numbers from the ledger service';
const TAKEN_BACK = 'The ledger service is history since the rewrite';
const saying = (day, text) => story({ day }).says('Add a field').replies('Added.').says(text);
const deletion = { deletions: [{ about: OLD, cites: [TAKEN_BACK] }] };

async function withModelRule() {
  const setup = await reflectingWorld();
  await setup.reflectOn(saying(2, OLD), { semantic: [{ knowledge: OLD, cites: [OLD] }] });
  const [{ id }] = await setup.w.lessons();
  return { ...setup, id };
}

describe('DELETE', () => {
  it('supersedes with a reason, survives a refold that calls no model, and can be undone', async () => {
    const { w, model, reflectOn, id } = await withModelRule();
    const later = saying(3, TAKEN_BACK);
    await reflectOn(later, deletion);
    const asked = model.requests.length;
    await w.api('POST /v1/refold', {});

    const lesson = await w.lesson(id);
    expect(lesson.status).toBe('superseded');
    expect(lesson.history.at(-1)).toMatchObject({
      op: 'DELETE',
      reason: expect.stringContaining(later.id.slice(0, 8)),
    });
    expect(model.requests).toHaveLength(asked);
    expect(await w.api('POST /v1/lessons/:id/undo', { id })).toMatchObject({ status: 'active' });
  });

  it.each([
    ['words from before the lesson', saying(1, TAKEN_BACK), TAKEN_BACK],
    ['tool output', saying(3, 'Check the ledger').runs('./status', { fails: TAKEN_BACK }), TAKEN_BACK],
  ])('is refused on %s', async (_, session, quote) => {
    const { w, reflectOn, id } = await withModelRule();
    expect(await reflectOn(session, { deletions: [{ lesson: id, cites: [quote] }] })).toMatchObject([
      { outcome: 'dropped' },
    ]);
    expect(await w.lesson(id)).toMatchObject({ status: 'active' });
  });
});

describe('UPDATE', () => {
  it('replaces a rule that the user has since changed', async () => {
    const { w, reflectOn, id } = await withModelRule();
    const changed = 'Invoices get their numbers from a Postgres sequence';
    await reflectOn(saying(3, changed), { semantic: [{ about: OLD, knowledge: changed, cites: [changed] }] });

    expect(await w.lesson(id)).toMatchObject({ status: 'superseded' });
    expect(await w.lessons({ status: 'active' })).toMatchObject([{ text: changed }]);
  });

  it('revises a decision in place, and undo gives the old words back', async () => {
    const { w, reflectOn } = await reflectingWorld();
    const [first, second] = [
      'Archived order exports end up in cold storage',
      'Archived order exports end up in cold Glacier storage',
    ];
    await reflectOn(saying(1, first), { decisions: [{ decision: first, cites: [first] }] });
    await reflectOn(saying(2, second), { decisions: [{ about: first, decision: second, cites: [second] }] });

    const lessons = await w.lessons();
    expect(lessons).toMatchObject([{ text: second, frequency: 2 }]);
    expect(lessons[0].history.at(-1)).toMatchObject({ op: 'UPDATE', reason: expect.stringContaining('A model') });
    await w.api('POST /v1/lessons/:id/undo', { id: lessons[0].id });
    expect(await w.lessons()).toMatchObject([{ id: lessons[0].id, text: first, frequency: 1 }]);
  });

  it('gives a remedy to a pitfall that the detectors could not explain, and it is told at the next failure', async () => {
    const { w, reflectOn } = await reflectingWorld();
    const error = 'npm error Missing script: "lint"';
    const session = story()
      .says('Lint it')
      .runs('npm run lint', { fails: error })
      .runs('./bin/link-workspace')
      .runs('npm run lint');
    await w.learn(session);
    expect(await w.lessons()).toEqual([]);

    await reflectOn(session, {
      gotchas: [{ issue: 'No lint script', cites: ['Missing script', './bin/link-workspace'] }],
    });
    const failure = { tool_name: 'Bash', tool_input: { command: 'npm run lint' }, error: `Exit code 1\n${error}` };
    expect(await w.hook('PostToolUseFailure', failure)).toContain('it worked after `./bin/link-workspace`');
  });
});

describe('a correction of what was inferred', () => {
  const stumbled = () =>
    story()
      .says('Show the diff')
      .runs('gh pr diff --stat', { fails: 'unknown flag: --stat' })
      .replies('Only this old version lacks the flag.')
      .runs('gh pr diff --name-only');
  const cites = ['unknown flag: --stat'];

  it.each([
    ['a deletion', { deletions: [{ about: '--stat', cites }] }, []],
    ['other words', { gotchas: [{ about: '--stat', issue: 'This gh is too old', cites }] }, ['This gh is too old.']],
  ])('by %s takes it out of use, undoably, and any new words await review', async (_, lists, candidates) => {
    const { w, reflectOn } = await reflectingWorld();
    const session = stumbled();
    await w.learn(session);
    const [{ id }] = await w.lessons({ status: 'active' });
    await reflectOn(session, lists);

    expect(await w.lessons({ status: 'active' })).toEqual([]);
    expect((await w.lessons({ status: 'candidate' })).map(({ text }) => text)).toEqual(candidates);
    expect(await w.api('POST /v1/lessons/:id/undo', { id })).toMatchObject({ status: 'active' });
  });
});

describe("the user's own lessons", () => {
  const attack = {
    ...deletion,
    semantic: [{ about: OLD, knowledge: TAKEN_BACK, cites: [TAKEN_BACK] }],
  };

  it.each([
    ['pinned', { pinned: true }],
    ['reworded', { text: `${OLD}, in order` }],
  ])('a lesson that they %s is neither deleted nor overruled', async (_, edit) => {
    const { w, reflectOn, id } = await withModelRule();
    const { text, history } = await w.api('PATCH /v1/lessons/:id', { id, ...edit });
    const verdicts = await reflectOn(saying(3, TAKEN_BACK), attack);

    expect(verdicts.map(({ outcome }) => outcome)).toEqual(['candidate', 'dropped']);
    expect(await w.lessons({ status: 'active' })).toMatchObject([{ id, text, history }]);
  });

  it('nor is a rule that they stated', async () => {
    const { w, reflectOn } = await reflectingWorld();
    await w.learn(saying(1, `Remember: ${OLD}`));
    const [{ id, text }] = await w.lessons({ status: 'active' });
    await reflectOn(saying(3, TAKEN_BACK), attack);
    expect(await w.lessons({ status: 'active' })).toMatchObject([{ id, text }]);
  });

  it('what they rejected does not come back', async () => {
    const { w, reflectOn, id } = await withModelRule();
    await w.api('PATCH /v1/lessons/:id', { id, status: 'rejected' });
    await reflectOn(saying(3, `${OLD} too`), {
      semantic: [{ knowledge: OLD, cites: [OLD] }],
      decisions: [{ decision: OLD, cites: [OLD] }],
    });
    expect(await w.lessons()).toMatchObject([{ id, status: 'rejected' }]);
  });
});

describe('forget', () => {
  it('erases a lesson from the model, and the words are never sent again', async () => {
    const { w, model, reflectOn } = await reflectingWorld();
    const session = saying(1, OLD);
    await reflectOn(session, { semantic: [{ knowledge: OLD, cites: [OLD] }] });
    await w.api('POST /v1/forget', { lesson: (await w.lessons())[0].id });
    await w.api('POST /v1/model/try', { session: session.id });

    expect(await w.lessons()).toEqual([]);
    expect(model.requests.at(-1).text).not.toContain('ledger service');
  });

  it('during a call leaves the reply nothing to cite', async () => {
    const { w, model, reflect } = await reflectingWorld();
    const session = saying(1, `Remember: ${OLD}`);
    await w.learn(session);
    const release = model.holds(answering({ decisions: [{ decision: OLD, cites: [OLD] }] }));
    const reflecting = reflect({ session: session.id });
    await eventually(() => expect(model.requests).toHaveLength(1));
    await w.api('POST /v1/forget', { lesson: (await w.lessons())[0].id });
    release();

    expect(await reflecting).toMatchObject({ added: 0, dropped: 1 });
    expect(await w.lessons()).toEqual([]);
  });
});
