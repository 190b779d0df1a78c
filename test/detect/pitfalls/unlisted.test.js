import { describe, expect, it } from 'vitest';
import { answersFrom, draftsFrom, linesFrom, stumbles } from '../../support/pitfalls.js';

const gradle = (...lines) => ['FAILURE: Build failed with an exception.', '* What went wrong:', ...lines].join('\n');
const WHICH_PROJECT = 'MSBUILD : error MSB1011: Specify which project or solution file to use.';
const NO_HOST = 'django.db.utils.OperationalError: could not translate host name "db" to address';

describe('a cause that no table knows is learned from one session', () => {
  it.each([
    [
      '"SDK location not found"; it worked with `ANDROID_HOME=/opt/sdk`',
      './gradlew assemble',
      gradle("Could not determine the dependencies of task ':app:dex'.", '> SDK location not found. Define one.'),
      'export ANDROID_HOME=/opt/sdk && ./gradlew assemble',
    ],
    [
      '"Could not find \'protoc\'"; it worked with `PROTOC=/opt/protoc`',
      'cargo build',
      'Compiling a\nerror: failed to run custom build command for `wire`\nCaused by:\n--- stderr\nCould not find `protoc`. Get it.',
      'PROTOC=/opt/protoc cargo build',
    ],
    ['it worked with `Shop.sln`', 'dotnet build', WHICH_PROJECT, 'dotnet build Shop.sln'],
    ['"Unsupported URL Type"; `pnpm install` worked', 'npm install', 'npm error Unsupported URL Type', 'pnpm install'],
    [
      'it worked with `-- --run`',
      'npm test',
      'Command timed out after 2m 0s\nWaiting for file changes...',
      'npm test -- --run',
    ],
  ])('%s', (says, ...tale) => expect(linesFrom([stumbles(...tale)])).toEqual([expect.stringContaining(says)]));
});

it('answers the same diagnostic from another command of its program', () => {
  const cured = stumbles('python seed.py', NO_HOST, 'DB_HOST=localhost python seed.py');
  expect(answersFrom([cured], stumbles('python3 report.py', NO_HOST.replace('"db"', '"pg"')))).toEqual([
    expect.stringContaining('`DB_HOST=localhost`'),
  ]);
});

describe('an error with no cause and no remedy', () => {
  const HELD = 'Error: the lease is held elsewhere';
  const fails = stumbles('fly deploy', HELD);

  it('is not told after one session, however often it was tried', () =>
    expect(linesFrom([(s) => fails(fails(s))])).toEqual([]));

  it('is told once a second session meets it, and ranks below one with a remedy', () => {
    const [unmended] = draftsFrom([fails, fails]);
    const [mended] = draftsFrom([fails, stumbles('fly deploy', HELD, 'fly deploy --now')]);
    expect(unmended.text).toMatch(/"the lease is held elsewhere".*it has not worked since/);
    expect(unmended.rank).toBeLessThan(mended.rank);
  });

  it('is not told once its job has worked', () =>
    expect(linesFrom([fails, fails, (s) => s.runs('fly deploy')])).toEqual([]));

  it('is told of a tool that fails in a second session, but not in answer to its error', () => {
    const hovers = (s) => s.uses('LSP', { operation: 'hover' }, { fails: 'The language server is not installed' });
    expect(linesFrom([hovers])).toEqual([]);
    expect(draftsFrom([hovers, hovers])).toMatchObject([{ text: expect.stringContaining('not installed'), keys: [] }]);
  });
});

describe('nothing is learned from', () => {
  it.each(
    Object.entries({
      "another language's build": ['npm run build', 'error: could not write the bundle', 'cargo build'],
      'a numbered sibling': ['docker stop web', 'Error: cannot stop container: web', 'docker stop web2'],
      'fewer tests after a crash': ['dotnet test', 'error: the test host crashed', 'dotnet test --filter Cart'],
      'one file after a crash': ['pytest', 'error: a worker crashed', 'pytest tests/test_a.py'],
      'a check that came between': ['shopctl sync', 'error: `npm test` is stale', 'npm test', 'shopctl sync'],
      "the code's own complaint": ['python a.py', 'File "a.py", line 3\nRuntimeError: a total must be positive'],
      'a probe for a remote': ['git remote get-url origin', "error: No such remote 'origin'"],
    }),
  )('%s', (_, tale) => expect(linesFrom([stumbles(...tale)])).toEqual([]));
});

it('does not teach the real thing as the cure for a rehearsal', () => {
  const tale = stumbles('shopctl wipe --dry-run', 'unknown flag: --dry-run', 'shopctl wipe');
  expect(linesFrom([tale, tale])).toEqual(['`shopctl wipe` has no `--dry-run` option.']);
});
