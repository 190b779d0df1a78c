// What a person reads in a terminal.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { fit, wrap } from '../../src/cli/terminal.ts';
import { sandbox } from '../support/sandbox.js';
import { scriptArguments, source } from '../support/script.js';
import { wrongFlag } from '../support/stories.js';

it('wraps Chinese by the columns that it takes, between any two characters', () => {
  const { isTTY, columns } = process.stdout;
  onTestFinished(() => void Object.assign(process.stdout, { isTTY, columns }));
  Object.assign(process.stdout, { isTTY: true, columns: 14 });
  expect(wrap('> ', 'run 提交之前一定要先跑測試 and lint')).toBe('> run 提交之\n  前一定要先\n  跑測試 and\n  lint');
});

it("cuts a line to the terminal's width", () => {
  const { isTTY, columns } = process.stdout;
  onTestFinished(() => void Object.assign(process.stdout, { isTTY, columns }));
  Object.assign(process.stdout, { isTTY: true, columns: 24 });
  expect([fit('> ', 'Short'), fit('> ', '提交之前一定要先跑測試 and lint')]).toEqual([
    '> Short',
    '> 提交之前一定要先跑測…',
  ]);
});

it('leaves the terminal to a pager when its output is piped', async () => {
  async function drawnWith(terminals) {
    const box = sandbox();
    box.write(wrongFlag());
    const setup = terminals.map((stream) => `process.${stream}.isTTY=true`).join(';');
    return (await box.cli(['learn'], { env: { NODE_OPTIONS: `--import=data:text/javascript,${setup}` } })).stderr;
  }
  expect(await drawnWith(['stderr'])).toBe('');
  expect(await drawnWith(['stdout', 'stderr'])).not.toBe('');
});

it('says that an empty answer may come from unread history', async () => {
  const box = sandbox();
  box.write(wrongFlag());
  expect((await box.cli(['query', 'csv'])).stdout).toContain('Your history has not been read yet.');
  await box.cli(['learn']);
  expect((await box.cli(['list', '--kind', 'rule'])).stdout).toContain('your history was last read');
});

it("shows a pitfall's repeats beside its record, and no remedy that the user wrote over", async () => {
  const box = sandbox();
  box.write(wrongFlag(), wrongFlag({ day: 2 }), wrongFlag({ day: 3 }));
  await box.cli(['learn']);
  const shown = async () => (await box.cli(['show', '1'])).stdout;
  expect(await shown()).toMatch(/Still true +in 2 of 2 later sessions.*\nRepeated +in 2 later sessions[^]*Remedy/);

  await box.cli(['edit', '1', '--text', 'Reports take --json only.']);
  expect(await shown()).not.toContain('--table');
  await box.cli(['undo', '1']);
  expect(await shown()).toMatch(/Remedy .*--table/);
});

it('does not pass for a success when Ctrl-C stops the progress bar', async () => {
  const endlessSync = `
    import { withProgress } from ${source('cli/api.ts')};
    process.stdout.isTTY = process.stderr.isTTY = true;
    const progress = { bytesRead: 0, bytesLeft: 1, sessionsLeft: 0 };
    await withProgress(async (route) => (route.startsWith('GET') ? progress : new Promise(() => {})))('POST /v1/sync', {});`;
  const child = spawn(process.execPath, scriptArguments(endlessSync), { env: {} });
  onTestFinished(() => void child.kill('SIGKILL'));
  child.stdin.write('\u0003');
  expect(await once(child, 'exit')).toEqual([130, null]);
});
