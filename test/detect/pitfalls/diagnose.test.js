import { describe, expect, it } from 'vitest';
import { classify, diagnose } from '../../../src/detect/pitfalls/causes/index.ts';
import { trialsIn } from '../../../src/detect/pitfalls/index.ts';
import { hasFailed } from '../../../src/detect/work/failed.ts';
import { answersFrom, draftsFrom, stumbles } from '../../support/pitfalls.js';
import { shellCall, story } from '../../support/transcript.js';

const ROOT = '/work/shop';
const ran = (command, output, outcome = 'failed') =>
  shellCall(command, {
    cwd: ROOT,
    result: { outcome, exitCode: outcome === 'failed' ? 1 : undefined, output },
  });
const keysOf = (call) => diagnose(call, ROOT).map(({ key }) => key);

describe('hasFailed sees through a pipe', () => {
  it.each([
    [true, 'pytest | tail -3', '=== 2 failed, 40 passed in 1.2s ==='],
    [true, 'cargo build 2>&1 | head', 'error[E0425]: cannot find value `total`'],
    [true, 'mvn test | tail', '[INFO] BUILD FAILURE'],
    [true, 'dotnet build | grep error', 'Cart.cs(4,2): error CS0103: The name does not exist'],
    [true, 'bundle exec rspec | tail', '12 examples, 1 failure'],
    [true, 'cat -A a.txt | head', 'cat: illegal option -- A'],
    [true, 'jq . a.json | head', 'bash: line 1: jq: command not found'],
    [false, 'pytest | tail', 'ValueError: logged on purpose\n=== 42 passed in 1.2s ==='],
    [false, 'cargo test | tail', 'test result: ok. 9 passed; 0 failed; 0 ignored'],
    [false, 'cat build.log | tail', 'FAILED tests/test_cart.py::test_adds\nbash: jq: command not found'],
    [false, 'git show HEAD | head', 'commit 1a2b\nfatal: this is in the message'],
    [false, 'gh run view 4 --log | tail', 'error: could not compile `shop`'],
  ])('%s: %s', (failed, command, output) => expect(hasFailed(ran(command, output, 'ok'))).toBe(failed));

  it.each(['rejected', 'blocked', 'cancelled'])('a %s call did not fail', (outcome) => {
    expect(hasFailed(ran('git push', '', outcome))).toBe(false);
  });
});

it.each([
  ['test_failure', 'go test ./...', '--- FAIL: TestCart (0.00s)'],
  ['type_error', 'npx tsc', "a.ts(1,1): error TS2304: Cannot find name 'x'."],
  ['syntax_error', 'python a.py', 'SyntaxError: invalid syntax'],
  ['import_error', 'python a.py', "ModuleNotFoundError: No module named 'rich'"],
  ['network_error', 'git fetch', 'fatal: Could not resolve host: example.test'],
  ['timeout_error', 'make', 'Command timed out after 30s'],
  ['permission_denied', 'touch /etc/x', 'touch: /etc/x: Permission denied'],
  ['file_not_found', 'cat a.txt', 'cat: a.txt: No such file or directory'],
  ['wrong_directory', 'git status', 'fatal: not a git repository (or any of the parent directories): .git'],
  [undefined, 'false', ''],
])('classify gives %s for %s', (failureClass, command, output) =>
  expect(classify(ran(command, output))).toBe(failureClass),
);

describe('diagnose', () => {
  it('gives one key to one cause, however it is worded', () => {
    const [inBash] = keysOf(ran('rg total', 'bash: line 1: rg: command not found'));
    expect(keysOf(ran('ls | rg -i tax', '(eval):1: command not found: rg', 'ok'))).toEqual([inBash]);
    expect(inBash).toContain('rg');
  });

  it('finds the lesson about a folder from a file in it', () => {
    const lists = stumbles('ls src/views', 'ls: src/views: No such file or directory', 'ls app/views');
    const reads = stumbles('cat src/views/cart.erb', 'cat: src/views/cart.erb: No such file or directory');
    expect(answersFrom([lists], reads)).toEqual([expect.stringContaining('`app/views`')]);
  });

  it('is empty for a red test', () => expect(keysOf(ran('go test ./...', '--- FAIL: TestCart (0.00s)'))).toEqual([]));
});

describe('a later call is held against a claim', () => {
  const [{ claim }] = draftsFrom([stumbles('gh run list --short', 'unknown flag: --short', 'gh run list --brief')]);
  const worked = (signature, ...call) =>
    trialsIn(
      story()
        .runs(...call)
        .session(),
    )[signature]?.worked;

  it('when its remedy works', () => expect(worked(claim.remedy.trial, 'gh run list -L 3 --brief')).toBe(true));

  it('when its remedy fails', () =>
    expect(worked(claim.remedy.trial, 'gh run list --brief', { fails: 'unknown flag: --brief' })).toBe(false));

  it('when its failing form works', () => expect(worked(claim.disproof, 'gh run list --short')).toBe(true));

  it('not when it failed for another cause', () =>
    expect(worked(claim.remedy.trial, 'gh run list --brief', { fails: 'HTTP 502' })).toBeUndefined());

  it.each(['gh run list --short 2>/dev/null | head', 'gh run list --short 2>/dev/null || true'])(
    'not when its failure would not have shown: %s',
    (command) => expect(worked(claim.disproof, command)).toBeUndefined(),
  );
});
