// A sandbox with a service manager of its own, first on the PATH, so that no test can reach the real one.
import { execFile } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { readAddress } from '../../src/home/address.ts';
import { shellWord } from '../../src/shell/quote.ts';
import { sandbox } from '../support/sandbox.js';

const FAKE = fileURLToPath(new URL('fake-manager.js', import.meta.url));

export const read = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);

export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => join(entry.parentPath, entry.name).slice(folder.length + 1));

/** Resolves to `{ code, stdout, stderr }` however it exits. */
export const execute = ([program, ...args], { input = '', ...options }) =>
  new Promise((resolve) => {
    execFile(program, args, options, (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }))
      .stdin.on('error', () => {})
      .end(input);
  });

export async function isRunning(pid) {
  const { stdout } = await execute(['ps', '-o', 'stat=', '-p', String(pid)], {});
  return /^[^Z]/.test(stdout.trim());
}

/** The SQLite driver would pick the pretended platform's binary, which cannot load here. */
function optionToPretend(platform) {
  const script = String.raw`
    Object.defineProperty(process, 'platform', { value: '${platform}' });
    const { dlopen } = process;
    process.dlopen = (module, path) => dlopen(module, path.replace(/(?<=prebuilds.)\w+/, '${process.platform}'));`;
  return `--import=data:text/javascript,${encodeURIComponent(script)}`;
}

/** `platform` is what the commands take this machine for. Linux by default, so that a Mac tests both managers too. */
export function machine({ platform = 'linux', hasManager = true, env, prefix } = {}) {
  const box = sandbox({ env, prefix });
  const state = dirname(box.file(join(box.root, 'manager/calls'), ''));
  const program = (name, script) => chmodSync(box.file(join(state, 'bin', name), `#!/bin/sh\n${script}\n`), 0o755);
  const fake = `exec ${[process.execPath, FAKE, state].map(shellWord).join(' ')} "$@"`;
  for (const name of ['systemctl', 'launchctl']) program(name, fake);
  box.env.PATH = `${join(state, 'bin')}:${box.env.PATH}`;
  if (!hasManager) box.file(join(state, 'unreachable'), '');
  if (platform !== process.platform) box.env.NODE_OPTIONS = optionToPretend(platform);
  onTestFinished(() => box.cli(['stop']));

  async function succeeds(args, options) {
    const outcome = await box.cli(args, options);
    expect(outcome).toMatchObject({ code: 0, stderr: '' });
    return outcome.stdout;
  }

  const settings = join(box.home.agent.folder, 'settings.json');
  const hookCommand = (event) => JSON.parse(read(settings).trim()).hooks[event].at(-1).hooks[0].command;

  return {
    ...box,
    settings,
    succeeds,
    /** Puts a shell script first on the PATH. */
    program,
    manager: {
      calls: () => read(join(state, 'calls')).split('\n').filter(Boolean),
      /** How often it has run the service's command. */
      runs: () => (read(join(state, 'runs')) ?? '').split('\n').length - 1,
      isRunning: () => existsSync(join(state, 'running')),
      run: (...args) => execute([join(state, 'bin/systemctl'), ...args], { env: box.env }),
    },
    address: () => readAddress(box.home),
    hookCommand,
    /** Runs an installed hook as the client does. */
    hook: (event, payload, variables) =>
      execute(['/bin/sh', '-c', hookCommand(event)], {
        input: JSON.stringify({ hook_event_name: event, session_id: 'live', cwd: '/work/shop', ...payload }),
        env: { ...box.env, CLAUDE_CODE_ENTRYPOINT: 'cli', ...variables },
      }),
  };
}
