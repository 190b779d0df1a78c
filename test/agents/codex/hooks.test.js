import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { hooks } from '../../../src/agents/codex/hooks.ts';
import { NOTE_PREFIX } from '../../../src/core/note.ts';
import { glanceFor } from '../../../src/daemon/hooks/glance.ts';
import { checkoutIn } from '../../files/shop.js';
import { rollout } from '../../support/rollout.js';
import { world } from '../../support/world.js';

const patchOf = (...lines) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');

async function guarded(check, mode = 'deny') {
  const here = world();
  const cwd = checkoutIn(here);
  const { id } = await here.api('POST /v1/lessons', { text: 'Mind the rule', cwd });
  await here.api('PATCH /v1/guards/:id', { id, mode, check });
  const hook = (name, more) =>
    here.api('POST /v1/hook/codex', { hook_event_name: name, session_id: 'live', cwd, transcript_path: null, ...more });
  const before = async (tool_name, command, more) =>
    (await hook('PreToolUse', { tool_name, tool_input: { command }, ...more })).hookSpecificOutput?.permissionDecision;
  return {
    here,
    cwd,
    hook,
    runs: (command, more) => before('Bash', command, more),
    patches: (...lines) => before('apply_patch', patchOf(...lines)),
    says: (prompt, more) => hook('UserPromptSubmit', { prompt, ...more }),
    /** Ends the turn, and gives the reply that the user is asked for. */
    asks: async () => /allow \d+/.exec((await hook('Stop')).systemMessage)?.[0],
  };
}

describe('a patch', () => {
  it.each([
    ['edits one among others', ['*** Add File: a.ts', '+a', '*** Update File: dist/b.js', '@@', '-b', '+c'], 'deny'],
    ['deletes one', ['*** Delete File: dist/b.js'], 'deny'],
    ['moves one away', ['*** Update File: dist/b.js', '*** Move to: b.js'], 'deny'],
    ['moves one in', ['*** Update File: b.js', '*** Move to: dist/b.js'], 'deny'],
    ['only names one', ['*** Add File: a.md', '+*** Update File: dist/b.js'], undefined],
    ['is too large to tell', Array.from({ length: 201 }, (_, at) => `*** Delete File: ${at}.js`), 'deny'],
  ])('that %s, where files are protected', async (_, lines, decision) => {
    expect(await (await guarded('edit: dist/')).patches(...lines)).toBe(decision);
  });

  it('breaks a ban on a text only by adding it to a file that the ban names', async () => {
    const { here, cwd, patches } = await guarded('edit: *.ts; write: @ts-ignore');
    here.file(join(cwd, 'old.ts'), '// @ts-ignore\n');
    expect(await patches('*** Add File: a.md', '+@ts-ignore', '*** Add File: a.ts', '+a')).toBeUndefined();
    expect(await patches('*** Update File: a.ts', '@@', ' // @ts-ignore', '+a')).toBeUndefined();
    expect(await patches('*** Add File: old.ts', '+// @ts-ignore', '+a')).toBeUndefined();
    expect(await patches('*** Update File: a.ts', '@@', '+// @ts-ignore')).toBe('deny');
  });

  it('calls for a step if any of its files does', async () => {
    const { patches, runs } = await guarded('run: git commit; after: gofmt; changed: *.go');
    await patches('*** Add File: a.go', '+a', '*** Add File: b.ts', '+b');
    expect(await runs('git commit')).toBe('deny');
  });
});

describe('a guard that asks', () => {
  it('denies, until the user allows that call, once', async () => {
    const { runs, says, asks } = await guarded('run: git push', 'ask');
    expect(await runs('git push')).toBe('deny');
    const reply = await asks();
    expect(await asks()).toBeUndefined();
    await says(`Yes, ${reply}`);
    expect([await runs('git push -f'), await runs('git push'), await runs('git push')]).toEqual([
      'deny',
      undefined,
      'deny',
    ]);
  });

  it.each([
    ['a plain yes, which may answer anything', ({ says }) => says('yes')],
    ['another code', ({ says }) => says('allow 0000')],
    [
      'a list of guesses that holds the code',
      ({ says }, reply) => says(reply + Array.from({ length: 50 }, (_, at) => ` ${1000 + at}`).join('')),
    ],
    [
      'the code in what a command printed',
      ({ hook }, reply) =>
        hook('PostToolUse', { tool_name: 'Bash', tool_input: { command: `echo ${reply}` }, tool_response: reply }),
    ],
    ['a refusal that names the code', ({ says }, reply) => says(`Do not ${reply}`)],
    ["a subagent's prompt", ({ says }, reply) => says(reply, { agent_id: 'kid' })],
    ["another session's prompt", ({ says }, reply) => says(reply, { session_id: 'other' })],
    ['leave from an earlier turn', ({ says, asks }, reply) => says(reply).then(asks)],
  ])('is not passed by %s', async (_, answer) => {
    const session = await guarded('run: git push', 'ask');
    await session.runs('git push');
    await answer(session, await session.asks());
    expect(await session.runs('git push')).toBe('deny');
  });

  it('is what a denial becomes the third time, also for a subagent', async () => {
    const { runs, says, asks } = await guarded('run: git push');
    const push = () => runs('git push', { agent_id: 'kid' });
    expect([await push(), await push(), await asks()]).toEqual(['deny', 'deny', undefined]);
    expect(await push()).toBe('deny');
    await says(await asks());
    expect(await push()).toBeUndefined();
  });
});

it('is told the rule that stops it, when that stands only in a file that it does not load', async () => {
  const here = world();
  const cwd = checkoutIn(here);
  here.file(join(cwd, 'CLAUDE.md'), '- Never run `git stash`.\n');
  const [{ id }] = (await here.api('POST /v1/audit', { cwd })).checked;
  await here.api('PATCH /v1/guards/:id', { id, mode: 'deny' });
  const call = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'git stash' } };
  expect(
    (await here.api('POST /v1/hook/codex', { ...call, session_id: 'live', cwd })).hookSpecificOutput,
  ).toMatchObject({
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining('rule "Never run `git stash`."'),
  });
});

it('says nothing to an agent that is turned off', async () => {
  const { here, cwd, hook, runs } = await guarded('run: git push');
  here.configure({ agents: { codex: { enabled: false } } });
  expect([await hook('SessionStart'), await runs('git push')]).toEqual([{}, undefined]);
  expect(await here.hook('SessionStart', { cwd })).toContain('Mind the rule');
});

it.each([
  ['cli', true],
  ['exec', false],
])('asks a session whose source is %s for notes: %s', async (source, isAsked) => {
  const { here, cwd, hook } = await guarded('run: git push');
  const session = rollout({ folder: cwd, meta: { source } });
  const transcript_path = here.file(join(here.root, '.codex', session.path), session.text());
  const { hookSpecificOutput } = await hook('SessionStart', { transcript_path });
  expect(hookSpecificOutput.additionalContext.includes(NOTE_PREFIX)).toBe(isAsked);
});

describe("a command's exit code", () => {
  const session = rollout()
    .says('Go')
    .ends('make', { call_id: 'exec-1', fails: 'no', exit: 2 })
    .ends('echo', { call_id: 'exec-12', prints: '"id":"exec-1","exit_code":0' });

  function asPipe(path) {
    rmSync(path);
    execFileSync('mkfifo', [path]);
    return path;
  }

  function resultWith(save) {
    const here = world();
    const payload = { hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_use_id: 'exec-1', tool_response: 'no' };
    const transcript_path = save((folder, text = session.text()) =>
      here.file(join(here.root, folder, session.path), text),
    );
    return hooks.requestOf({ ...payload, transcript_path }, {}, glanceFor(here.engine, 'codex')).call.result;
  }

  it('is read from the end of its rollout', () => {
    const long = `${'x'.repeat(1e6)}\n${session.text()}{"half a rec`;
    expect(resultWith((save) => save('.codex', long))).toEqual({ outcome: 'failed', exitCode: 2, output: 'no' });
  });

  it.each([
    ['without a rollout', () => null],
    ['from a file outside the profiles', (save) => save('elsewhere')],
    ['from a pipe', (save) => asPipe(save('.codex'))],
  ])('is not read %s', (_, save) => {
    expect(resultWith(save)).toEqual({ outcome: 'ok', output: 'no' });
  });
});
