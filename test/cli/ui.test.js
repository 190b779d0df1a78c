import { chmodSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { sandbox } from '../support/sandbox.js';

const LINK = /http:\/\/127\.0\.0\.1:\d+\/#code=[\w-]{43}/;

/** A desktop whose only browser is this script. */
async function desktop(script) {
  const box = sandbox();
  for (const name of ['xdg-open', 'open']) {
    if (script) chmodSync(box.file(join(box.root, 'bin', name), `#!/bin/sh\n${script}\n`), 0o755);
  }
  await box.serve();
  return {
    ...box,
    ui: (...flags) => box.cli(['ui', ...flags], { env: { DISPLAY: ':9', PATH: join(box.root, 'bin') } }),
  };
}

it('says how to start the daemon when none runs', async () => {
  expect(await sandbox().cli(['ui'])).toMatchObject({ code: 1, stderr: expect.stringContaining('`saidonce start`') });
});

it('hands the browser a private file, and never the code', async () => {
  const { root, ui } = await desktop('printf %s "$*" > "$HOME/arguments"');
  expect((await ui()).stdout).toMatch(/^Opened in your browser/);
  const file = fileURLToPath(readFileSync(join(root, 'arguments'), 'utf8'));
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readFileSync(file, 'utf8')).toMatch(LINK);
});

it.each([
  ['the opener fails', 'exit 3', []],
  ['there is no opener', undefined, []],
  ['asked to', 'exit 0', ['--print']],
])('prints only the link when %s', async (_, script, flags) => {
  const { ui } = await desktop(script);
  expect(await ui(...flags)).toMatchObject({ code: 0, stdout: expect.stringMatching(`^${LINK.source}\n$`) });
});
