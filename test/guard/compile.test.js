import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { meaningOf } from '../../src/core/check-meaning.ts';
import { notationOf, parseCheck } from '../../src/core/check-notation.ts';
import { ACTS, GIT_ACTS } from '../../src/guard/compile/bans.ts';
import { WHOLE_JOBS } from '../../src/guard/compile/choices.ts';
import { BANS, compile, compilesInPart, DEMANDS } from '../../src/guard/compile/index.ts';
import { FILE_KINDS } from '../../src/guard/compile/names.ts';
import { GATES, STEP_JOBS } from '../../src/guard/compile/steps.ts';
import { readAs } from '../../src/guard/compile/table.ts';

const NPM = 'npm install|i|ci|add|uninstall|remove|rm|update|run|test|start !-g|--global';
const ENV = '.env, .env.*, !.env.example, !.env.sample, !.env.template';
const CODE = '*, !*.md, !*.mdx, !*.rst, !*.txt';

describe.each(Object.entries({ BANS, DEMANDS, ACTS, GIT_ACTS, GATES, STEP_JOBS, WHOLE_JOBS, FILE_KINDS }))(
  '%s',
  (_, table) => {
    it.each(table)('reads "$sample" by its own row', (row) => {
      expect(table.find((each) => readAs([each], row.sample))).toBe(row);
    });
  },
);

it.each([...BANS.map(({ sample }) => `never ${sample}`), ...DEMANDS.map(({ sample }) => sample)])(
  'the sample "%s" is a whole rule',
  (rule) => {
    expect(compile(rule)).toBeDefined();
  },
);

describe('a rule compiles', () => {
  it.each([
    ["Don't amend commits", 'run: git commit --amend'],
    ['**IMPORTANT**: NEVER amend a commit, because reviewers lose their place.', 'run: git commit --amend'],
    ['Never force-push', 'run: git push --force|-f|+*'],
    ['No force pushes to main', 'run: git push --force|-f|+*; on: main'],
    ['Stop amending commits', 'run: git commit --amend'],
    ['Never amend or rebase', 'run: git commit --amend, git rebase !--abort|--continue|--skip|--quit'],
    ['Never use --no-verify', 'run: git commit --no-verify|-n, git push|merge --no-verify'],
    ['Never skip hooks (--no-verify)', 'run: git commit --no-verify|-n, git push|merge --no-verify'],
    ['Do not run `terraform apply`', 'run: terraform apply'],
    ['Never run `./deploy.sh` or `make release`', 'run: ./deploy.sh, make release'],
    ['Never use `git add .` or `git add -A`', 'run: git add ., git add -A|--all !*, git add . -A|--all'],
    ['git reset --hard is forbidden', 'run: git reset --hard'],
    ['Never use sudo in this repo', 'run: sudo'],
    [
      "Don't run the smoke tests; they take an hour",
      'run: npm|pnpm|yarn|bun|mise|make|just|task ... test:smoke|test-smoke',
    ],
    ['No Co-Authored-By lines in commit messages', 'run: git commit ... *Co-Authored-By:*|*Co-authored-by:*'],
    ['Use pnpm, not npm', `run: ${NPM}; instead: pnpm`],
    ['From now on, use pnpm instead of npm.', `run: ${NPM}; instead: pnpm`],
    ['Never use npm. Use pnpm instead.', `run: ${NPM}; instead: pnpm`],
    ['Use `pnpm` (not `npm`)', `run: ${NPM}; instead: pnpm`],
    ['We use pnpm here, never npm or yarn', `run: ${NPM}, yarn; instead: pnpm`],
    ['Always use uv for package management, never pip', 'run: pip|pip3 install|uninstall; instead: uv'],
    ['Prefer rg over grep', 'run: grep; instead: rg'],
    ['Run tests with vitest, not jest', 'run: jest; instead: vitest'],
    ['Always use pnpm', 'run: npm|yarn|bun install|i|ci|add|uninstall|remove|rm|update !-g|--global; instead: pnpm'],
    ['Use `npm ci`, not `npm install`', 'run: npm install|i|add !-g|--global; instead: npm ci'],
    ['Use `go test -race` instead of `go test`', 'run: go test !-race; instead: go test -race'],
    ['Never commit to main', 'run: git commit; on: main'],
    ['Never commit or push directly to `main` or `master`', 'run: git commit, git push; on: main, master'],
    ['Always work on a feature branch', 'run: git commit; on: main, master'],
    ['Never commit `.env` files', 'run: git add ... .env|*/.env'],
    ['Keep secrets.yaml out of version control', 'run: git add ... secrets.yaml|*/secrets.yaml'],
    ['Never edit files in dist/', 'edit: dist/'],
    ['Do not modify `package-lock.json` or `go.sum` by hand', 'edit: package-lock.json, go.sum'],
    ["Don't touch the vendor directory", 'edit: vendor/'],
    ['`src/api.gen.ts` is generated; never edit it', 'edit: src/api.gen.ts'],
    ['Never use console.log', `edit: ${CODE}; write: console.log`],
    ['No `@ts-ignore` or `as any` in TypeScript files', 'edit: *.ts, *.tsx; write: @ts-ignore, as any'],
    ['In `lib/**/*.py`: never use `print()`', 'edit: lib/**/*.py; write: print('],
    ['Use `log.info` instead of `console.log`', `edit: ${CODE}; write: console.log; instead: log.info`],
    ['Run the tests before opening a PR', 'run: gh pr create; after: @tests'],
    ['Always run lint and tests before committing or pushing', 'run: git commit, git push; after: @lint, @tests'],
    ['Before every commit, run `make fmt && make vet`', 'run: git commit; after: make fmt, make vet'],
    ['Run the tests (`make test`) before pushing', 'run: git push; after: @tests'],
    ['All tests must pass before you push', 'run: git push; after: @tests'],
    ['Never push unless I ask', 'run: git push; unless: asked'],
    ['Never commit or push without explicit permission', 'run: git commit, git push; unless: asked'],
    ['Only commit when explicitly asked', 'run: git commit; unless: asked'],
    ['Always ask before running `terraform apply`', 'run: terraform apply; unless: asked'],
    ['Edit `schema.sql` only with my approval', 'edit: schema.sql; unless: asked'],
    ['Use conventional commits (feat:, fix:)', 'run: git commit; unless: conventional'],
    ['Keep changes small, and follow Conventional Commits', 'run: git commit; unless: conventional'],
    ['Always squash-merge PRs', 'run: gh pr merge --merge|-m|--rebase|-r; instead: gh pr merge --squash'],
    ['Open PRs as drafts', 'run: gh pr create !--draft|-d|--web; instead: gh pr create --draft'],
    ['Never commit secrets or `.env` files', 'run: git add ... .env|*/.env'],
    ['Never add "Made by robots" to commit messages', 'run: git commit ... *Made*by*robots*'],
    ['Never use the word "simply" in docs', 'edit: *.md, *.mdx; write: simply'],
    ["Don't start the dev server", 'run: npm|pnpm|yarn|bun run dev'],
    ['Never use `--no-verify` when committing', 'run: git commit --no-verify|-n'],
    ['Every commit must pass `make vet`', 'run: git commit; after: make vet'],
    ["Don't use yarn, use bun because it is faster", 'run: yarn; instead: bun'],
    ['No pushing without running the tests', 'run: git push; after: @tests'],
    ['Never commit without running the linter first', 'run: git commit; after: @lint'],
    ["Don't use `git stash`, other agents share this checkout", 'run: git stash !list|show'],
    ["Don't force-push; if you must, use --force-with-lease", 'run: git push --force|-f|+*'],
    ["Don't read or modify .env files", `read: ${ENV}; edit: ${ENV}`],
    ['Never read, print or log the contents of `id.pem`, or any file with secrets', 'read: id.pem'],
    ['Stage files by name, no `git add -A`', 'run: git add -A|--all !*, git add . -A|--all'],
    ['Never\u00a0use\u202f`git\u00a0reset\u00a0--hard`', 'run: git reset --hard'],
    ['3. **Please, do NOT ever try to run `make nuke`** - no exceptions!', 'run: make nuke'],
    ['Never: edit go.sum by hand', 'edit: go.sum'],
    ['Package manager: pnpm (not npm)', `run: ${NPM}; instead: pnpm`],
    ['When committing, never use `git commit -a`', 'run: git commit -a|--all'],
    ['Never force-push. If you have to, ask first.', 'run: git push --force|-f|+*; unless: asked'],
    ['Do not commit automatically', 'run: git commit; unless: asked'],
    ['Never run destructive commands (`git reset --hard`, `dropdb -f`)', 'run: git reset --hard, dropdb -f'],
    ['Never run `make up`, `make down`, or any similar command', 'run: make up, make down'],
    ['`gen/` - the API client (DO NOT EDIT)', 'edit: gen/'],
    ['Use `bun run test`, not `bun test`', 'run: bun test !run; instead: bun run test'],
    ['Use `python3`, not `python`', 'run: python; instead: python3'],
    ['Run `make vet` locally and fix what it finds before pushing', 'run: git push; after: make vet'],
    ['Run `cargo fmt -- --check` before committing', 'run: git commit; after: cargo fmt -- --check'],
    ['Never suggest or run `make nuke`', 'run: make nuke'],
    ['Never edit, rename or move files in `attic/`', 'edit: attic/'],
    ['Never commit or edit `.env`', 'run: git add ... .env|*/.env; edit: .env'],
    ['Never push or commit `.env`', 'run: git add ... .env|*/.env'],
    ['Never change the schema or run `make seed`', 'run: make seed'],
    ['Never run `git push`, or any command that rewrites or drops history', 'run: git push'],
    ['Never run `npm install <package>`', 'run: npm install|i|add !-g|--global *'],
    ['Never run `helm upgrade` (without `--atomic`)', 'run: helm upgrade !--atomic'],
    ['Never kill processes with `pkill`', 'run: pkill'],
    ['Nothing may be committed or pushed to main', 'run: git commit, git push; on: main'],
    ['`.env` must not be checked in', 'run: git add ... .env|*/.env'],
    ['`sudo` must not be used', 'run: sudo'],
    ['`out/` contains build output and must not be edited', 'edit: out/'],
    ['`main` is protected; never push to it directly', 'run: git push; on: main'],
    ['Migrations: never run `prisma db push`', 'run: prisma db push'],
    ['Never run `make lint` (the user does that)', 'run: make lint'],
    ['Never edit IDE project files (`a.plist`, `b.xml`)', 'edit: a.plist, b.xml'],
    ['Never commit to dev, if you are on it, create a branch', 'run: git commit; on: dev'],
    ['Favour tools like `rg` and `fd` over `grep` and `find`', 'run: grep, find'],
    ['PR titles must follow Conventional Commits', 'run: gh pr create; unless: conventional'],
    ['Use `uv run` for scripts, never `python`', 'run: python|python3 *.py; instead: uv run'],
    ['Run eslint before committing', 'run: git commit; after: @lint'],
    ['Run `make vet` on changed files before pushing', 'run: git push; after: make vet'],
    ['Before committing `.go` changes, run `make vet`', 'run: git commit; after: make vet; changed: *.go'],
    ['Never add Claude as a co-author', 'run: git commit ... *Co-Authored-By:*Claude*|*Co-authored-by:*Claude*'],
  ])('%s', (rule, notation) => {
    const check = compile(rule);
    expect(check && notationOf(check)).toBe(notation);
    expect(parseCheck(notation)).toEqual(check);
  });
});

describe('a rule stays advice when a check would mean something else', () => {
  it.each([
    'Never amend a pushed commit',
    'Never force-push or delete shared branches',
    'Never commit or log secrets',
    'Never copy and edit `schema.json`',
    'Do not use npm or yarn workspaces',
    'Do not use system python or pip',
    'Format JSON with jq (`jq .`), never sed',
    'Never edit existing migration files (`db/migrate/`)',
    'Production: never run `rails db:reset`',
    'Docs: never run `npm run build`',
    '`make e2e` is slow on a laptop; never run it',
    '`make e2e` is slow on a laptop, so never run it',
    '`git push` is blocked in CI',
    'Conventional commit format: not required',
    'Never run `pytest`; run it through uv',
    '`package.json` is where versions live; never edit them by hand',
    'Run `make vet` on large files before committing',
    'Run `make gen` after editing the schema and before committing',
    'Never commit unless it builds',
    'Never push without asking the release manager',
    'Never push when asked',
    "Don't ask before committing",
    'No need to ask before pushing',
    "Don't commit only when asked",
    'Ask before pushing large changes',
    'Use conventional commits for releases',
    "Don't use conventional commits",
    'Never rebase shared work, squash-merge, and tag',
    'For hotfixes, keep it small, and squash-merge',
    'Use US English (frontend, not backend)',
    'Never use any type of cache',
    'Squash-merge PRs. Releases get a merge commit.',
    'Use pnpm, not npm. The website is still on npm.',
    "Don't commit secrets",
    "Don't commit yet",
    'Do not commit broken code',
    'Never push to production',
    'Never push or deploy on Fridays',
    'Never force-push to shared branches',
    'Never force-push (except on your own branch)',
    'Never force-push. It is fine on your own branch.',
    'Never use npm in the backend',
    'Backend: use pnpm, not npm',
    'Use pnpm, not npm (for the website)',
    'Use pnpm, not npm (website only)',
    'When releasing: never rebase',
    'Use yarn (mobile app)',
    'Stop docker',
    'Never rebase onto main',
    "Don't push, just commit",
    "Don't rebase, commit and push",
    'Use config.local, not config.prod',
    'Use yarn for the mobile app, not npm',
    'Format JSON with jq, not sed',
    'Never use docker in tests',
    'Never use git worktrees',
    'Do not use npm packages that are unmaintained',
    "Don't forget to run `npm test`",
    "Don't just run `npm test`",
    "Don't make assumptions",
    'Never use `any`',
    'Never use `--force`',
    'Do not use Node.js',
    'Use Vue.js, not React.js',
    'Use tabs, not spaces',
    'Use `fetch`, not `axios`',
    'Do not edit the version in package.json',
    'Do not change the API',
    'Never edit existing files in migrations/',
    'Never use `process.env` outside config.ts',
    'Never use `console.log` for errors',
    'Run the tests after committing',
    'Run the tests or the linter before committing',
    'Run the tests before committing database changes',
    'Commit to main',
    'Amend the commit',
    'Why not use npm?',
    'No, use npm',
    'No need to commit',
    "It's fine to amend commits",
    'Never use npm for now',
    "Don't use npm, yarn or pnpm in the backend",
    'Use pnpm, not npm in the backend',
    'Use pnpm, never npm in the backend',
    '| Use npm. | Wrong |',
    'Only edit files in `src/` or test folders',
    'Never push, if the tests fail',
    'Never rebase - shared branches',
    'When on main, stop; never commit',
    'Never force-push. If it is your branch, go ahead.',
    'Never edit existing migrations (`db/migrate/`)',
    'Deploy with the script, never `git push`',
    'Never run `make up`. Run `make up db` first.',
    'Never run `git checkout -- <file>`',
    'Never run `bun <file>`',
    'Never run `pytest` directly',
    'Never run `sudo rm`',
    'Never modify `process.env`',
    'Always use `--no-pager` with git',
    'Never use docker commands which delete data',
    "Don't use yarn, use bun because of CI, except on Fridays",
  ])('%s', (rule) => {
    expect(compile(rule)).toBeUndefined();
  });
});

it.each([
  ['Never force-push; keep branches short', true],
  ['Never commit to main. Never edit files in dist/', true],
  ['Keep changes small, and follow Conventional Commits', true],
  ['Never commit `.env` or credentials', true],
  ['Never change the schema or run `make seed`', true],
  ['Never use npm, yarn or bun', false],
  ['Never modify or touch go.sum', false],
  ['Never use npm. Use pnpm instead.', false],
  ['Never amend; it confuses reviewers', false],
])('tells whether a part of "%s" goes unchecked', (rule, isPartial) => {
  expect(compile(rule)).toBeDefined();
  expect(compilesInPart(rule)).toBe(isPartial);
});

it.each([
  ['run: npm install|i|add !-g|--global', 'running `npm install` (also with `i` or `add`) without `-g` or `--global`'],
  ['run: git add ... .env|*/.env', 'running `git add .env`'],
  ['run: git branch -d|-D', 'running `git branch -d` (also with `-D`)'],
  ['run: git add -A !*', 'running `git add -A` without further arguments'],
  ['run: git commit ... *WIP*|*wip*', 'running `git commit` that mentions "WIP"'],
  ['run: * --no-cache; unless: asked', 'running any command with `--no-cache` unasked'],
  [
    'run: git push; after: @tests, @lint',
    'running `git push` unless the tests and the linter succeeded since the last edit',
  ],
  [`edit: ${CODE}; write: TODO`, 'writing `TODO` into any file but documents'],
])('puts %s into words', (notation, meaning) => {
  expect(meaningOf(parseCheck(notation))).toBe(meaning);
});

it('takes any run of its own vocabulary without throwing or stalling', () => {
  const words =
    "never use not , or and to in before run npm `a b` main with for ( ) ; commit edit the tests don't".split(' ');
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words), { maxLength: 90, size: 'max' }), (picked) => {
      const check = compile(picked.join(' '));
      expect(check && parseCheck(notationOf(check))).toEqual(check);
    }),
    { seed: 6, numRuns: 1500 },
  );
});

describe('a check written by hand', () => {
  it('protects separators with double quotes', () => {
    const check = { edit: ['*.js'], write: ['a, b; "c"', '"use strict"'], instead: 'this, or that' };
    expect(parseCheck(notationOf(check))).toEqual(check);
  });

  it.each([
    ['git commit', /Each part starts with/],
    ['rn: git commit', /"rn" is unknown.*run/],
    ['run: ', /`run` needs a value/],
    ['on: main', /needs `run`, `read` or `edit`/],
    ['run: x; changed: *.go', /`changed` needs `after`/],
    ['run: x; write: y', /`write` needs `edit`/],
    ['run: a && b', /without quotes or shell operators/],
    ['run: git push; after: @test', /@tests/],
    ['edit: *.{js,ts}', /without braces/],
    ['edit: ~/.ssh/', /relative to the project/],
    [`edit: ${'a'.repeat(201)}`, /200/],
  ])('names what is wrong with %s', (line, message) => {
    expect(() => parseCheck(line)).toThrow(message);
  });
});
