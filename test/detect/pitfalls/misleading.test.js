// Ways in which a line about a failure could mislead the agent.
import { describe, expect, it } from 'vitest';
import { briefedFrom, draftsFrom, linesFrom, stumbles } from '../../support/pitfalls.js';
import { story } from '../../support/transcript.js';
import { world } from '../../support/world.js';

const LOCKED = 'error: the ledger is locked';
const NO_FILE = { fails: 'File does not exist.' };
const noPython = (...later) => stumbles('python report.py', 'bash: python: command not found', ...later);
const toldAfterTwo = (tale) => linesFrom([tale, tale]).join('\n');
const runs = (command) => (s) => s.runs(command);

describe('a cause is not', () => {
  it('a name that the call does not hold', () => {
    const tale = stumbles('bash load.sh', 'ERROR:  column "flavour" does not exist');
    expect(draftsFrom([tale, tale])).toMatchObject([{ claim: { cause: { type: 'error', command: 'bash load.sh' } } }]);
  });

  it.each(['profile: could not load the theme', 'ERROR:  column "telemetry" does not exist'])(
    'a start-up warning that good calls print too: %s',
    (warning) => {
      const tale = (s) =>
        s
          .runs('ls', { prints: `${warning}\nsrc` })
          .runs('./ledger balance', { prints: `${warning}\nbalance 12` })
          .runs('./ledger close', { fails: `${warning}\n${LOCKED}` });
      expect(linesFrom([tale, tale])).toEqual([expect.stringMatching(/^`.\/ledger close`.*the ledger is locked/)]);
    },
  );

  it('a stock explanation whose trigger is absent', () => {
    const tale = stumbles('./release.sh', 'zsh:4: no matches found: dist/*.tgz');
    expect(toldAfterTwo(tale)).not.toContain('glob');
  });

  it('put under another command of the line than the one that printed it', () => {
    const tale = stumbles('black shop && ruff check --fast shop', "error: unexpected argument '--fast' found");
    expect(linesFrom([tale, tale])).toEqual([expect.stringMatching(/^`ruff check` has no `--fast`/)]);
  });

  it("one linter's rule under another's command", () => {
    const tale = stumbles('mypy shop; ruff check shop', 'shop/tax.py:4:1: E402 Module level import not at top');
    expect(linesFrom([tale, tale])).toEqual([]);
  });
});

describe('a remedy is not', () => {
  const solutionsOf = (...tales) => draftsFrom(tales).flatMap(({ detail }) => detail.solution ?? detail.heldBack ?? []);

  it.each(
    Object.entries({
      'another job that worked next': noPython('npm test'),
      'a command that only reads': stumbles('shopctl sync', LOCKED, 'git status', 'cat ledger.txt', 'shopctl sync'),
      'a call whose failure `|| echo` hid': (s) =>
        s
          .runs('shopctl sync --wide', { fails: 'unknown flag: --wide' })
          .runs('shopctl sync --broad 2>/dev/null || echo skipped', { prints: 'skipped' }),
      'a call whose failure a pipe hid': (s) =>
        s.runs('shopctl sync', { fails: LOCKED }).runs('shopctl sync --all 2>&1 | grep -c synced', { prints: '0' }),
      'a call that was never run': (s) => noPython()(s).runs('python3 report.py', { rejected: true }),
    }),
  )('%s, even in two sessions', (_, tale) => expect(solutionsOf(tale, tale)).toEqual([]));

  it.each([
    ['script', 'npm run unit', 'npm error Missing script: "unit"', 'npm run'],
    ['subcommand', 'shopctl audit', 'Error: unknown command "audit"', 'shopctl'],
  ])('a sibling %s that happened to run next', (_, command, fails, program) => {
    const tales = ['lint', 'build'].map((sibling) => stumbles(command, fails, `${program} ${sibling}`));
    expect(linesFrom(tales)).toEqual([expect.stringContaining(command)]);
    expect(solutionsOf(...tales)).toEqual([]);
  });

  it('a stock cure that nobody tried', () => {
    const tale = stumbles('mapfile -t names < list.txt', '(eval):1: command not found: mapfile');
    expect(linesFrom([tale])).toEqual([expect.not.stringMatching(/worked|bash -c/)]);
  });
});

describe('a state that has passed is not in the briefing', () => {
  const inSandbox = (s) =>
    s
      .runs('uv sync', { fails: 'error: the cache is read-only' })
      .uses('Bash', { command: 'uv sync', dangerouslyDisableSandbox: true });
  const tooLarge = (s) =>
    s.reads('src/shop.ts', { fails: 'File content (41000 tokens) exceeds maximum allowed tokens (25000).' });

  it.each(
    Object.entries({
      'a program that was since installed': [
        stumbles('pdflatex guide.tex', 'zsh: command not found: pdflatex'),
        (s) => s.runs('cd docs && pdflatex notes.tex 2>&1 | tail -1', { prints: 'Output written on notes.pdf' }),
      ],
      'an outage that is over': [
        stumbles('shopctl sync', 'error: the ledger is down for repairs'),
        runs('shopctl sync'),
      ],
      'a sandbox that was since switched off': [inSandbox, runs('uv sync')],
      'a file that was since split': [tooLarge, (s) => s.reads('src/shop.ts')],
    }),
  )('%s', (_, [meets, works]) => {
    expect(briefedFrom([meets, meets])).toHaveLength(1);
    expect(briefedFrom([meets, meets, works])).toEqual([]);
  });

  it.each(['fatal: Could not resolve host: git.test', 'error: HTTP 503 Service Unavailable'])(
    'a network error: %s',
    (fails) => expect(toldAfterTwo(stumbles('git fetch', fails))).toBe(''),
  );

  it("another repository's policy", () => {
    const rejected = 'remote: error: GH006: Protected branch update failed for refs/heads/main.';
    expect(briefedFrom([stumbles('git push origin main', rejected)])).toHaveLength(1);
    expect(briefedFrom([stumbles('cd /work/blog && git push origin main', rejected)])).toEqual([]);
    expect(briefedFrom([stumbles('git -C /work/blog push origin main', rejected)])).toEqual([]);
  });
});

it.each(
  Object.entries({
    'misspelt path': (s) => s.reads('src/chekout.ts', NO_FILE).reads('src/checkout.ts'),
    'branch name': stumbles('git switch tax-rates', 'fatal: invalid reference: tax-rates', 'git switch tax-rate'),
    'long file': (s) =>
      s.reads('logs/run.txt', { fails: 'File content (41000 tokens) exceeds maximum allowed tokens (25000).' }),
  }),
)('one %s is not in the briefing until it comes back', (_, tale) => {
  expect(briefedFrom([tale])).toEqual([]);
  expect(briefedFrom([tale, tale])).toHaveLength(1);
});

describe('a line that would say nothing is not told', () => {
  it.each([
    ['a bare status', 'make docs', 'make: *** [docs] Error 2'],
    ['a status in words', 'make docs', 'Error: docs failed with status 2'],
    ['a loop variable as the command', 'for tool in a b; do $tool --check; done', LOCKED],
  ])('%s', (_, ...tale) => expect(toldAfterTwo(stumbles(...tale))).toBe(''));

  it('a quote holds the cause, and not what comes before it', () => {
    const said = `psql: error: connection to server on socket "/var/run/postgresql/.s.PGSQL.5432" failed: FATAL:  the database system is in recovery mode`;
    expect(toldAfterTwo(stumbles('psql shop', said))).toContain('recovery mode');
  });

  it('one failure with two remedies gives one line', async () => {
    const tales = [noPython('python3 report.py'), noPython('uv run python report.py'), noPython('python3 report.py')];
    const { learn, hook } = world();
    await learn(...tales.map((tale, index) => tale(story({ day: index + 1 }))));
    expect((await hook('SessionStart', {})).match(/`python` is not on the PATH/g)).toHaveLength(1);
  });
});

it.each(['npx', 'pnpm dlx', 'yarn dlx'])(
  'takes no package that %s fetches for the program that it starts',
  (launcher) => {
    const line = (option) => `${launcher} -p @shop/core@2.1.0 -p @shop/seeds shopctl sync ${option}`;
    const tale = stumbles(line('--json'), "error: unknown option '--json'", line('--format=json'));
    expect(linesFrom([tale, tale])).toEqual(['`shopctl sync` has no `--json` option; `--format=json` worked.']);
  },
);

it('takes no word that only begins like `require` for an import', () => {
  const tale = stumbles(
    'uv pip install --group lint',
    "error: The dependency group 'lint' was not found in the project",
    'uv pip install -r requirements_lint.txt',
  );
  expect(linesFrom([tale, tale])).toEqual([expect.not.stringContaining('`ments_lint`')]);
});

it('does not say that another program worked, when it also needed a variable', () => {
  const cure = (start) => stumbles('deno task build', 'zsh:1: command not found: deno', `${start} task build`);
  expect(linesFrom([cure('/opt/deno/deno')]).join()).toContain('`/opt/deno/deno` worked');
  expect(linesFrom([cure('env PATH=/opt/deno:/bin /opt/deno/deno')]).join()).not.toContain('worked');
});

it('names no program that lies in a cache', () => {
  const tale = (folder) =>
    stumbles(`${folder}/shopctl sync`, 'error: the ledger is not set', `LEDGER=main ${folder}/shopctl sync`);
  expect(linesFrom([tale('/home/me/bin')])).toHaveLength(1);
  expect(linesFrom([tale('/home/me/.cache/tools')])).toEqual([]);
});
