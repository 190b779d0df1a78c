// As eventful.js, for what only Codex does: rewinds, results in parts, endings that come twice, and threads of several files.
import fc from 'fast-check';
import { commandOutput, rollout } from './rollout.js';

const WORDS = ['remember: never run git push --force', 'Add coupons to the cart.', "No, that's wrong. Don't push."];
const RED = 'FAIL cart.test.js > adds vat\n1 failed';
const NO_HOST = 'fatal: unable to access: Could not resolve host: example.com';
const of = (list, number) => list[number % list.length];

const commandsOf = ({ records }) => records.filter(({ payload }) => payload.name === 'exec_command');

const MOVES = {
  prompt: (told, n) => told.says(of(WORDS, n)),
  rollBack: (told, n) => told.event('thread_rolled_back', { num_turns: 1 + (n % 2) }),
  reply: (told, n) => told.replies(of(['Done.', 'The rate was off.'], n)),
  interrupt: (told) => told.interrupts(),
  patch: (told, n) => told.patches(`*** Update File: src/cart.js\n@@\n-const rate = 19;\n+const rate = ${n};`),
  red: (told) => told.runs('npm test', { fails: RED }),
  green: (told) => told.runs('npm test', { prints: '9 passed' }),
  badFlag: (told, n) => told.runs('gh pr diff --stat', n % 4 ? { fails: 'unknown flag: --stat' } : {}),
  goodFlag: (told) => told.runs('gh pr diff --name-only', { prints: 'src/cart.js' }),
  sandboxed: (told) => told.runs('git fetch', { fails: NO_HOST }),
  escalated: (told) => told.runs('git fetch', { sandbox_permissions: 'require_escalated', prints: 'From example.com' }),
  commit: (told, n) => told.runs(`git commit -m "fix: rate ${n}"`, { prints: '[main 1a2b3c4] fix: the rate of vat' }),
  script: (told) =>
    told.scripts('await tools.exec_command({cmd: "npm test"})', { between: () => told.ends('npm test') }),
  /** A command that is still running when the next calls are made. */
  launch: (told, n) =>
    told.uses('exec_command', { cmd: of(['npm test', 'gh pr diff --stat'], n) }, commandOutput('…', { process: 7 })),
  poll: (told, n) =>
    told.uses('write_stdin', { session_id: 7 }, commandOutput(of([RED, 'unknown flag: --stat'], n), { process: 7 })),
  finish: (told, n) => told.uses('write_stdin', { session_id: 7 }, commandOutput('', { exit: n % 3 })),
  /** Codex's own record of an ending comes after the model's, and may say otherwise. */
  endAgain(told, n) {
    const { call_id, arguments: input } = commandsOf(told).at(-1 - (n % 3))?.payload ?? {};
    if (call_id) told.ends(JSON.parse(input).cmd, { call_id, ...(n % 2 && { fails: RED }) });
  },
};

const moves = (maxLength) =>
  fc.array(fc.tuple(fc.constantFrom(...Object.keys(MOVES)), fc.nat(9)), { maxLength, size: 'max' });

export const rolloutPlots = fc.record({
  format: fc.constantFrom('legacy', 'paginated'),
  first: moves(50),
  /** How much of the first file the second keeps. */
  kept: fc.nat(100),
  second: moves(20),
  subagent: moves(12),
});

function play(told, steps) {
  for (const [name, number] of steps) MOVES[name](told, number);
  return told;
}

/** A thread, the file in which it goes on after a rewind, and a subagent that works beside it. */
export function rolloutsOf({ format, first, kept, second, subagent }) {
  const told = play(rollout({ format }), first);
  const base = { history_base: { end_ordinal_exclusive: Math.ceil((told.records.length * kept) / 100) } };
  const spawned = { source: { subagent: { thread_spawn: { parent_thread_id: told.id } } } };
  return [
    told,
    play(rollout({ id: told.id, day: 1.1, suffix: '_2', meta: base }), second),
    play(rollout({ format, day: 1.0001, meta: spawned }), subagent),
  ];
}
