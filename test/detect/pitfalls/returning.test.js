// Kinds of failure that come back for many people. Each is answered with what its error does not say.
import { expect, it } from 'vitest';
import { answersFrom, stumbles } from '../../support/pitfalls.js';

const NO_FILE = { fails: 'File does not exist.' };
const TIMED_OUT = 'Command timed out after 2m 0s';
const noModule = (name) => `ModuleNotFoundError: No module named '${name}'`;
const staleCrate = (name) => `error: found possibly newer version of crate \`${name}\` in the target folder`;
const readsOn = (s) => Array.from({ length: 14 }).reduce((told, _, index) => told.reads(`shop/part${index}.py`), s);
const asks = (tool, input, fails) => (s) => s.uses(tool, input, { fails });
const noColumn = (name) =>
  asks('mcp__db__query', { sql: `select ${name} from items` }, `column "${name}" does not exist`);

/** Each row: the one earlier session, the failure when it returns, and what the answer holds. */
const KINDS = {
  'the leftovers of a build': [
    stumbles('cargo build', staleCrate('tax'), 'cargo clean', 'cargo build'),
    stumbles('cargo test', staleCrate('cart')),
    '`cargo clean`',
  ],
  'a gate that fails every partial run': [
    stumbles('pytest tests/test_cart.py', 'FAIL Required test coverage of 90% not reached.\n4 passed'),
    stumbles('pytest -k tax', 'FAIL Required test coverage of 85% not reached.\n1 passed'),
    'coverage threshold',
  ],
  'a wait that outlasts the timeout': [
    stumbles('until gh pr checks 7; do sleep 30; done', TIMED_OUT),
    stumbles('gh run watch 81', 'Command timed out after 10m 0s'),
    'in the background',
  ],
  'a run that outlasts the timeout': [
    (s) => s.runs('make e2e', { fails: TIMED_OUT }).uses('Bash', { command: 'make e2e', timeout: 600_000 }),
    stumbles('make e2e', TIMED_OUT),
    '600 s',
  ],
  "another shell's syntax": [
    stumbles('for n in (seq 3); echo $n; end', "(eval):1: parse error near `end'"),
    stumbles('make; and make test', '(eval):1: command not found: and'),
    'POSIX syntax',
  ],
  'word splitting': [
    stumbles('FILES="a.py b.py"; wc -l $FILES', 'wc: a.py b.py: open: No such file or directory'),
    stumbles('RUN="npm test"; $RUN', '(eval):1: command not found: npm test'),
    'does not split',
  ],
  'backticks in double quotes': [
    stumbles('git commit -m "Rename `total`"', 'bash: total: command not found'),
    stumbles('gh pr comment 4 --body "See `taxOf`"', '(eval):1: command not found: taxOf'),
    'single quotes',
  ],
  'a folder that is no repository': [
    stumbles(
      'git status',
      'fatal: not a git repository (or any of the parent directories): .git',
      'cd api && git status',
    ),
    stumbles('git log -3', 'fatal: not a git repository (or any of the parent directories): .git'),
    '`api/`',
  ],
  'a branch held by a worktree': [
    stumbles('git branch -d tax', "error: cannot delete branch 'tax' used by worktree at '/work/tax'"),
    stumbles('git branch -D cart', "error: cannot delete branch 'cart' used by worktree at '/work/cart'"),
    '`git worktree remove`',
  ],
  'a wrong folder that many guesses share': [
    (s) => s.reads('src/models/cart.rb', NO_FILE).reads('app/models/cart.rb'),
    (s) => s.reads('src/models/order.rb', NO_FILE),
    'app/models/',
  ],
  'a missing module whose cure came many calls later': [
    (s) =>
      readsOn(s.runs('python report.py', { fails: noModule('yaml') }))
        .runs('uv sync')
        .runs('python report.py'),
    stumbles('python seed.py', noModule('rich')),
    '`uv sync`',
  ],
  "a parameter of a server's tool": [
    (s) =>
      asks('mcp__tracker__find', { q: 'tax' }, 'Unknown parameter: q')(s).uses('mcp__tracker__find', { query: 'tax' }),
    asks('mcp__tracker__find', { q: 'cart' }, 'Unknown parameter: q'),
    '`query`',
  ],
  'the name of a skill': [
    (s) => asks('Skill', { skill: 'ship' }, 'Unknown skill: ship')(s).uses('Skill', { skill: 'team:ship' }),
    asks('Skill', { skill: 'ship' }, 'Unknown skill: ship'),
    '`team:ship`',
  ],
  'the name of a column': [
    (s) => noColumn('price')(s).uses('mcp__db__query', { sql: 'select price_cents from items' }),
    noColumn('price'),
    '`price_cents`',
  ],
  'another guess at a column': [
    (s) =>
      s
        .runs('sqlite3 shop.db "select owner from orders"', { fails: 'Error: in prepare, no such column: owner' })
        .runs('sqlite3 shop.db ".schema orders"', { prints: 'CREATE TABLE orders (id, buyer)' })
        .runs('sqlite3 shop.db "select buyer from orders"'),
    stumbles('sqlite3 shop.db "select price from items"', 'Error: in prepare, no such column: price'),
    '`.schema`',
  ],
  'a variable that a command needs': [
    stumbles('shopctl sync', 'Error: LEDGER_URL is not set', 'source .env && shopctl sync'),
    stumbles('shopctl export', 'Error: LEDGER_URL is not set'),
    '`source .env`',
  ],
  'the credentials that a command needs': [
    stumbles('aws s3 ls', 'Unable to locate credentials.', 'AWS_PROFILE=staging aws s3 ls'),
    stumbles('aws sqs list-queues', 'Unable to locate credentials.'),
    '`AWS_PROFILE=staging`',
  ],
};

it.each(Object.entries(KINDS))('one sighting answers %s', (_, [earlier, failure, says]) => {
  expect(answersFrom([earlier], failure)).toEqual([expect.stringContaining(says)]);
});

it('two sightings answer a script that exits with a failure by design', () => {
  const audits = (count) => stumbles('./audit.sh', `Scanned ${count} files\n3 notices\nThe report is in out/audit.txt`);
  expect(answersFrom([audits(40)], audits(42))).toEqual([]);
  expect(answersFrom([audits(40), audits(41)], audits(42))).toEqual([expect.stringContaining('printed no error')]);
});
