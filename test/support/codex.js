// The real Codex inside a sandbox, with a clean environment, a dummy key and a mock model.
//
//   describe.skipIf(skipping(WHY_NO_CODEX))(…)
//   const codex = await codexIn(box);
//   await codex.trustHooks();
//   const thread = await codex.open();
//   const { told, notices } = await thread.say('go', runs('ls'), { text: 'Done.' });
import { execFile, spawn } from 'node:child_process';
import { EventEmitter, on, once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { mockResponses } from './mock-responses.js';

const CACHE = fileURLToPath(new URL('../../node_modules/.cache/codex-client', import.meta.url));
const CPU = process.arch === 'arm64' ? 'aarch64' : 'x86_64';
const SYSTEM = process.platform === 'darwin' ? 'apple-darwin' : 'unknown-linux-musl';

/** Never a `codex` on the PATH, which is the developer's own. */
const CODEX =
  process.env.SAIDONCE_TEST_CODEX ||
  join(CACHE, `node_modules/@openai/codex-${process.platform}-${process.arch}/vendor/${CPU}-${SYSTEM}/bin/codex`);

export const WHY_NO_CODEX = existsSync(CODEX)
  ? undefined
  : `there is no Codex at ${CODEX} (install it with ` +
    '`npm install --ignore-scripts --prefix node_modules/.cache/codex-client @openai/codex@0.177.3`)';

/** Turns in which the model calls a tool. */
export const calls = (tool, input) => ({ script: `text(await tools.${tool}(${JSON.stringify(input)}))` });
export const runs = (cmd) => calls('exec_command', { cmd, login: false });

/** Given as overrides, so that config.toml stays the test's own. */
const overridesFor = (url) =>
  [
    "model_provider='mock'",
    `model_providers.mock={name='mock',base_url='${url}/v1',env_key='MOCK_KEY',request_max_retries=0,stream_max_retries=0}`,
    `chatgpt_base_url='${url}/'`,
    // Its sandbox needs namespaces, which a container may not have.
    "sandbox_mode='danger-full-access'",
    ...['analytics.enabled', 'feedback.enabled', 'check_for_update_on_startup'].map((name) => `${name}=false`),
    ...['plugins', 'apps', 'daemon_auto_start', 'daemon_updates'].map((name) => `features.${name}=false`),
  ].flatMap((setting) => ['-c', setting]);

/** `codex app-server`, through which its terminal and editors drive it. It is a user who accepts what they are asked. */
async function appServer(args, options) {
  const child = spawn(CODEX, [...args, 'app-server'], { ...options, stdio: ['pipe', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  onTestFinished(() => (child.kill('SIGKILL'), exited));
  const events = new EventEmitter();
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  createInterface(child.stdout).on('line', (line) => {
    const message = JSON.parse(line);
    if (message.method && 'id' in message) send({ id: message.id, result: { action: 'accept', content: {} } });
    events.emit(message.method ? 'news' : `reply ${message.id}`, message);
  });

  let id = 0;
  async function ask(method, params) {
    send({ id: ++id, method, params });
    const [{ result, error }] = await once(events, `reply ${id}`);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }
  await ask('initialize', { clientInfo: { name: 'test', version: '1' }, capabilities: { experimentalApi: true } });
  send({ method: 'initialized' });
  return { ask, events, close: () => (child.stdin.end(), exited) };
}

/** `folder` is the project, made if need be. Scripted tool calls really run in it. */
export async function codexIn(box, { folder = join(box.root, 'shop'), env: variables } = {}) {
  const model = await mockResponses();
  const temporary = join(box.root, 'tmp');
  const env = {
    ...box.env,
    SHELL: '/bin/bash',
    TMPDIR: temporary,
    MOCK_KEY: 'dummy-key',
    // Whatever else it would fetch ends at the mock.
    ALL_PROXY: model.url,
    NO_PROXY: '127.0.0.1',
    ...variables,
  };
  for (const path of [folder, temporary, env.CODEX_HOME ?? join(box.root, '.codex')])
    mkdirSync(path, { recursive: true });
  const args = overridesFor(model.url);
  const start = () => appServer(args, { cwd: folder, env });
  const hooksIn = async ({ ask }) => (await ask('hooks/list', { cwds: [folder] })).data[0].hooks;

  async function withServer(work) {
    const server = await start();
    return work(server).finally(server.close);
  }

  return {
    model,
    folder,

    /** As Codex lists them, each with its `command` and `trustStatus`. */
    hooks: () => withServer(hooksIn),

    /** What its terminal does when the user trusts the hooks. */
    trustHooks: () =>
      withServer(async (server) => {
        const trusted = (await hooksIn(server)).map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]);
        const edits = [{ keyPath: 'hooks.state', value: Object.fromEntries(trusted), mergeStrategy: 'upsert' }];
        await server.ask('config/batchWrite', { edits });
      }),

    /** Runs `codex exec` to its end. Resolves to the last request's text, and what Codex printed. */
    exec(prompt, { turns = [], flags = [] } = {}) {
      model.push(...turns);
      return new Promise((resolve) => {
        const how = { cwd: folder, env, timeout: 45_000, killSignal: 'SIGKILL' };
        execFile(CODEX, [...args, 'exec', '--skip-git-repo-check', ...flags, prompt], how, (_error, _stdout, stderr) =>
          resolve({ told: model.requests.at(-1)?.text, stderr }),
        ).stdin.end();
      });
    },

    /** Opens a person's session, or with `resumes` an earlier one, or with `forks` a copy of one that may end `beforeTurnId`. */
    async open({ resumes, forks, beforeTurnId } = {}) {
      const { ask, events, close } = await start();
      const method = forks ? 'fork' : resumes ? 'resume' : 'start';
      const { thread } = await ask(`thread/${method}`, { threadId: forks ?? resumes, beforeTurnId });

      async function turn(method, params) {
        const stream = on(events, 'news');
        await ask(method, { threadId: thread.id, ...params });
        const news = [];
        for await (const [each] of stream) {
          if (each.params?.threadId === thread.id) news.push(each);
          if (news.at(-1)?.method === 'turn/completed') break;
        }
        const hooks = news.filter((each) => each.method === 'hook/completed').map((each) => each.params.run);
        return {
          told: model.requests.findLast(({ isSubagent }) => !isSubagent)?.text,
          notices: hooks.flatMap(({ entries }) =>
            entries.flatMap(({ kind, text }) => (kind === 'warning' ? text : [])),
          ),
          id: news.at(-1).params.turn.id,
          failedHooks: hooks.filter(({ status }) => status === 'failed'),
          questions: news.filter((each) => 'id' in each),
        };
      }

      return {
        id: thread.id,
        close,
        compact: () => turn('thread/compact/start'),
        /** One turn. Resolves to all that the model was `told` by its end, and the hooks' `notices` for the user. */
        say(text, ...turns) {
          model.push(...turns);
          return turn('turn/start', { input: [{ type: 'text', text }] });
        },
      };
    },
  };
}
