import { expect, it } from 'vitest';
import { briefedFrom, linesFrom } from '../../support/pitfalls.js';

const NO_WRITE = "fatal: Unable to create '.git/index.lock': Operation not permitted";
const NO_NETWORK = 'fatal: unable to access the remote: Could not resolve host: forge.test';

const escapes = (session, command, fails) =>
  session.runs(command, { fails }).uses('Bash', { command, dangerouslyDisableSandbox: true });

it('tells in one line only the commands that were kept from the same thing', () => {
  const lines = linesFrom([
    (s) => escapes(s, 'git stash', NO_WRITE),
    (s) => escapes(s, 'git fetch', NO_NETWORK),
    (s) => escapes(s, 'git commit', NO_WRITE),
  ]);
  expect(lines.toSorted()).toEqual([
    expect.stringMatching(/^`git commit` failed .*index\.lock.*, and so did `git stash`\.$/),
    expect.stringMatching(/^`git fetch` failed .*resolve host[^`]*$/),
  ]);
});

it('briefs a job that has worked inside only once the sandbox stops it again', () => {
  const works = (s) => s.runs('cargo build');
  const isStopped = (s) => escapes(s, 'cargo build', 'error: failed to write the cache: Operation not permitted');
  expect(briefedFrom([isStopped])).toHaveLength(1);
  expect(briefedFrom([works, isStopped])).toEqual([]);
  expect(briefedFrom([works, isStopped, isStopped])).toHaveLength(1);
});

it('is not blamed for an error that is no denial, when the retry also asked for something else', () => {
  const tale = (fails) => (s) =>
    s
      .runs('shopctl sync --to main', { fails })
      .uses('Bash', { command: 'shopctl sync --to eu', dangerouslyDisableSandbox: true });
  expect(linesFrom([tale('error: the socket: Operation not permitted')]).join()).toContain('sandbox');
  expect(linesFrom([tale('error: nothing is staged')])).toEqual([]);
});
