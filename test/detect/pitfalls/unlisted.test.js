import { describe, expect, it } from 'vitest';
import { diagnose } from '../../../src/detect/pitfalls/diagnose.ts';
import { draftsFrom, linesFrom, stumbles } from '../../support/pitfalls.js';

const gradle = (...lines) => ['FAILURE: Build failed with an exception.', '* What went wrong:', ...lines].join('\n');
const WHICH_PROJECT = 'MSBUILD : error MSB1011: Specify which project or solution file to use.';
const NO_HOST = 'django.db.utils.OperationalError: could not translate host name "db" to address';

describe('a cause that no table knows is learned from one session', () => {
  it.each([
    [
      '`gradlew assemble` failed with "SDK location not found"; it worked after `export ANDROID_HOME=/opt/sdk`.',
      './gradlew assemble',
      gradle("Could not determine the dependencies of task ':app:dex'.", '> SDK location not found. Define one.'),
      'export ANDROID_HOME=/opt/sdk && ./gradlew assemble',
    ],
    [
      '`gradlew jar` failed with "No main class"; `:api:jar` worked in place of `jar`.',
      './gradlew jar',
      gradle("Execution failed for task ':core:jar'.", '> No main class'),
      './gradlew :api:jar',
    ],
    [
      '`cargo build` failed with "Could not find \'protoc\'"; it worked with `PROTOC=/opt/protoc`.',
      'cargo build',
      'Compiling a\nerror: failed to run custom build command for `wire`\nCaused by:\n--- stderr\nCould not find `protoc`. Get it.',
      'PROTOC=/opt/protoc cargo build',
    ],
    [
      '`cargo fuzz` failed with "that option is only accepted on nightly"; `cargo +nightly fuzz build` worked.',
      'cargo fuzz build',
      'error: that option is only accepted on nightly',
      'cargo +nightly fuzz build',
    ],
    [
      '`mvn verify` failed with "Some files had format violations"; it worked after `mvn spotless:apply`.',
      'mvn verify',
      "[ERROR] Failed to execute goal a:b:check on project api: Some files had format violations:\n[ERROR] Run 'mvn spotless:apply'",
      'mvn spotless:apply',
      'mvn verify',
    ],
    [
      '`dotnet build` failed with `MSB1011`; it worked with `Shop.sln`.',
      'dotnet build',
      WHICH_PROJECT,
      'dotnet build Shop.sln',
    ],
    [
      '`npm install` failed with "Unsupported URL Type"; `pnpm install` worked.',
      'npm install',
      'npm error Unsupported URL Type',
      'pnpm install',
    ],
    [
      '`psql -U` failed with "password authentication failed for user \'admin\'"; it worked with `-U shop`.',
      'psql -U admin',
      'psql: error: connection to server at "localhost", port 5432 failed: FATAL:  password authentication failed for user "admin"',
      'psql -U shop -c "select 1"',
    ],
    [
      '`cmake --build` failed with "could not load cache"; it worked after `cmake -B out`.',
      'cmake --build out',
      'Error: could not load cache',
      'cmake -B out',
      'cmake --build out',
    ],
    [
      '`npm test` timed out; it worked with `-- --run`.',
      'npm test',
      'Command timed out after 2m 0s\nWaiting for file changes...',
      'npm test -- --run',
    ],
  ])('%s', (line, ...tale) => expect(linesFrom([stumbles(...tale)])).toEqual([line]));

  it('when the changed call first had to get through a compile error', () => {
    const tale = (s) =>
      s
        .runs('dotnet test', { fails: WHICH_PROJECT })
        .runs('dotnet test Shop.sln', { fails: 'Cart.cs(3,4): error CS0103: The name x is unknown' })
        .edits('Cart.cs')
        .runs('dotnet test Shop.sln');
    expect(linesFrom([tale])).toEqual(['`dotnet test` failed with `MSB1011`; it worked with `Shop.sln`.']);
  });
});

it('answers a compile error that a step once cured', () => {
  const output = "a.ts(3,1): error TS2339: Property 'invoice' does not exist on type 'Client'.";
  const [{ keys }] = draftsFrom([stumbles('npx tsc', output, 'npx prisma generate', 'npx tsc')]);
  const call = { tool: 'Bash', input: { command: 'pnpm check' }, result: { outcome: 'failed', exitCode: 2, output } };
  expect(diagnose(call, '/work/shop').map(({ key }) => key)).toEqual(keys);
});

it('joins the commands that meet one long diagnostic, and names the one that was mended', () => {
  const tales = [
    stumbles('python seed.py', NO_HOST, 'DB_HOST=localhost python seed.py'),
    stumbles('make seed', NO_HOST),
  ];
  expect(draftsFrom(tales)).toMatchObject([
    { text: expect.stringMatching(/^`python seed.py`/), findings: { length: 2 } },
  ]);
});

describe('short of proof', () => {
  const HELD = 'Error: the lease is held elsewhere';
  const retries = (s) => s.runs('fly deploy', { fails: HELD }).runs('fly deploy', { fails: HELD });

  it('a retry that did not help is told, ranks low and answers the failure', () => {
    const [unproven] = draftsFrom([retries]);
    const [proven] = draftsFrom([stumbles('fly deploy', HELD, 'fly deploy --now')]);
    expect(unproven.text).toBe('`fly deploy` failed with "the lease is held elsewhere"; a plain retry did not help.');
    expect(unproven.keys).toEqual(proven.keys);
    expect(unproven.rank).toBeLessThan(proven.rank);
    expect(unproven.confidence).toBeLessThan(0.5);
  });

  it('a constraint is told, unless an edit followed', () => {
    const refused = stumbles('shopctl export', 'error: exports are not allowed on this plan');
    expect(linesFrom([refused])).toEqual(['`shopctl export` failed with "exports are not allowed on this plan".']);
    expect(linesFrom([(s) => refused(s).edits('shop.toml')])).toEqual([]);
  });

  it('so is what a built-in tool lacks', () => {
    const tale = (s) => s.uses('LSP', { operation: 'hover' }, { fails: 'The language server is not installed' });
    expect(linesFrom([tale])).toEqual(['The LSP tool failed with "The language server is not installed".']);
  });
});

describe('nothing is learned from', () => {
  it.each(
    Object.entries({
      "another language's build": ['npm run build', 'error: could not write the bundle', 'cargo build'],
      'a numbered sibling': ['docker stop web', 'Error: cannot stop container: web', 'docker stop web2'],
      'fewer tests after a crash': ['dotnet test', 'error: the test host crashed', 'dotnet test --filter Cart'],
      'one file after a crash': ['pytest', 'error: a worker crashed', 'pytest tests/test_a.py'],
      'a hidden status': ['curl -f shop.test', 'curl: (22) returned error: 500', 'curl shop.test'],
      'a check that came between': ['shopctl sync', 'error: `npm test` is stale', 'npm test', 'shopctl sync'],
      "the code's own complaint": ['python a.py', 'File "a.py", line 3\nRuntimeError: a total must be positive'],
      'a probe for a remote': ['git remote get-url origin', "error: No such remote 'origin'"],
    }),
  )('%s', (_, tale) => expect(linesFrom([stumbles(...tale)])).toEqual([]));
});

it('does not teach the real thing as the cure for a rehearsal', () => {
  const tale = stumbles('shopctl wipe --dry-run', 'unknown flag: --dry-run', 'shopctl wipe');
  expect(linesFrom([tale])).toEqual(['`shopctl wipe` has no `--dry-run` option.']);
});
