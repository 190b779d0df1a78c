import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { repositoryIn } from '../support/git.js';
import { world } from '../support/world.js';

const grammar = vi.hoisted(() => ({ compile: undefined }));
vi.mock('../../src/guard/compile/index.ts', async (original) => {
  const real = await original();
  return { ...real, compile: (rule) => (grammar.compile ?? real.compile)(rule) };
});

it.each([
  ['another check', () => ({ run: ['git status'] })],
  ['no check', () => undefined],
])('enforces the approved check after an upgrade whose grammar gives %s', async (_, compile) => {
  grammar.compile = undefined;
  const here = world();
  const cwd = repositoryIn(here, 'shop');
  here.file(join(cwd, 'CLAUDE.md'), '- Force-pushing is banned');
  const [imported] = (await here.api('POST /v1/audit', { cwd })).checked;
  const added = await here.api('POST /v1/lessons', { cwd, text: 'Never amend' });
  for (const { id } of [imported, added]) await here.api('PATCH /v1/guards/:id', { id, mode: 'deny' });
  await here.api('PATCH /v1/lessons/:id', { id: added.id, text: 'Stop using `git commit --amend`' });

  await here.restart(() => {
    grammar.compile = compile;
    here.sql("UPDATE meta SET value = 'earlier' WHERE name = 'version'");
  });
  await here.sync();
  await here.api('POST /v1/refold', {});

  const decisions = [];
  for (const command of ['git push -f', 'git commit --amend', 'git status']) {
    const call = { hook_event_name: 'PreToolUse', cwd, tool_name: 'Bash', tool_input: { command } };
    decisions.push((await here.api('POST /v1/hook', call)).hookSpecificOutput?.permissionDecision);
  }
  expect(decisions).toEqual(['deny', 'deny', undefined]);
});
