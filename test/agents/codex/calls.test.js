import { describe, expect, it } from 'vitest';
import { codex } from '../../../src/agents/codex/index.ts';
import { commandOutput, rollout, threadOf } from '../../support/rollout.js';

const callsOf = (story) => story.session().steps.filter(({ kind }) => kind === 'call');
const endingsOf = (story) => callsOf(story).map(({ input, result }) => [input.command ?? input.path, result?.outcome]);
const run = (cmd, more = '') =>
  `const r = await tools.exec_command({cmd: ${JSON.stringify(cmd)}${more}});\ntext(r.output);`;
const KEY = `gh${'p'}_${'aB3dE5gH7jK9mN2pQ4sT6vW8yZ'.repeat(2).slice(0, 36)}`;

describe.each(['paginated', 'legacy'])('in a %s file', (format) => {
  const begun = (options) => rollout({ format, ...options }).says('Mend the cart');

  it.each([
    ['exec_command', { cmd: 'make cart' }, commandOutput('no rule', { exit: 2 })],
    ['exec_command', { cmd: 'make cart' }, `Command: zsh -lc 'make\ncart'\n${commandOutput('no rule', { exit: 2 })}`],
    [
      'exec_command',
      { cmd: 'make cart' },
      'exec_command failed for `make cart`: SandboxDenied { message: "no rule\\n", output: Output { exit_code: 2 } }',
    ],
    [
      'exec_command',
      { cmd: 'make cart' },
      `exec_command failed for \`make cart\`: CreateProcess { message: ${JSON.stringify(
        'Codex(Sandbox(Denied { output: Output { exit_code: 2, stdout: Stream { text: "" }, aggregated_output: Stream { text: "no rule\\n" } } }))',
      )} }`,
    ],
    [
      'shell_command',
      { command: 'make cart' },
      'Exit code: 2\nWall time: 0 seconds\nTotal output lines: 1\nOutput:\nno rule',
    ],
    ['shell', { command: ['bash', '-lc', 'make cart'] }, '{"output":"no rule","metadata":{"exit_code":2}}'],
    ['shell', { command: ['make', 'cart'] }, '{"output":"no rule","metadata":{"exit_code":2}}'],
  ])('%s is a command that ran in its workdir', (tool, input, output) => {
    expect(callsOf(begun().uses(tool, { ...input, workdir: 'web' }, output))).toMatchObject([
      {
        tool: 'Bash',
        action: 'run',
        cwd: '/work/shop/web',
        input: { command: 'make cart' },
        result: { outcome: 'failed', exitCode: 2, output: 'no rule' },
      },
    ]);
  });

  it('a command on Windows is one of PowerShell', () => {
    const story = begun({ folder: 'C:\\shop' }).uses('shell_command', { command: 'dir' }, commandOutput(''));
    expect(callsOf(story)).toMatchObject([{ shell: 'powershell' }]);
  });

  it('a polled command is one call, with all its output, and no result until it ends', () => {
    const story = begun()
      .uses('exec_command', { cmd: 'npm test' }, commandOutput('cart.js: no VAT', { process: 7 }))
      .uses('write_stdin', { session_id: 7, chars: '' }, commandOutput('1 failed', { process: 7 }));
    expect(endingsOf(story)).toEqual([['npm test', undefined]]);
    story.uses('write_stdin', { session_id: 7, chars: '' }, commandOutput('', { exit: 1 }));
    expect(callsOf(story)).toMatchObject([{ result: { exitCode: 1, output: 'cart.js: no VAT\n1 failed' } }]);
    story.ends('npm test', { call_id: callsOf(story)[0].callId, fails: 'all of it' });
    expect(callsOf(story)).toMatchObject([{ result: { exitCode: 1, output: 'all of it' } }]);
  });

  it('a server that the agent stops has not failed', () => {
    const story = begun()
      .uses('exec_command', { cmd: 'npm start' }, commandOutput('', { process: 7 }))
      .uses('write_stdin', { session_id: 7, chars: '\x03' }, commandOutput('^C', { exit: 1 }));
    expect(endingsOf(story)).toEqual([['npm start', 'cancelled']]);
  });

  it.each([
    ['aborted by user after 2.3s', 'cancelled'],
    ['exec command rejected by user', 'rejected'],
    ['exec_command failed for `rm x`: CreateProcess { message: "Rejected(\\"rejected by user\\")" }', 'rejected'],
    ['exec_command failed: CreateProcess { message: "Rejected(\\"approval request failed\\")" }', 'blocked'],
    [`exec_command failed for \`${'rm x\n'.repeat(90)}\`: CreateProcess { message: "Rejected(no)" }`, 'blocked'],
    ['This action was rejected due to unacceptable risk.', 'blocked'],
    ['Command blocked by PreToolUse hook: Never do that [#4]', 'blocked'],
  ])('refusal %# has its outcome, and its words are not kept', (output, outcome) => {
    const [{ result }] = callsOf(begun().uses('exec_command', { cmd: 'rm x' }, output));
    expect(result).toMatchObject({ outcome, output: '' });
  });

  it('a declined command is told from an interrupted one', () => {
    const story = begun();
    story.uses('exec_command', { cmd: 'rm x' }, 'aborted by user after 2.3s', {
      between: (call_id) => story.ends('rm x', { call_id, status: 'declined', exit_code: undefined }),
    });
    expect(endingsOf(story)).toEqual([['rm x', 'rejected']]);
  });

  it("what the person runs is not the agent's call", () => {
    expect(callsOf(begun().ends('ls', { source: 'user_shell' }))).toEqual([]);
  });

  const PATCH = `*** Update File: cart.js\n*** Move to: basket.js\n@@ total\n keep\n-net\n+gross\n@@\n-a\n+b\n*** Add File: vat.js\n+rate\n*** Delete File: old.js`;

  it('a patch is one edit for each file', () => {
    expect(callsOf(begun().patches(PATCH))).toMatchObject([
      { action: 'edit', input: { path: 'basket.js', before: 'net\na', after: 'gross\nb' }, result: { outcome: 'ok' } },
      { isWholeFile: true, input: { path: 'vat.js', after: 'rate' }, result: { outcome: 'ok' } },
      { input: { path: 'old.js' }, result: { outcome: 'ok' } },
    ]);
  });

  it('a patch fails once, on the file that it names', () => {
    const fails = 'apply_patch verification failed: Failed to read file to delete /work/shop/old.js: No such file';
    expect(endingsOf(begun().patches(PATCH, { fails }))).toEqual([
      ['basket.js', 'cancelled'],
      ['vat.js', 'cancelled'],
      ['old.js', 'failed'],
    ]);
  });

  it('a patch that is given to the shell is an edit', () => {
    const story = begun().uses(
      'exec_command',
      { cmd: "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: vat.js\n+rate\n*** End Patch\nEOF" },
      'Wall time: 0 seconds\nOutput:\nExit code: 0\nWall time: 0 seconds\nOutput:\nSuccess.',
    );
    expect(endingsOf(story)).toEqual([['vat.js', 'ok']]);
  });

  it("a server's tool has one name, from the model or from a script", () => {
    const story = begun();
    const failure = (call_id) =>
      story.event('mcp_tool_call_end', {
        call_id,
        invocation: { server: 'shop-db', tool: 'query', arguments: { table: 'cart' } },
        result: { Ok: { content: [{ type: 'text', text: 'no such table' }], isError: true } },
      });
    story.uses('query', { table: 'cart' }, 'no such table', { namespace: 'mcp__shop_db__', between: failure });
    failure('exec-1');
    const call = { tool: 'mcp__shop_db__query', result: { outcome: 'failed', output: 'no such table' } };
    expect(callsOf(story)).toMatchObject([call, call]);
  });

  it("a script's command counts once, and keeps that it left the sandbox", () => {
    const story = begun();
    story.scripts(run('npm ci', ', sandbox_permissions: "require_escalated"'), { between: () => story.ends('npm ci') });
    story.scripts('for (const cmd of all) await tools.exec_command({cmd})', {
      between: () => story.ends('ls', { cwd: '/work/shop/my web' }),
    });
    expect(callsOf(story)).toMatchObject([
      { input: { command: 'npm ci' }, leftSandbox: true, result: { outcome: 'ok' } },
      { input: { command: 'ls' }, cwd: '/work/shop/my web', result: { outcome: 'ok' } },
    ]);
  });

  it.each([
    [{ prints: '{"exit_code":3,"output":"no"}' }, 'failed'],
    [{ prints: 'Exit code: 0\nWall time: 0 seconds\nOutput:\nyes' }, 'ok'],
    [{ prints: 'open /cache: operation not permitted' }, 'failed'],
    [{ prints: 'words, with no status' }, undefined],
    [{ throws: 'Command blocked by PreToolUse hook: no' }, 'blocked'],
    [{ throws: 'SyntaxError: Unexpected token' }, 'cancelled'],
  ])('a command with no record of its ending, whose script gives %o, is %s', (outcome, expected) => {
    expect(endingsOf(begun().scripts(run('go test'), outcome))).toEqual([['go test', expected]]);
  });

  it("a script's failed patch is a failed edit", () => {
    const throws = 'apply_patch verification failed: Failed to find expected lines in /work/shop/cart.js:\nnet';
    expect(endingsOf(begun().scripts('await tools.apply_patch(patch)', { throws }))).toEqual([
      ['/work/shop/cart.js', 'failed'],
    ]);
  });

  it('the branch is known until a command may have changed it', () => {
    const story = begun().runs('ls', { workdir: '/other' }).runs('git switch -c vat').runs('git push');
    expect(callsOf(story).map(({ branch }) => branch)).toEqual([undefined, 'main', undefined]);
  });

  it('no secret is kept, and the saved state holds no text', () => {
    const story = begun()
      .says(`Use ${KEY}`)
      .replies(`Using ${KEY}`)
      .runs(`login ${KEY}`, { fails: `bad ${KEY}` })
      .patches(
        `*** Update File: key.pem\n@@\n -----BEGIN RSA PRIVATE KEY-----\n-MIIEold0123456789abcdefABCDEF\n+MIIEnew0123456789abcdefABCDEF\n -----END RSA PRIVATE KEY-----`,
      )
      .uses('update_plan', { plan: [{ step: KEY, status: 'pending' }] }, 'Plan updated')
      .uses('spawn_agent', { message: KEY }, '{}')
      .scripts(run(`serve ${KEY}`))
      .uses('exec_command', { cmd: 'serve' }, commandOutput(`serve ${KEY}`, { process: 7 }));
    const { events, state } = threadOf(story.text());
    expect(JSON.stringify(events)).not.toMatch(new RegExp(`${KEY}|MIIE`));
    expect(JSON.stringify(state)).not.toContain('serve');
  });
});

it.each([
  ['const dir = "web";\ntools.exec_command({ "cmd": \'echo "a"\\n\', workdir: dir })', ['echo "a"\n']],
  ['const cmd = String.raw`rg "\\bx"`;\ntools.exec_command({cmd})', ['rg "\\bx"']],
  ['Promise.all([tools.shell_command({command: "a"}), tools.shell_command({command: `b`})])', ['a', 'b']],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the script has a template
  ['tools.exec_command({cmd: `ls ${dir}`}); tools.exec_command({cmd: "ls " + dir})', []],
  ['tools.exec_command({cmd: "ls", workdir: dirs[0]})', []],
  ['// tools.exec_command({cmd: "a"})\ntext(\'tools.exec_command({cmd: "b"})\')', []],
])('the script %j spells out %j', (script, commands) => {
  expect(callsOf(rollout().scripts(script)).map(({ input }) => input.command)).toEqual(commands);
});

it('counts the tokens of each response once, without the cached ones', () => {
  const tokens = { input_tokens: 100, cached_input_tokens: 60, output_tokens: 20, total_tokens: 120 };
  const info = { total_token_usage: tokens, last_token_usage: tokens };
  const story = rollout()
    .starts()
    .event('token_count', { info })
    .event('token_count', { info })
    .event('token_count', { info: null });
  expect(story.session().steps).toMatchObject([
    { kind: 'usage', model: 'gpt-test', input: 40, cacheRead: 60, output: 20 },
  ]);
});

it('reads or refuses any record, however its fields are mangled', () => {
  const story = rollout().says('Go').runs('ls').patches('*** Add File: a\n+b').scripts(run('ls')).replies('Done');
  for (const line of story.text().trimEnd().split('\n'))
    for (const [, key] of line.matchAll(/"(\w+)":/g))
      for (const junk of [null, 7, 'x', [null], {}]) {
        const mangled = JSON.stringify(JSON.parse(line), (name, value) => (name === key ? junk : value));
        try {
          codex.transcripts.eventsIn(mangled, { session: '', openCalls: [] });
        } catch (error) {
          expect(error.message).toMatch(/^it is a record of type "\w+" without readable content$/);
        }
      }
});

it('takes no line for an unwanted one when a crash has glued a prompt to it', () => {
  const lines = rollout({ format: 'legacy' }).says('Go').text().trimEnd().split('\n');
  expect(() => threadOf(lines.at(-2).slice(0, -9) + lines.at(-1))).toThrow('not valid JSON');
});
