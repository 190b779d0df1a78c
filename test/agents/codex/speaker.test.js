import { describe, expect, it } from 'vitest';
import { assembleSession } from '../../../src/agents/session.ts';
import { thinned } from '../../../src/store/thinning.ts';
import { rollout, threadOf } from '../../support/rollout.js';

const RULE = 'Never push to main.';
const wordsOf = (session) => session.steps.filter(({ kind }) => kind === 'words').map(({ text }) => text);
const kindsOf = (session) => session.steps.map(({ kind }) => kind);
const spawnedBy = ({ id }) => ({
  forked_from_id: id,
  source: { subagent: { thread_spawn: { parent_thread_id: id } } },
});

describe.each(['paginated', 'legacy'])('in a %s file', (format) => {
  const fresh = (meta, options) => rollout({ format, meta, ...options });

  it.each([
    [RULE, [RULE]],
    [
      `# Context from my IDE setup:\n\n## Active selection:\nAlways use tabs.\n\n## My request for Codex:\n${RULE}\n`,
      [RULE],
    ],
    [`$ship ${RULE}`, [RULE]],
    [`[$ship](/skills/ship/SKILL.md) ${RULE}`, [RULE]],
    ['$HOME is not set', ['$HOME is not set']],
    [`PLEASE IMPLEMENT THIS PLAN:\n${RULE}`, []],
    [`Generate a file named AGENTS.md that serves as a contributor guide for this repository.\n${RULE}`, []],
    [`Automation: Nightly\nAutomation ID: nightly\n${RULE}`, []],
    [`<heartbeat>\n${RULE}\n</heartbeat>`, []],
  ])('the prompt %j has the words %j', (prompt, words) => {
    expect(wordsOf(fresh().says(prompt).session())).toEqual(words);
  });

  it('what only the model saw is nobody’s words', () => {
    const story = fresh()
      .injects('user', `# AGENTS.md instructions for /work/shop\n${RULE}`)
      .injects('user', RULE)
      .injects('developer', RULE)
      .response('agent_message', { content: [{ type: 'input_text', text: RULE }] })
      .record('compacted', { replacement_history: [{ type: 'message', role: 'user', content: [{ text: RULE }] }] });
    expect(kindsOf(story.session())).toEqual(['compaction']);
  });

  it.each([{ source: 'exec' }, { source: 'mcp' }, { originator: 'Claude Code' }, { thread_source: 'automation' }])(
    'a run with %o is headless',
    (meta) => {
      const session = fresh(meta).says(RULE).session();
      expect([session.headless, wordsOf(session)]).toEqual([true, []]);
    },
  );

  it('the prompt of a review, or of a script that resumes the thread, is not the person’s', () => {
    const story = fresh().event('entered_review_mode').says(RULE).event('exited_review_mode');
    story.says(RULE, { turn_attribution: { turn_trigger: 'exec' } }).says('Thanks');
    expect(wordsOf(story.session())).toEqual(['Thanks']);
  });

  it('an answer is the person’s only where they typed it', () => {
    const questions = [{ id: 'db', question: 'Which?', options: [{ label: 'Always SQLite' }] }];
    const answers = { db: { answers: ['Always SQLite', `user_note: ${RULE}`] } };
    const story = fresh().uses('request_user_input', { questions }, JSON.stringify({ answers }));
    expect(wordsOf(story.session())).toEqual([RULE]);
  });

  it('a hook’s text is a receipt, and instructions with the same tag are not', () => {
    const labelled = (kind) => ({ internal_chat_message_metadata_passthrough: { content_item_kinds: [kind] } });
    const story = fresh()
      .injects('developer', '- Use pnpm [#1]', labelled('hooks.additional_context'))
      .injects('developer', '- Use pnpm [#2]')
      .injects('developer', '- Use pnpm [#3]', labelled('memories'))
      .injects('developer', '<skills_instructions>[#4]')
      .injects('user', '- Use pnpm [#5]');
    expect(story.session().steps.map(({ lessons }) => lessons)).toEqual([[1], [2]]);
  });

  it.each([undefined, 8, 1000])(
    'a subagent with its own history from %s has its work, and not its parent’s',
    (start) => {
      const parent = fresh().says(RULE).runs('ls').interrupts();
      const meta = {
        ...spawnedBy(parent),
        subagent_history_start_ordinal: start && Math.max(start, parent.records.length + 1),
      };
      const child = fresh(meta, { day: 2 }).copies(parent).says('Always check twice.').runs('npm test');
      const session = parent.session(child);
      expect(threadOf(child.text()).state).toMatchObject({ session: parent.id, subagent: child.id });
      expect(wordsOf(session)).toEqual([RULE]);
      expect(kindsOf(session)).toEqual(['words', 'call', 'interrupt', 'call']);
      expect(session.steps.at(-1)).toMatchObject({ thread: child.id, input: { command: 'npm test' } });
    },
  );

  it('a fork that copies its parent has only what came after', () => {
    const parent = fresh().says(RULE).runs('ls');
    const fork = fresh({ forked_from_id: parent.id }, { day: 2 }).copies(parent).says('Try again');
    expect(fork.session().steps).toMatchObject([{ text: 'Try again' }]);
  });

  it('nothing is kept of a thread that judges approvals', () => {
    const story = fresh({ source: { subagent: { other: 'guardian' } } })
      .says(RULE)
      .runs('ls')
      .replies('allow');
    expect(story.session().steps).toEqual([]);
  });
});

it('takes back the turns that a legacy file rolls back, but not the calls in them', () => {
  const story = rollout({ format: 'legacy' }).says('One').says(RULE).runs('ls').says('Three');
  story
    .event('thread_rolled_back', { num_turns: 2 })
    .says('Four')
    .says('Five')
    .event('thread_rolled_back', { num_turns: 1 });
  expect(wordsOf(story.session())).toEqual(['One', 'Four']);
  expect(kindsOf(story.session())).toContain('call');
});

it('still takes them back once the trace is thinned', () => {
  const story = rollout({ format: 'legacy' }).says('One').says(RULE).event('thread_rolled_back', { num_turns: 1 });
  const events = threadOf(story.text()).events.flatMap((event) => thinned(event) ?? []);
  expect(
    wordsOf(assembleSession({ id: 's', agent: 'codex', folder: '/', root: '/' }, [{ name: '', events }])),
  ).toHaveLength(1);
});

it('takes back what a paginated file holds beyond the point from which the next goes on', () => {
  const first = rollout().says('One');
  const meta = { history_base: { end_ordinal_exclusive: first.records.length } };
  const second = rollout({ id: first.id, day: 2, meta }).says('Three');
  expect(wordsOf(first.says(RULE).session(second))).toEqual(['One', 'Three']);
});

it('gives each event the same id after a migration, and no two the same', () => {
  const story = rollout().says(RULE).replies('Yes').runs('ls', { fails: 'no' }).ends('pwd').interrupts();
  story.record('event_msg', { type: 'user_message', message: 'In the same millisecond' }, 0);
  const [before, after] = ['legacy', 'paginated'].map((format) =>
    threadOf(story.text(format)).events.map(({ id }) => id),
  );
  expect(after).toEqual(before);
  expect(after).toHaveLength(8);
});

it('moves a thread that is resumed in another project, but not one resumed in a subfolder', () => {
  expect(threadOf(rollout().starts({}, '/work/shop/web').text()).state.movesTo).toBeUndefined();
  expect(threadOf(rollout().starts({}, '/work/blog').text()).state.movesTo).toBe('/work/blog');
});
