import { describe, expect, it } from 'vitest';
import { draftsFrom, linesFrom, stumbles } from '../../support/pitfalls.js';

const NO_FILE = { fails: 'File does not exist.' };
const only = (text) => [expect.stringContaining(text)];

describe('a guessed path', () => {
  it('is told with the file that was meant', () => {
    const tale = (s) => s.reads('app/models/cart.rb', NO_FILE).reads('README.md').reads('engines/shop/models/cart.rb');
    expect(linesFrom([tale])).toEqual(['There is no `app/models/cart.rb`; it is `engines/shop/models/cart.rb`.']);
  });

  it('is found in the results of a search', () => {
    const tale = (s) =>
      s.reads('.rubocop.yaml', NO_FILE).uses('Glob', { pattern: '.rubocop*' }, { prints: '/work/shop/.rubocop.yml' });
    expect(linesFrom([tale])).toEqual(['There is no `.rubocop.yaml`; it is `.rubocop.yml`.']);
  });

  it('is nothing when the session goes on to write it', () => {
    const tale = (s) =>
      s
        .reads('lib/tax.rb', NO_FILE)
        .reads('spec/tax.rb')
        .uses('Write', { file_path: '/work/shop/lib/tax.rb', content: '' });
    expect(linesFrom([tale])).toEqual([]);
  });

  it('is not explained by any other index file', () => {
    expect(linesFrom([(s) => s.reads('src/cart/index.ts', NO_FILE).reads('src/user/index.ts')])).toEqual([]);
  });

  it('is the same in a worktree', () => {
    const tale = (s) => s.reads('.worktrees/tax/setup.cfg', NO_FILE).reads('.worktrees/tax/api/setup.cfg');
    expect(linesFrom([tale])).toEqual(['There is no `setup.cfg`; it is `api/setup.cfg`.']);
  });
});

describe('one error line with two causes', () => {
  const missing = { fails: 'cat: web/app.css: No such file or directory' };

  it('blames the shell when it was left in a folder', () => {
    const lines = linesFrom([(s) => s.movesTo('/work/shop/web').runs('cat web/app.css', missing)]);
    expect(lines).toEqual(only('last `cd` (such as `web/`)'));
  });

  it('blames the shell when the path is right from the root', () => {
    const tale = (s) => s.reads('web/app.css').movesTo('/work/shop/api').runs('cat web/app.css', missing);
    expect(linesFrom([tale])).toEqual(only('(such as `api/`)'));
  });

  it('blames the path when the shell was at the root', () => {
    expect(linesFrom([(s) => s.runs('cat web/app.css', missing).reads('web/app.scss')])).toEqual(
      only('There is no `web/app.css`'),
    );
  });
});

describe('tools other than the shell', () => {
  it('learns that a file is too large', () => {
    const fails = 'File content (41000 tokens) exceeds maximum allowed tokens (25000).';
    const tale = (s) => s.reads('db/schema.rb', { fails });
    expect(linesFrom([tale, tale])).toEqual(only('`db/schema.rb` was too large to Read whole'));
  });

  it('learns the full name of a skill', () => {
    const tale = (s) =>
      s.uses('Skill', { skill: 'ship' }, { fails: 'Unknown skill: ship' }).uses('Skill', { skill: 'team:ship' });
    expect(linesFrom([tale])).toEqual(only('`team:ship` worked for `ship`'));
  });

  it("learns a server's failure from two sessions", () => {
    const tale = (s) => s.uses('mcp__tracker__search', { query: 'tax' }, { fails: 'No team is selected' });
    expect(linesFrom([tale])).toEqual([]);
    expect(linesFrom([tale, tale])).toEqual(only('failed with "No team is selected"'));
  });
});

describe('Windows', () => {
  it.each([
    ['drops the backslashes', 'cd C:\\code\\shop', '/usr/bin/bash: line 1: cd: C:codeshop: No such file or directory'],
    [
      'do not exist for native Windows programs',
      `node -p "require('/tmp/a.json')"`,
      "Error: Cannot find module '/tmp/a.json'",
    ],
    ['PYTHONUTF8=1', 'python report.py', "UnicodeEncodeError: 'charmap' codec can't encode character"],
    ['PowerShell cmdlets', 'Get-ChildItem src', '/usr/bin/bash: line 1: Get-ChildItem: command not found'],
    ['MSYS_NO_PATHCONV', 'docker run app ls /data', "ls: cannot access 'C:/Program Files/Git/data'"],
  ])('%s', (says, command, fails) => {
    const drafts = draftsFrom([stumbles(command, fails)], { folder: 'C:\\code\\shop' });
    expect(drafts).toMatchObject([{ scope: 'global', text: expect.stringContaining(says) }]);
    expect(drafts[0].claim.system).toBe('windows');
  });

  it.each(['', 'head : ', 'head: '])('keeps what PowerShell lacks apart from what Bash lacks: %j', (speaker) => {
    const fails = `Exit code 1\n${speaker}The term 'head' is not recognized as a name of a cmdlet`;
    const [draft] = draftsFrom([(s) => s.uses('PowerShell', { command: 'head a.txt' }, { fails }).runs('head a.txt')], {
      folder: 'C:\\code\\shop',
    });
    expect(draft.text).toContain('`head` is not on the PATH in PowerShell');
  });
});

describe('scope', () => {
  const scopeAfter = (next) => draftsFrom([stumbles('python a.py', 'bash: python: command not found', next)])[0].scope;

  it('is global for a fact about the machine', () => expect(scopeAfter('python3 a.py')).toBe('global'));
  it("is the project's when the remedy is", () => expect(scopeAfter('poetry run python a.py')).toBe('project'));
});

describe('what only repetition shows', () => {
  it('one diagnostic, whatever its numbers and paths', () => {
    const tale = (shard) => stumbles('shopctl sync', `error: shard ${shard} at /srv/data/${shard}/x is locked`);
    expect(linesFrom([tale(3)])).toEqual([]);
    expect(linesFrom([tale(3), tale(17)])).toEqual(only('`shopctl sync` failed with "shard 17'));
  });
});

it('learns what a one-off script guessed of an API', () => {
  const script = (field) => `python -c "from shop.models import Order; print(Order.${field})"`;
  const tale = stumbles(
    script('total'),
    "AttributeError: type object 'Order' has no attribute 'total'",
    script('total_cents'),
  );
  expect(linesFrom([tale])).toEqual(only('`Order.total_cents` worked for `total`'));
});

it('finds a runner that first had to get through red tests', () => {
  const red = { fails: 'FAILED tests/test_tax.py::test_rate\n1 failed' };
  const struggles = (s, rounds) =>
    rounds === 0 ? s : struggles(s.runs('uv run pytest', red).edits('tax.py'), rounds - 1);
  const tale = (s) =>
    struggles(s.runs('pytest', { fails: "ModuleNotFoundError: No module named 'httpx'" }), 7).runs('uv run pytest');
  expect(linesFrom([tale])).toEqual(only('`uv run pytest` worked'));
});

it('does not take a module that is yet to be written for a missing one', () => {
  const tale = (s) =>
    s
      .runs('pytest', { fails: "ModuleNotFoundError: No module named 'shop.tax'" })
      .edits('shop/tax.py')
      .runs('pytest -x');
  expect(linesFrom([tale])).toEqual([]);
});

it('learns a path outside the project, but not a temporary one', () => {
  const tale = (folder) =>
    stumbles(`cat ${folder}/shop.yml`, `cat: ${folder}/shop.yml: No such file or directory`, `cat ${folder}/shop.toml`);
  expect(linesFrom([tale('/home/ada/.config')])).toEqual(['There is no `~/.config/shop.yml`; it is `shop.toml`.']);
  expect(linesFrom([tale('/tmp/run')])).toEqual([]);
});

it('quotes the message of an error that came as JSON', () => {
  const tale = stumbles('shopctl ship', '{"code":7,"message":"carrier is required"}', 'shopctl ship --carrier post');
  expect(linesFrom([tale])).toEqual(only('failed with "carrier is required"'));
});

it('finds a refused flag behind what an earlier command of the line showed, but not in what it showed', () => {
  const line = 'gh issue view 7 && gh issue list --tree';
  const shown = 'Crash on start\nunknown flag: --verbose\n';
  const linesAfter = (output) => linesFrom([stumbles(line, output), stumbles(line, output)]);
  expect(linesAfter(`${shown}unknown flag: --tree\n\nUsage: gh issue list`)).toEqual(
    only('`gh issue list` has no `--tree`'),
  );
  expect(linesAfter(shown)).toEqual([]);
});
