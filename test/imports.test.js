// The check of imports, run on small trees that each break one of its rules.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { sandbox } from './support/sandbox.js';

const CHECK = fileURLToPath(new URL('../.ci/check-imports.js', import.meta.url));

function check(files) {
  const box = sandbox();
  for (const [name, source] of Object.entries(files)) box.file(join(box.root, 'src', name), source);
  return spawnSync(process.execPath, [CHECK], { cwd: box.root, encoding: 'utf8' });
}

it.each([
  ['an import from a room above', { 'core/a.ts': "import { b } from '../store/b.ts';" }, 'from a room above core/'],
  ['the clock in a pure room', { 'memory/a.ts': 'export const a = Date.now();' }, 'but memory/ is pure'],
  [
    'a cycle of files, closed by types alone',
    {
      'memory/a.ts': "import { b } from './b.ts';",
      'memory/b.ts': "export { c } from './c.ts';",
      'memory/c.ts': "import type {\n  A,\n} from './a.ts';",
    },
    'Files import each other: memory/a.ts → memory/b.ts → memory/c.ts → memory/a.ts',
  ],
  [
    'a cycle of features whose files form none',
    {
      'daemon/engine.ts': "import { a } from './reflection/a.ts';",
      'daemon/reflection/a.ts': '',
      'daemon/reflection/b.ts': "import type { Engine } from '../engine.ts';",
    },
    'Features import each other: daemon/engine.ts → daemon/reflection → daemon/engine.ts',
  ],
  [
    "the worker's code on the main thread",
    { 'daemon/files/a.ts': "import {\n  b,\n} from './worker/b.ts';", 'daemon/files/worker/b.ts': '' },
    'loads daemon/files/worker/b.ts',
  ],
])('refuses %s', (_, files, fault) => {
  expect(check(files)).toMatchObject({ status: 1, stdout: expect.stringContaining(fault) });
});

it.each([
  ['module', "import { tools } from '../agents/claude/tools.ts';"],
  ['tool', "const SHELLS = ['Bash'];"],
  ['tool', "const isRead = call.tool === 'Read';"],
  ['tool', "const advice = 'use the Edit tool';"],
  ['tool', 'const SERVER = /^mcp__/;'],
  ['parameter', 'const isLate = input.options.run_in_background;'],
  ['hook', "const STOPS = `WHERE hook = 'PreToolUse'`;"],
  ['hook', "const isOver = hook === 'Stop';"],
  ['field', 'const { tool_name } = payload;'],
  ['file', "const rules = join(root, '.claude', 'rules');"],
  ['file', 'const OWN = /CLAUDE\\.md$/;'],
  ['variable', 'const folder = env.CLAUDE_CONFIG_DIR;'],
])("refuses an agent's %s outside agents/: %s", (kind, source) => {
  const { status, stdout } = check({ 'detect/a.ts': source, 'agents/claude/a.ts': source.replace('../', '../../') });
  expect([status, stdout]).toEqual([1, expect.stringMatching(`^src/detect/a.ts names an agent's ${kind} .*\n$`)]);
});

it('exempts a file from only the kinds of name that it needs, and lets a comment name anything', () => {
  const files = { 'store/migrations/a.ts': "const old = 'PreToolUse';", 'detect/a.ts': '/** As in CLAUDE.md. */' };
  expect(check(files).status).toBe(0);
  expect(check({ 'store/migrations/a.ts': "const old = 'Bash';" }).status).toBe(1);
});

it("lets two files share a third, and the main thread know the worker's types and tasks", () => {
  const files = {
    'daemon/files/a.ts': "import { tasks } from './tasks.ts';\nimport type { B } from './worker/b.ts';",
    'daemon/files/tasks.ts': "export const tasks = { b: () => import('./worker/b.ts') };",
    'daemon/files/worker/b.ts': "import { c } from '../../sessions/worker/c.ts';",
    'daemon/sessions/worker/c.ts': '',
  };
  expect(check(files).status).toBe(0);
});
