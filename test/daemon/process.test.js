// The built daemon as a process: watching, locking, ports, kills and secrets.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { BIN, eventually, sandbox } from '../support/sandbox.js';
import { SECRETS } from '../support/secrets.js';
import { busyHistory, states, uneventful, withoutIds } from '../support/stories.js';
import { story } from '../support/transcript.js';

const RULE = 'Never commit to main.';
const hook = async (api, name, payload) =>
  (await api('POST /v1/hook', { hook_event_name: name, session_id: 'here', cwd: '/work/shop', ...payload }))
    .hookSpecificOutput?.additionalContext ?? '';
/** Well within the minute after which a rescan would find it anyway. */
const bySight = (check) => vi.waitFor(check, { timeout: 20_000, interval: 50 });

it('watches a projects folder that appears later, and carries a rule from one terminal to the next prompt in another', async () => {
  const box = sandbox();
  const { api } = await box.serve();
  await hook(api, 'SessionStart', { source: 'startup' });
  const other = uneventful();
  const path = box.writeLive(other);
  await bySight(async () => expect(await api('GET /v1/status', {})).toMatchObject({ sessions: 1, liveSessions: 1 }));

  await sleep(1500);
  appendFileSync(path, states(RULE, { id: other.id, day: 2 }).text());
  await bySight(async () => expect(await hook(api, 'UserPromptSubmit', { prompt: 'Go on' })).toContain(RULE));

  box.file(
    join(box.home.projects, 'new-project', 's', 'subagents', 'agent-1.jsonl'),
    story({ id: 's' }).runs('ls').text(),
  );
  await bySight(async () => expect(await api('GET /v1/status', {})).toMatchObject({ toolCalls: 2 }));
});

it('keeps its home to its owner, and takes its address away when it stops', async () => {
  const box = sandbox();
  const { address, stop } = await box.serve();
  const modeOf = (path) => statSync(path).mode & 0o777;
  expect(Object.keys(address)).toEqual(['pid', 'port', 'socket', 'token', 'version', 'build']);
  expect(
    [box.home.folder, box.home.address, box.home.curlConfig, box.home.database, box.home.token].map(modeOf),
  ).toEqual([0o700, 0o600, 0o600, 0o600, 0o600]);
  expect(await stop()).toEqual([0, null]);
  expect([box.home.address, box.home.curlConfig, box.home.socket].filter(existsSync)).toEqual([]);
});

it("listens on 127.0.0.1 alone, with a token that is no other home's", async () => {
  const [ours, theirs] = await Promise.all([sandbox().serve(), sandbox().serve()]);
  expect(ours.address.token).toMatch(/^[\w-]{43}$/);
  expect(ours.address.token).not.toBe(theirs.address.token);
  // Linux refuses this when the port is taken on every address.
  if (process.platform !== 'linux') return;
  const neighbour = createServer().listen(ours.address.port, '127.0.0.2');
  onTestFinished(() => neighbour.close());
  await expect(once(neighbour, 'listening')).resolves.toEqual([]);
});

it('leaves one daemon of twenty that start at once', { timeout: 180_000 }, async () => {
  const box = sandbox();
  const children = Array.from({ length: 20 }, () =>
    spawn(process.execPath, [BIN, 'serve'], { env: box.env, stdio: 'ignore' }),
  );
  onTestFinished(() => children.forEach((child) => child.kill('SIGKILL')));
  const alive = () => children.filter(({ exitCode }) => exitCode === null);
  await vi.waitFor(() => expect(alive()).toHaveLength(1), { timeout: 150_000 });
  expect(JSON.parse((await box.cli(['status', '--json'])).stdout).daemon.pid).toBe(alive()[0].pid);
});

it('takes a free port when its own is taken', async () => {
  const squatter = createServer().listen(0, '127.0.0.1');
  await once(squatter, 'listening');
  onTestFinished(() => squatter.close());
  const { address, api } = await sandbox({ env: { SAIDONCE_PORT: String(squatter.address().port) } }).serve();
  expect(address.port).not.toBe(squatter.address().port);
  expect(await api('GET /v1/status', {})).toMatchObject({ sessions: 0 });
});

it('works from a home whose path is too long for a socket', async () => {
  const box = sandbox({ prefix: 'long-'.repeat(25) });
  const { address, pid } = await box.serve();
  expect(address.socket).toBeNull();
  expect(JSON.parse((await box.cli(['status', '--json'])).stdout).daemon.pid).toBe(pid);
});

it('ends a backfill that is killed at 100 random moments as if it had not been', { timeout: 900_000 }, async () => {
  const [disturbed, calm] = [sandbox(), sandbox()];
  const outcomeIn = async (box) => {
    const { api } = await box.serve();
    const { sessions, userMessages, toolCalls, skippedLines, failedJobs } = await api('POST /v1/sync', {});
    const { lessons } = await api('GET /v1/lessons', { status: 'all', limit: 1000 });
    return { sessions, userMessages, toolCalls, skippedLines, failedJobs, lessons: withoutIds(lessons) };
  };

  let interrupted = 0;
  for (const [round, share] of fc
    .sample(fc.integer({ min: 0, max: 100 }), { seed: 99, numRuns: 100, unbiased: true })
    .entries()) {
    // More history comes each time, so that every kill has work to interrupt.
    const stories = busyHistory(`/work/shop${round % 4}`);
    for (const box of [disturbed, calm]) box.write(...stories);
    const { api, stop } = await disturbed.serve();
    const syncing = api('POST /v1/sync', {}).catch(() => (interrupted += 1));
    // The worker takes a while to start, and a kill before it has read anything would test nothing.
    await vi.waitFor(async () => expect((await api('GET /v1/progress', {})).bytesRead).toBeGreaterThan(0), {
      timeout: 30_000,
      interval: 2,
    });
    await sleep((share / 100) ** 2 * 300);
    await stop('SIGKILL');
    await syncing;
  }
  expect(interrupted).toBeGreaterThan(50);
  expect(await outcomeIn(disturbed)).toEqual(await outcomeIn(calm));
});

it('lets no planted secret into its home, a hook reply or an export', async () => {
  const box = sandbox();
  const told = story();
  for (const { text } of SECRETS) {
    told
      .says(`remember: deploy with ${text}`)
      .replies(`Using ${text}\nWorth keeping: ${text}`)
      .edits('.env', 'old', text);
    told
      .runs(`./deploy --dry ${text}`, { fails: `Error: unknown flag: --dry\n${text}` })
      .runs(`./deploy ${text}`, { prints: text });
    told
      .runs('rm x', { rejected: text })
      .answers(`Use ${text}?`, text)
      .uses('mcp__db__query', { sql: text }, { fails: text });
    told.record({ type: 'ai-title', uuid: undefined, aiTitle: text });
  }
  appendFileSync(box.writeLive(told), SECRETS.map(({ text }) => `{"broken ${JSON.stringify(text)}\n`).join(''));
  const { api } = await box.serve();
  await api('POST /v1/sync', {});

  const outputs = [await hook(api, 'SessionStart', { source: 'startup' })];
  for (const [index, { text }] of SECRETS.entries()) {
    outputs.push(JSON.stringify(await api('POST /v1/lessons', { text: `Rule ${index} is ${text}` })));
    outputs.push(await hook(api, 'UserPromptSubmit', { prompt: `deploy with ${text}`, session_id: `s${index}` }));
    outputs.push(
      await hook(api, 'PostToolUseFailure', {
        tool_name: 'Bash',
        tool_input: { command: `./deploy --dry ${text}` },
        error: `Error: unknown flag: --dry\n${text}`,
      }),
    );
  }
  for (const args of [
    ['export', '--all', '--evidence'],
    ['learn', '--json'],
    ['report', '--json'],
  ])
    outputs.push((await box.cli(args)).stdout);

  expect(outputs.join()).toContain('[redacted]');
  expect(
    SECRETS.filter(({ secret }) => outputs.join().includes(secret) || box.filesHolding(secret).length > 0).map(
      ({ name }) => name,
    ),
  ).toEqual([]);
  expect(readFileSync(box.home.log, 'utf8')).toContain('Skipped a line');
});

it('keeps its last good settings when the file breaks, and says so', async () => {
  const box = sandbox();
  box.configure({ agentNotes: false });
  const { api } = await box.serve();
  box.file(box.home.settings, '{\n"agentNotes": tru\n}');
  expect(await hook(api, 'SessionStart')).toBe('');
  await eventually(async () =>
    expect((await api('GET /v1/status', {})).faults).toEqual([
      expect.stringMatching(/config\.json is not valid JSON: .* line 2/),
    ]),
  );
  box.configure({});
  expect(await hook(api, 'SessionStart')).not.toBe('');
});
