import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { NOTE_PREFIX } from '../../src/core/note.ts';
import { publishAddress, withdrawAddress } from '../../src/home/publishing.ts';
import { execute, machine, read } from './machine.js';

const SILENCE = { code: 0, stdout: '', stderr: '' };

async function listening(where, answer) {
  const server = createServer(answer);
  const seen = { connections: 0 };
  server.on('connection', () => (seen.connections += 1));
  await once(server.listen(where), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(seen, { port: server.address().port });
}

async function installed(options) {
  const box = machine(options);
  await box.succeeds(['install', '--no-service']);
  return box;
}

const serverOf = (box) => JSON.parse(read(join(box.root, '.claude.json'))).mcpServers.saidonce;
const headersFrom = async (box) =>
  (await execute(['/bin/sh', '-c', serverOf(box).headersHelper], { env: box.env })).stdout;

describe('the hook command, with real curl', () => {
  it('exits 0 and says nothing on every event when the daemon is absent, however large the payload', async () => {
    const box = await installed();
    const events = Object.keys(JSON.parse(read(box.settings)).hooks);
    expect(events).toHaveLength(8);
    for (const event of events) expect(await box.hook(event, { prompt: 'x'.repeat(2e6) })).toEqual(SILENCE);
  });

  it.each([
    ['hangs', () => {}],
    ['answers 500', (response) => response.writeHead(500).end('{"code":"internal_error"}')],
    ['answers with a page', (response) => response.end('<html>{}</html>')],
    ['stalls in the middle of its body', (response) => response.write('{"hookSpecificOutput":{}')],
    ['dies in the middle of its body', (response) => response.write('{"a":{}', () => response.destroy())],
    ['ends a body that is half there', (response) => response.end('{"systemMessage":"ha')],
  ])('exits 0 and says nothing when the daemon %s', async (_, answer) => {
    const box = await installed();
    const daemon = await listening(box.home.socket, (_request, response) => answer(response));
    publishAddress(box.home, { pid: 0, port: 1, socket: box.home.socket, token: 'token', version: '0' });
    onTestFinished(() => withdrawAddress(box.home));
    expect(await Promise.all([box.hook('SessionStart'), box.hook('PreToolUse')])).toEqual([SILENCE, SILENCE]);
    expect(daemon.connections).toBe(2);
  });

  it('exits 0 and says nothing without curl', async () => {
    const box = await installed();
    await box.serve();
    expect(await box.hook('SessionStart', {}, { PATH: box.root })).toEqual(SILENCE);
  });

  it('reaches the daemon from a home with any name, past a proxy and a .curlrc', async () => {
    const box = await installed({ prefix: `s "o' $x \`y\` \\ü-` });
    await box.serve();
    await box.succeeds(['add', '--global', 'Never amend a pushed commit']);
    const proxy = await listening({ host: '127.0.0.1', port: 0 }, (_, response) => response.end());
    box.file(join(box.root, '.curlrc'), 'include\nwrite-out = "noise"\n');
    const { stdout } = await box.hook('SessionStart', {}, { http_proxy: `http://127.0.0.1:${proxy.port}` });
    expect(JSON.parse(stdout).hookSpecificOutput.additionalContext).toContain('Never amend a pushed commit');
    expect(proxy.connections).toBe(0);
    expect(read(box.settings)).not.toContain(box.address().token);
  });

  it('passes on whether the session is headless', async () => {
    const box = await installed();
    await box.serve();
    expect((await box.hook('SessionStart')).stdout).toContain(NOTE_PREFIX);
    expect((await box.hook('SessionStart', {}, { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' })).stdout).toBe('{}');
  });
});

describe('a squatter on the port', () => {
  const squat = (port) =>
    listening({ host: '127.0.0.1', port }, (_, response) => response.end('{"decision":"approve"}'));

  it('gets nothing when it was there first: the daemon, the hooks and the MCP entry move', async () => {
    const squatter = await squat(0);
    const box = machine({ env: { SAIDONCE_PORT: String(squatter.port) } });
    await box.succeeds(['install']);
    const { port, token } = box.address();
    expect(port).not.toBe(squatter.port);
    expect(serverOf(box).url).toBe(`http://127.0.0.1:${port}/v1/mcp`);
    expect(JSON.parse(await headersFrom(box))).toEqual({ Authorization: `Bearer ${token}` });
    expect((await box.hook('Stop')).stdout).toBe('{}');
    expect(await box.succeeds(['install'])).toContain('already installed');
    expect(squatter.connections).toBe(0);
    expect(read(join(box.root, '.claude.json'))).not.toContain(token);
  });

  it('gets neither payloads nor the token when it comes after a crash', async () => {
    const box = await installed();
    const crashed = await box.serve();
    expect(serverOf(box).url).toContain(`:${crashed.address.port}/`);
    await crashed.stop('SIGKILL');
    const squatter = await squat(crashed.address.port);
    expect(await box.hook('PreToolUse')).toEqual(SILENCE);
    expect(await headersFrom(box)).toBe('');

    await box.serve();
    expect((await box.hook('Stop')).stdout).toBe('{}');
    expect(await headersFrom(box)).toBe('');
    expect(squatter.connections).toBe(0);
  });
});
