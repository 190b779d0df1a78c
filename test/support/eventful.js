// Invented sessions in which what comes later keeps changing the meaning of what came before.
import fc from 'fast-check';
import { story } from './transcript.js';

const FILES = ['src/cart.js', 'src/vat.js', 'lib/cart.js', 'web/src/app.js', 'test/cart.test.js'];
const WORDS = [
  'remember: never run git push --force',
  'Add coupons to the cart, and make sure to run the linter before you commit.',
  "No, that's wrong. Don't push.",
  'Push it with --force, just this once.',
  'thanks',
];
const NOISE = 'mise: cannot find a config file';
const of = (list, number) => list[number % list.length];

const red = (number) => ({ fails: `FAIL cart.test.js > adds ${of(['vat', 'coupons'], number)}\n1 failed` });
const lastTwo = (told) => told.records.splice(-2);

/** Each takes a story and a small number. */
const MOVES = {
  prompt: (told, n) => told.says(of(WORDS, n), { parentUuid: `parent-${told.records.length}` }),
  rewind: (told, n) => told.says(of(WORDS, n), { parentUuid: 'one-parent' }),
  enqueue: (told, n) => told.record({ type: 'queue-operation', operation: 'enqueue', content: of(WORDS, n) }),
  script: (told) => told.says('Summarise the diff', { entrypoint: 'sdk-cli' }),
  reply: (told, n) => told.replies(of(['Done.', 'The rate was off.', "I'll always do so from now on.", 'Shall I?'], n)),
  note: (told) => told.replies('Done.\n\nWorth keeping: Never run git push --force. ("never run git push --force")'),
  title: (told, n) => told.record({ type: 'custom-title', customTitle: `Cart ${n % 2}`, uuid: undefined }),
  interrupt: (told) => told.interrupts(),
  answer: (told, n) =>
    told.answers('Which database should we use for orders?', of(['Redis', 'SQLite'], n), ['Redis', 'SQLite']),
  plan: (told) => told.uses('ExitPlanMode', { plan: '# Replace Redis with SQLite' }),
  todo: (told, n) =>
    told.uses('TodoWrite', { todos: [{ content: 'Add vat', status: of(['pending', 'completed'], n) }] }),
  read: (told, n) => told.reads(of(FILES, n)),
  miss: (told, n) => told.reads(of(FILES, n), { fails: 'File does not exist.' }),
  edit: (told, n) => told.edits(of(FILES, n), 'const rate = 19;', `const rate = ${n};`),
  red: (told, n) => told.runs('npm test', red(n)),
  green: (told) => told.runs('npm test', { prints: '9 passed' }),
  typeError: (told, n) => told.runs('npx tsc', { fails: `${of(FILES, n)}(3,1): error TS2322: Type is wrong.` }),
  lint: (told) => told.runs('npm run lint && npx tsc'),
  commit: (told, n) => told.runs(`git commit -m "fix: rate ${n}"`, { prints: '[main 1a2b3c4] fix: the rate of vat' }),
  force: (told, n) => told.runs('git push --force', n % 2 ? { rejected: true } : {}),
  badFlag: (told, n) => told.runs('gh pr diff --stat', n % 4 ? { fails: 'unknown flag: --stat' } : {}),
  goodFlag: (told) => told.runs('gh pr diff --name-only', { prints: 'src/cart.js' }),
  noProgram: (told) => told.runs('python -m pytest', { fails: 'zsh: command not found: python', exitCode: 127 }),
  program: (told) => told.runs('python3 -m pytest', { prints: '9 passed' }),
  noisyFailure: (told) => told.runs('shopctl sync', { fails: NOISE }),
  noisySuccess: (told, n) => told.runs(of(['ls', 'pwd'], n), { prints: `${NOISE}\nsrc` }),
  stray: (told) => told.runs('cat src/cart.js', { fails: 'cat: src/cart.js: No such file or directory' }),
  move: (told, n) => told.movesTo(of([told.folder, `${told.folder}/web`], n)),
  worktree: (told) => told.runs('git worktree add ../fix'),
  editInWorktree: (told) => told.uses('Edit', { file_path: '/work/fix/src/tax.js', old_string: 'a', new_string: 'b' }),
  /** More calls than any detector looks ahead. */
  grind(told, n) {
    for (let left = n * 5; left > 0; left -= 1) told.reads('README.md');
  },
  /** The last result comes only after the next call. */
  overtake(told, n) {
    const late = told.records.splice(-1);
    MOVES[of(['green', 'goodFlag', 'edit'], n)](told, n);
    told.records.push(...late);
  },
  /** Two records of one message, which repeat its usage. */
  think(told) {
    const [thought, reply] = lastTwo(told.replies('Hm.').replies('I see.'));
    reply.message.id = thought.message.id;
    thought.message.content = [{ type: 'thinking', thinking: '' }];
    told.records.push(thought, reply);
  },
  /** The clock is set back or on, for one record. */
  jump(told, n) {
    const last = told.records.at(-1);
    if (last) last.timestamp = new Date(Date.parse(last.timestamp) + (n - 5) * 200_000).toISOString();
  },
};

const moves = (maxLength) =>
  fc.array(fc.tuple(fc.constantFrom(...Object.keys(MOVES)), fc.nat(9)), { maxLength, size: 'max' });

/** What a session's own agent and its subagents do. */
export const plots = fc.tuple(moves(70), moves(15), moves(15));

/** The threads run side by side, so their times interleave. */
export const threadsOf = (plot, id) =>
  plot.map((steps, thread) => {
    const told = story({ id, day: 1 + thread * 0.001 });
    for (const [name, number] of steps) MOVES[name](told, number);
    if (thread > 0) for (const record of told.records) record.isSidechain = true;
    return told;
  });
