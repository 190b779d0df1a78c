// The real Claude Code client inside a sandbox, with a clean environment, a dummy key and a mock model.
//
//   describe.skipIf(skipping(WHY_NO_CLIENT))(…)        WHY_NO_TERMINAL for tests that call `open`
//   const client = await clientIn(box);
//   client.model.push({ tool: 'Bash', input: { command: 'ls' } }, { text: 'Done.' });
//   const { requests } = await client.print('go');
import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { mockModel } from './mock-model.js';
import { canRun } from './needs.js';
import { eventually } from './sandbox.js';

export { skipping } from './needs.js';

const CACHE = fileURLToPath(new URL('../../node_modules/.cache/claude-client', import.meta.url));
const KEY = 'dummy-key';

/** Never a `claude` on the PATH, which is the developer's own. */
export const CLIENT =
  process.env.SAIDONCE_TEST_CLIENT ||
  join(CACHE, `node_modules/@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`);

export const WHY_NO_CLIENT = existsSync(CLIENT)
  ? undefined
  : `there is no Claude Code client at ${CLIENT} (install it with ` +
    '`npm install --ignore-scripts --prefix node_modules/.cache/claude-client @anthropic-ai/claude-code@2.1.358`)';

export const WHY_NO_TERMINAL = WHY_NO_CLIENT ?? (canRun('tmux', '-V') ? undefined : 'tmux is not installed');

/** Answers the questions of a first run, and keeps whatever else the file holds. */
function skipOnboarding(box, folder) {
  const path = join(box.env.CLAUDE_CONFIG_DIR ?? box.root, '.claude.json');
  const state = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {};
  const answers = {
    hasCompletedOnboarding: true,
    theme: 'dark',
    customApiKeyResponses: { approved: [KEY], rejected: [] },
    projects: { ...state.projects, [folder]: { hasTrustDialogAccepted: true } },
  };
  box.file(path, JSON.stringify({ ...state, ...answers }, null, 2));
}

/** A program on a tmux server of its own, which ends with the test. */
function terminal(command, { socket, cwd, env }) {
  const tmux = (...args) =>
    execFileSync('tmux', ['-S', socket, '-f', '/dev/null', ...args], {
      cwd,
      env: { ...env, PATH: `${env.PATH}:${process.env.PATH}` },
      encoding: 'utf8',
    });
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  tmux('new-session', '-d', '-x', '200', '-y', '100', 'env', '-i', ...variables, ...command);
  const pid = Number(tmux('display-message', '-p', '#{pane_pid}'));
  const isOpen = () => spawnSync('tmux', ['-S', socket, 'has-session']).status === 0;
  onTestFinished(() => isOpen() && process.kill(pid, 'SIGKILL'));

  const screen = () => tmux('capture-pane', '-p', '-J', '-S', '-');
  const shows = (text) => eventually(() => expect(screen()).toMatch(text));
  const press = (...keys) => tmux('send-keys', ...keys);
  async function type(text) {
    press('-l', '--', text);
    // An Enter that arrives with the text is taken as part of a paste.
    await eventually(() => expect(screen().split('❯').at(-1)).toContain(text.slice(0, 40)));
    press('Enter');
  }
  const closed = () => eventually(() => expect(isOpen()).toBe(false));
  return { screen, shows, press, type, closed };
}

/** `folder` is the project, made if need be. Scripted tool calls really run in it. */
export async function clientIn(box, { folder = join(box.root, 'shop'), turns } = {}) {
  const model = await mockModel({ turns });
  const temporary = join(box.root, 'tmp');
  for (const path of [folder, temporary]) mkdirSync(path, { recursive: true });
  const env = {
    ...box.env,
    SHELL: '/bin/bash',
    TERM: 'xterm-256color',
    TMPDIR: temporary,
    CLAUDE_CODE_TMPDIR: temporary,
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
    DISABLE_AUTOUPDATER: '1',
  };

  function newSession({ allow = ['Bash'], args = [] }) {
    const id = randomUUID();
    const earlier = model.requests.length;
    const allowed = allow.length > 0 ? ['--allowedTools', allow.join()] : [];
    return {
      id,
      args: [...allowed, '--session-id', id, '--permission-mode', 'manual', ...args],
      /** What the model was asked since the session began, side requests apart. */
      requests: () => model.requests.slice(earlier).filter(({ body }) => body?.tools?.length),
      records: () => {
        const path = readdirSync(box.home.projects, { recursive: true }).find((name) => name.endsWith(`${id}.jsonl`));
        return readFileSync(join(box.home.projects, path), 'utf8').trim().split('\n').map(JSON.parse);
      },
    };
  }

  return {
    model,
    folder,
    env,

    /** Runs a headless session (`-p`) to its end. Options: `allow` (tools that need no approval) and `args`. */
    print(prompt, options = {}) {
      const { id, args, requests, records } = newSession(options);
      return new Promise((resolve) => {
        const how = { cwd: folder, env, timeout: 45_000, killSignal: 'SIGKILL' };
        execFile(CLIENT, ['-p', prompt, ...args], how, (error, stdout, stderr) =>
          resolve({
            id,
            code: error ? (error.code ?? error.signal) : 0,
            stdout,
            stderr,
            requests: requests(),
            records,
          }),
        ).stdin.end();
      });
    },

    /** Opens an interactive session: `type` a prompt, wait until it `shows` a text, `press` tmux keys, then `exit`. */
    async open(options = {}) {
      const { id, args, requests, records } = newSession(options);
      skipOnboarding(box, folder);
      const socket = join(temporary, id.slice(0, 8));
      const { closed, ...session } = terminal([CLIENT, ...args], { socket, cwd: folder, env });
      await session.shows('❯');
      return { ...session, id, requests, records, exit: () => session.type('/exit').then(closed) };
    },
  };
}
