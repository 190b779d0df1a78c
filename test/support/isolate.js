// Runs before every test file, so that no test can reach the developer's own home, client or keys.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

const home = mkdtempSync(join(tmpdir(), 'so-home-'));
for (const name of Object.keys(process.env)) {
  if (/^(ANTHROPIC_|CLAUDE|CODEX_|OPENAI_|SAIDONCE_(HOME|PORT)|XDG_|DBUS_)/.test(name)) delete process.env[name];
}
process.env.HOME = home;
// Days are printed by the reader's clock.
process.env.TZ = 'UTC';

afterAll(() => rmSync(home, { recursive: true, force: true }));
