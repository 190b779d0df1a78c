import { chmodSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { clientIn, skipping, WHY_NO_CLIENT } from '../support/client.js';
import { repositoryIn } from '../support/git.js';
import { sandbox } from '../support/sandbox.js';
import { story } from '../support/transcript.js';

async function audited() {
  const box = sandbox();
  const cwd = repositoryIn(box, 'shop');
  box.file(join(cwd, 'CLAUDE.md'), '- Use pnpm, not npm\n- Keep functions short\n');
  box.write(story({ folder: cwd }).says('Set it up').runs('npm i').runs('pnpm i'));
  const cli = (...args) => box.cli(args, { cwd });
  const { checked, unchecked } = JSON.parse((await cli('audit', '--json')).stdout);
  return { box, cwd, cli, id: String(checked[0].id), advice: String(unchecked[0].id) };
}

it('audits, shows the backtest before enforcing, and shows the scorecard', async () => {
  const { cli, id, advice } = await audited();
  expect((await cli('audit')).stdout).toMatch(/broken 1 time in 2 chances, last on 2026-03-01\n.*npm i\n/);

  const unconfirmed = await cli('enforce', id, '--mode', 'deny');
  expect(unconfirmed).toMatchObject({ code: 2, stdout: expect.stringMatching(/would have stopped 1 call/) });
  expect((await cli('show', id)).stdout).toMatch(/Mode +watch[^]*1 kept, 1 broken[^]*too little data/);

  expect((await cli('enforce', id, '--mode', 'deny', '--yes')).stdout).toMatch(/now denies[^]*daemon is down/);
  expect(JSON.parse((await cli('show', id, '--json')).stdout).guard.mode).toBe('deny');
  expect((await cli('show', advice)).stdout).toMatch(/advice/);
  expect(await cli('enforce', id, '--mode', 'block')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/not a mode/),
  });
});

it("tells a file's rules from the others in the list", async () => {
  const { cli } = await audited();
  expect((await cli('list')).stdout).toMatch(/Keep functions short\n +rule · shop · stated in CLAUDE\.md/);
});

it('says in words what a check forbids, and that a rule which allows a call on request only asks', async () => {
  const { cli, advice } = await audited();
  expect((await cli('audit')).stdout).toContain('forbids running `npm install`');
  const { stdout } = await cli('enforce', advice, '--check', 'run: git push; unless: asked', '--mode', 'deny', '--yes');
  expect(stdout).toContain('now asks you');
});

describe.skipIf(skipping(WHY_NO_CLIENT))('with the real client', () => {
  it('stops npm, lets the rest run, and tells the model why', async () => {
    const { box, cwd, cli, id } = await audited();
    await cli('enforce', id, '--mode', 'deny', '--yes');
    await box.serve();
    expect(await cli('install', '--no-service')).toMatchObject({ code: 0 });

    const client = await clientIn(box, { folder: cwd });
    const log = join(box.root, 'ran');
    for (const name of ['npm', 'pnpm'])
      chmodSync(box.file(join(box.root, 'bin', name), `#!/bin/sh\necho ${name} "$@" >> '${log}'\n`), 0o755);
    client.env.PATH = `${join(box.root, 'bin')}:/usr/bin:/bin`;
    mkdirSync(join(cwd, 'web'));
    const commands = ['cd web && npm i', 'echo "npm i"', 'pnpm i'];
    client.model.push(...commands.map((command) => ({ tool: 'Bash', input: { command } })), { text: 'Done.' });

    const { requests } = await client.print('Install the dependencies');
    const results = requests
      .at(-1)
      .body.messages.flatMap(({ content }) => content)
      .filter(({ type }) => type === 'tool_result');
    expect(results.map((result) => Boolean(result.is_error))).toEqual([true, false, false]);
    expect(JSON.stringify(results[0].content)).toMatch(/Use pnpm, not npm.*Use `pnpm` instead/);
    expect(JSON.stringify(results[1].content)).toContain('npm i');
    expect(existsSync(log) && readFileSync(log, 'utf8')).toBe('pnpm i\n');

    await cli('learn');
    const { scorecard } = JSON.parse((await cli('show', id, '--json')).stdout).guard;
    expect(scorecard.after).toEqual({ chances: 2, kept: 1, broken: 0, blocked: 1, overridden: 0 });
  });
});
