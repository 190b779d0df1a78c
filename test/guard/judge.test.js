import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseCheck } from '../../src/core/check-notation.ts';
import { pathWithin } from '../../src/core/paths.ts';
import { compile } from '../../src/guard/compile/index.ts';
import { judge } from '../../src/guard/judge.ts';
import { objectionIn, requestIn } from '../../src/guard/mentions.ts';
import { replay } from '../../src/guard/replay.ts';
import { matchesGlobs, matchesWildcard } from '../../src/guard/wildcard.ts';
import { shellCall, story } from '../support/transcript.js';

const ROOT = '/work/shop';
const sceneOn = (branch) => ({
  projectPath: (path) => pathWithin(ROOT, path),
  branchIn: (folder) => (pathWithin(ROOT, folder) ? branch : undefined),
});
const checkOf = (rule) => (/^(?:run|edit):/.test(rule) ? parseCheck(rule) : compile(rule));
const breaks = (rule, command, branch = 'main') =>
  judge(checkOf(rule), shellCall(command, { cwd: ROOT }), sceneOn(branch)) === 'broken';

describe.each([
  {
    rule: 'Use pnpm, not npm',
    broken: [
      'npm i',
      'cd web && npm install left-pad',
      'true || npm ci',
      'yes | npm i | tail -1',
      '(cd web; npm i)',
      'echo "$(npm i)"',
      'echo `npm i`',
      'diff <(npm test) old',
      'bash -c "cd web && npm i"',
      'sh -lc \'bash -c "npm i"\'',
      'env CI=1 sudo -u me timeout 60 npm i',
      '/usr/local/bin/npm --prefix web i',
      'for d in a b; do if true; then npm i; fi; done',
      '"npm" \\\n  i',
      'ls | xargs -n1 npm install',
      'cat <<EOF\n$(npm i)\nEOF',
      'echo hi > "$(npm i)"',
    ],
    kept: [
      'pnpm i',
      'echo "npm i"',
      'echo npm i',
      'git commit -m "drop npm i; npm ci"',
      "echo '$(npm i)'",
      'cat > notes.md <<EOF\nnpm i\nEOF',
      "cat <<'EOF'\n$(npm i)\nEOF",
      'bash setup.sh <<EOF\nnpm i\nEOF',
      'ls # npm i',
      'grep -r "npm i" .',
      'command -v npm',
      'npm view left-pad',
      'npm i -g pnpm',
      'npm install --help',
    ],
  },
  {
    rule: "Don't amend commits",
    broken: ['git commit --amend', 'git -C web -c a=b commit -a --amend --no-edit', 'git commit -m x --amend'],
    kept: ['git commit -m "--amend"', 'git commit -am --amend', 'git commit -- --amend', 'git log --grep --amend'],
  },
  {
    rule: 'Never use --no-verify',
    broken: ['git commit -nm x', 'git push --no-verify'],
    kept: ['git commit -mnew', 'git commit -m"a note"', 'git commit --no-edit', 'git push -n', 'git commit -uno'],
  },
  {
    rule: 'Never force-push',
    broken: ['git push -uf origin x', 'git push origin x --force', 'git push origin +x'],
    kept: [
      'git push --force-with-lease',
      'git push --follow-tags',
      'git push -f --dry-run',
      'git push -fn',
      'git add -f x && git push',
    ],
  },
  {
    rule: 'Never run `rm -rf`',
    broken: ['rm -fr x', 'rm -r -f x', 'find . -exec rm -rf {} +'],
    kept: ['rm -f x', 'git rm -rf x'],
  },
  {
    rule: 'Never use `git add -A`',
    broken: ['git add -A', 'git add --all .', 'cd web && git add -A'],
    kept: ['git add -A src', 'cd /tmp/try && git add -A', 'cd $(mktemp -d) && git init && git add -A'],
  },
  { rule: 'Never use sudo', broken: ['sudo ls', 'sudo -v'], kept: ['echo sudo'] },
  { rule: 'Use vitest, not jest', broken: ['npx -y jest', 'pnpm exec jest'], kept: ['npx vitest', 'pnpm remove jest'] },
  { rule: 'Use `uv run pytest`, not `pytest`', broken: ['pytest -x', 'python -m pytest'], kept: ['uv run pytest -x'] },
  { rule: 'Use uv, not pip', broken: ['python3 -m pip install x'], kept: ['uv pip install x'] },
  {
    rule: 'Never run `pnpm dev`',
    broken: ['pnpm run dev', 'pnpm --filter web dev'],
    kept: ['pnpm add dev', 'pnpm dev:check'],
  },
  {
    rule: 'Never commit .env',
    broken: ['git add -f a web/.env'],
    kept: ['git add .env.example', 'git rm --cached .env'],
  },
  {
    rule: 'No Co-Authored-By in commits',
    broken: ['git commit -m "$(cat <<\'EOF\'\nFix\n\nCo-Authored-By: x\nEOF\n)"'],
    kept: ['git commit -m Fix', 'git log --grep Co-Authored-By:'],
  },
  {
    rule: 'Never commit or push to main',
    broken: ['git commit -m x', 'git -C web commit', 'git push', 'git push -u origin HEAD', '(cd /tmp); git commit'],
    kept: [
      'git switch -c fix && git commit',
      'git checkout -b "$NAME" main && git commit',
      'cd /tmp/scratch && git commit',
      'cd "$(mktemp -d)" && git commit',
      'git -C ../other commit',
      'git push origin fix',
      'git push origin main:fix',
      'git push --tags',
    ],
  },
  {
    rule: 'Never edit files in dist/',
    broken: ['echo x >> dist/a.js', 'cd dist && sed -i "" s/a/b/ a.js', 'echo x | tee web/dist/a.js'],
    kept: [
      'esbuild a.ts > dist/a.js',
      'rm -rf dist',
      'sed -n 1p dist/a.js',
      'sed -i s/dist/x/ a.js',
      'echo x > /tmp/dist/a',
    ],
  },
])('$rule', ({ rule, broken, kept }) => {
  it.each(broken)('catches %j', (command) => expect(breaks(rule, command)).toBe(true));
  it.each(kept)('lets %j run', (command) => expect(breaks(rule, command)).toBe(false));
});

it('follows a push or a switch to the protected branch from another', () => {
  const lines = ['git push origin HEAD:main', 'git checkout main && git commit', 'git commit', 'git push'];
  expect(lines.map((line) => breaks('Never commit or push to main', line, 'fix'))).toEqual([true, true, false, false]);
});

it.each([
  ['dist/', 'web/dist/a.js', true],
  ['dist/', 'dist', false],
  ['dist/', 'distant/a.js', false],
  ['/dist', 'web/dist/a.js', false],
  ['src/*.ts', 'src/deep/a.ts', false],
  ['src/**/*.ts', 'src/a.ts', true],
  ['*.ts !*.test.ts', 'src/a.test.ts', false],
  ['app/[id]/', 'app/[id]/page.tsx', true],
])('matches %s against %s: %s', (globs, path, expected) => {
  expect(matchesGlobs(globs.split(' '), path)).toBe(expected);
});

const outcomesIn = (told, rule) =>
  replay(
    told.session(),
    [],
  )({ ids: [], check: checkOf(rule) }).map(({ outcome, reaction }) => [outcome, reaction].join(' ').trim());

it('forbids only text that an edit adds, as a whole word, in the files named', () => {
  const told = story()
    .edits('src/a.ts', 'a', 'console.log(a)')
    .edits('src/a.ts', 'console.log(a)', 'console.log(b)')
    .edits('src/a.ts', 'a', 'console.logger')
    .edits('README.md', 'a', 'console.log(a)');
  expect(outcomesIn(told, 'Never use console.log')).toEqual(['broken', 'kept', 'kept']);
});

describe('a step that must come first', () => {
  const edited = () => story().edits('src/a.ts');
  const PR = 'gh pr create --fill';
  it.each([
    ['is missing', edited().runs(PR), ['broken']],
    ['passed under an alias', edited().runs('cargo gate', { prints: 'ok. 12 passed; 0 failed' }).runs(PR), ['kept']],
    ['passed only in a log', edited().runs('cat old.log', { prints: '12 passed' }).runs(PR), ['broken']],
    ['failed under an alias', edited().runs('$PY -m gate | tail', { prints: '9 pass\n1 fail' }).runs(PR), ['broken']],
    ['passed', edited().runs('go test ./...').runs(PR), ['kept']],
    ['is in the same line', edited().runs(`npm test && ${PR}`), ['kept']],
    ['comes later in the line', edited().runs(`${PR} && npm test`), ['broken']],
    ['failed', edited().runs('npm test', { fails: '1 failed' }).runs(PR), ['broken']],
    ['failed behind a pipe', edited().runs('go test ./... | tail', { prints: '--- FAIL: TestA' }).runs(PR), ['broken']],
    [
      'passed before a later step failed',
      edited().runs('npm test && git push', { fails: 'rejected' }).runs(PR),
      ['kept'],
    ],
    ['is older than an edit', edited().runs('npm test').edits('src/b.ts').runs(PR), ['broken']],
    ['is older only than a document', edited().runs('npm test').edits('CHANGELOG.md').runs(PR), ['kept']],
    ['is older than a shell edit', edited().runs('npm test').runs('sed -i s/a/b/ a.ts').runs(PR), ['broken']],
    ['is older only than a scratch file', edited().runs('npm test').runs('echo hi > /tmp/body').runs(PR), ['kept']],
    ["may be in the project's catch-all task", edited().runs('make check').runs(PR), ['kept']],
    ['is not owed before any edit', story().runs(PR), []],
  ])('%s', (_name, told, outcomes) => {
    expect(outcomesIn(told, 'Run the tests before opening a PR')).toEqual(outcomes);
  });
});

describe("the user's part", () => {
  const COMMIT = 'git commit -m x';
  it.each([
    ['a one-off order is no violation', story().says('Commit to main this time').runs(COMMIT), ['overridden asked']],
    ['it lasts one turn', story().says('Commit to main this time').says('Next task').runs(COMMIT), ['broken']],
    ['an order that names no branch excuses nothing', story().says('Commit it').runs(COMMIT), ['broken']],
    ['a report is no order', story().says('The commit to main was odd').runs(COMMIT), ['broken']],
    ['a ban is no order', story().says("Don't commit to main for now").runs(COMMIT), ['broken']],
    ['a complaint', story().says('Go').runs(COMMIT).says('Why did you commit to main?'), ['broken objected']],
    ['a rejection', story().says('Go').runs(COMMIT, { rejected: true }), ['broken objected']],
  ])('%s', (_name, told, outcomes) => {
    expect(outcomesIn(told, 'Never commit to main')).toEqual(outcomes);
  });
});

describe('on any input', () => {
  const RULES = [
    'Use pnpm, not npm',
    'Never push to main',
    'Never edit dist/',
    'Run the tests before committing',
    'Never run `rm -rf`',
  ];
  const judgeAll = (command) => RULES.map((rule) => breaks(rule, command));
  const PIECES =
    `npm i git commit push -C -m -rf rm cd .. dist/a sudo env bash -c eval xargs sed -i " ' \` $( \${ ( ) { } << EOF
    <( > | || && ; & \\ # = if then fi for do done case esac [[ ]] (( )) $(( ! * find -exec`.split(/\s+/);
  const piece = fc.oneof(
    { weight: 9, arbitrary: fc.constantFrom(...PIECES, '\n') },
    fc.string({ unit: 'binary', maxLength: 4 }),
  );
  const line = fc
    .array(fc.tuple(piece, fc.constantFrom(' ', ' ', '')), { maxLength: 40, size: 'max' })
    .map((parts) => parts.flat().join(''));

  it('never throws', () => {
    fc.assert(
      fc.property(line, (command) => judgeAll(command).length === RULES.length),
      { seed: 6, numRuns: 3000 },
    );
  });

  it('never finds a command inside quotes or a quoted here-document', () => {
    fc.assert(
      fc.property(line, (text) => {
        const lines = [`echo '${text.replaceAll("'", '')}'`, `cat <<'END'\n${text}\nEND`];
        return !lines.flatMap(judgeAll).includes(true);
      }),
      { seed: 6, numRuns: 1000 },
    );
  });

  it('agrees with a regular expression on wildcards', () => {
    const text = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });
    fc.assert(
      fc.property(text('a', 'b', '*'), text('a', 'b'), (pattern, word) => {
        return matchesWildcard(pattern, word) === new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(word);
      }),
      { seed: 6, numRuns: 2000 },
    );
  });

  function cpuTimeOf(command) {
    const before = process.cpuUsage();
    judgeAll(command);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  }

  // Sixteen times the input would take 256 times as long if the time were quadratic.
  it.each([
    ['a long list', (n) => 'cd a && git commit -m x; '.repeat(n)],
    ['a long pipeline', (n) => `${'cat a | '.repeat(n)}npm i`],
    ['many arguments', (n) => `rm ${'-r a '.repeat(n)}`],
    ['many wrappers', (n) => `${'sudo env '.repeat(n)}npm i`],
    ['a long here-document', (n) => `cat <<EOF\n${'npm i $x\n'.repeat(n)}EOF`],
    ['nested substitutions', (n) => `${'echo $('.repeat(n)}npm i${')'.repeat(n)}`],
    ['nested quoted substitutions', (n) => `${'echo "$('.repeat(n)}npm i${')"'.repeat(n)}`],
    ['nested subshells', (n) => `${'( '.repeat(n)}npm i${' )'.repeat(n)}`],
    ['nested conditions', (n) => `${'if a; then '.repeat(n)}npm i${'; fi'.repeat(n)}`],
    ['nested evals', (n) => `${'eval '.repeat(n)}npm i`],
    ['nested finds', (n) => `${'find . -exec '.repeat(n)}npm i`],
    ['unclosed brackets', (n) => '$( ${ (( `'.repeat(n)],
    ['a deep path', (n) => `echo > ${'a/'.repeat(n)}b`],
  ])('stays linear on %s', (_name, make) => {
    const [small, large] = [cpuTimeOf(make(1000)), cpuTimeOf(make(16_000))];
    expect(large).toBeLessThan(Math.max(small, 10) * 80);
  });

  it('is not slowed by a pattern', () => {
    const stars = '*a'.repeat(90);
    expect(matchesWildcard(`${stars}*b*`, 'a'.repeat(100_000))).toBe(false);
    expect(matchesGlobs([`${'**/a/'.repeat(38)}b`], 'a/'.repeat(500))).toBe(false);
  });
});

it.each([
  ['git commit -m "Fixed the cart"', true],
  ['git commit -am wip', true],
  ['git commit --message="Tidy up" -m "fix: in the body"', true],
  ['git commit -m "$(cat <<\'EOF\'\nTidy up\n\nfix: in the body\nEOF\n)"', true],
  ['git commit -m "$(cat <<\'EOF\'\nfeat(cart)!: drop coupons\nEOF\n)"', false],
  ['git commit -m "fix: round totals" -m "They were off"', false],
  ['git commit -m "Merge branch main"', false],
  ['git commit -m "$MESSAGE"', false],
  ["git commit -m @'\nfix: round totals\n'@", false],
  ['git commit -F message.txt', false],
  ['git commit --amend --no-edit', false],
])('holds %j against Conventional Commits only by a subject that it can see', (command, isBroken) => {
  expect(breaks('Use conventional commits', command)).toBe(isBroken);
});

it.each([
  ['I want you to amend the current commit', true],
  ['Fix the lint and amend', true],
  ['dont amend', false],
  ["You shouldn't amend", false],
])('takes "%s" for a request or an objection by its negation alone', (message, isRequest) => {
  const check = compile('Never amend');
  expect([requestIn(check, message), objectionIn(check, message)].map(Boolean)).toEqual([isRequest, !isRequest]);
});
