import { execFileSync } from 'node:child_process';
import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { askDaemon } from '../../src/home/ask-daemon.ts';
import { DRIVER, openSqlite } from '../../src/home/sqlite.ts';
import { servicePaths } from '../../src/setup/installation.ts';
import { canRun, skipping } from '../support/needs.js';
import { BIN, eventually } from '../support/sandbox.js';
import { story } from '../support/transcript.js';
import { execute, filesIn, isRunning, machine, read } from './machine.js';

const CHECKOUT = join(BIN, '../../..');
const DEFINITIONS = { linux: '.config/systemd/user/saidonce.service', darwin: 'Library/LaunchAgents/saidonce.plist' };
const ODD_NAME = `s %h $x <&> "ü'-`;

const statusOf = async (box, options) => JSON.parse(await box.succeeds(['status', '--json'], options));
const successorOf = (box, { pid }) =>
  eventually(() => {
    expect(box.address()?.pid ?? pid).not.toBe(pid);
    return box.address();
  });

describe.each(['linux', 'darwin'])('the login service on %s', (platform) => {
  it('is installed, stopped, started and uninstalled', async () => {
    const box = machine({ platform, prefix: ODD_NAME });
    expect(await box.succeeds(['install'])).toContain('starts it at every login');
    const first = box.address();
    expect([box.manager.isRunning(), existsSync(join(box.root, DEFINITIONS[platform]))]).toEqual([true, true]);
    expect(await box.succeeds(['install'])).toContain('already installed');
    expect(await box.succeeds(['start'])).toContain(`already running (pid ${first.pid})`);

    await box.succeeds(['stop']);
    expect([box.manager.isRunning(), await isRunning(first.pid)]).toEqual([false, false]);
    expect(await box.succeeds(['stop'])).toContain('not running');
    await box.succeeds(['start']);
    const second = box.address();
    expect([box.manager.isRunning(), second.port]).toEqual([true, first.port]);

    expect(await box.succeeds(['uninstall'])).toContain('Your lessons stay');
    expect([box.manager.isRunning(), await isRunning(second.pid)]).toEqual([false, false]);
    expect(filesIn(box.root).filter((path) => !/^(manager|\.saidonce)\//.test(path))).toEqual([]);
    expect(existsSync(box.home.database)).toBe(true);
  });
});

describe('the definitions', () => {
  const hasAnalyzer = canRun('systemd-analyze', '--version');
  const whyNoAnalyzer = hasAnalyzer ? undefined : 'systemd-analyze is not installed';
  it.skipIf(process.platform !== 'linux' || skipping(whyNoAnalyzer))('pass systemd-analyze verify', async () => {
    const box = machine({ prefix: ODD_NAME });
    await box.succeeds(['install']);
    const verify = (text) =>
      execute(['systemd-analyze', 'verify', box.file(join(box.root, 'check/saidonce.service'), text)], {});
    const unit = read(join(box.root, DEFINITIONS.linux));
    expect(await verify(unit)).toEqual({ code: 0, stdout: '', stderr: '' });
    expect((await verify(unit.replace('on-failure', 'sometimes'))).stderr).toContain('sometimes');
  });

  const whyNoParser = canRun('python3', '-c', 'import plistlib') ? undefined : 'python3 is not installed';
  it.skipIf(skipping(whyNoParser))("are read by Python's plistlib", async () => {
    const box = machine({ platform: 'darwin', prefix: ODD_NAME });
    await box.succeeds(['install']);
    const script = 'import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))';
    const json = execFileSync('python3', ['-c', script], { input: read(join(box.root, DEFINITIONS.darwin)) });
    expect(JSON.parse(json)).toMatchObject({
      Label: 'saidonce',
      ProgramArguments: ['/bin/sh', servicePaths(box.home).launcher],
      RunAtLoad: true,
      KeepAlive: { SuccessfulExit: false },
    });
  });
});

describe('install', () => {
  it('shows every change under --dry-run, and makes none', async () => {
    const box = machine();
    box.file(join(box.root, '.claude.json'), `{\n  "primaryApiKey": "sk-ant-api03-${'x9Y'.repeat(30)}"\n}`);
    const before = filesIn(box.root);
    const shown = await box.succeeds(['install', '--dry-run']);
    expect([filesIn(box.root), box.manager.isRunning()]).toEqual([before, false]);
    expect(shown).toMatch(/\+ +"SessionStart": \[[^]*\+ +"headersHelper"[^]*\+Restart=on-failure/);
    expect(shown).not.toContain('x9Yx9Y');

    const steps = (text, sign) => text.replace(/port \d+/, '').match(new RegExp(`(?<=^${sign} ).*`, 'gm'));
    expect(steps(await box.succeeds(['install']), '✓')).toEqual(steps(shown, '·'));
  });

  it('refuses native Windows before it changes anything', async () => {
    const box = machine({ platform: 'win32' });
    const before = filesIn(box.root);
    expect(await box.cli(['install'])).toMatchObject({ code: 1, stderr: expect.stringContaining('native Windows') });
    expect(filesIn(box.root)).toEqual(before);
  });

  it('runs detached where there is no service manager, and says so', async () => {
    const box = machine({ hasManager: false, env: { ANTHROPIC_API_KEY: 'dummy-key' } });
    expect(await box.succeeds(['install'])).toContain('runs detached');
    const { pid } = box.address();
    expect((await box.hook('Stop')).stdout).toBe('{}');
    expect(read(servicePaths(box.home).launcher)).not.toContain('dummy-key');
    await box.succeeds(['uninstall']);
    expect(await isRunning(pid)).toBe(false);
  });

  it('carries its variables to the service, and to commands whose shell lacks CLAUDE_CONFIG_DIR', async () => {
    const box = machine({ env: { CLAUDE_CONFIG_DIR: '~/work', SAIDONCE_HOME: '~/memory' } });
    await box.succeeds(['install']);
    expect(filesIn(box.home.agent.folder).sort()).toEqual([
      '.claude.json',
      'agents/saidonce-review.md',
      'settings.json',
      'skills/saidonce-review/SKILL.md',
    ]);
    const otherShell = { env: { CLAUDE_CONFIG_DIR: '' } };
    await box.succeeds(['stop'], otherShell);
    await box.succeeds(['start'], otherShell);
    expect(await statusOf(box)).toMatchObject({ home: box.home.folder, transcripts: box.home.projects, daemon: {} });
    await box.succeeds(['uninstall'], otherShell);
    expect(filesIn(box.home.agent.folder)).toEqual([]);
  });

  it('moves to another CLAUDE_CONFIG_DIR once the first folder is gone', async () => {
    const box = machine({ env: { CLAUDE_CONFIG_DIR: '~/old' } });
    await box.succeeds(['install']);
    rmSync(box.home.agent.folder, { recursive: true });
    await box.succeeds(['install'], { env: { CLAUDE_CONFIG_DIR: '~/work' } });
    expect(existsSync(box.home.agent.folder)).toBe(false);
    expect((await statusOf(box)).transcripts).toBe(join(box.root, 'work/projects'));
  });

  it('takes over from a daemon in the foreground, and gives way to --no-service', async () => {
    const box = machine();
    const foreground = await box.serve();
    await box.succeeds(['install']);
    expect([await isRunning(foreground.pid), box.manager.isRunning()]).toEqual([false, true]);
    await box.succeeds(['install', '--no-service']);
    expect([box.manager.isRunning(), existsSync(join(box.root, DEFINITIONS.linux))]).toEqual([false, false]);
  });

  it("leaves the user's own MCP server of our name alone", async () => {
    const box = machine();
    const text = '{"mcpServers": {"saidonce": {"type": "stdio", "command": "mine"}}}';
    const path = box.file(join(box.root, '.claude.json'), text);
    for (const args of [['install', '--no-service'], ['uninstall']]) {
      await box.succeeds(args);
      expect(read(path)).toBe(text);
    }
  });
});

describe('stop and uninstall', () => {
  it.each(['before', 'after'])('find the MCP server when a legacy .config.json came %s install', async (when) => {
    const box = machine();
    const [legacy, text] = [join(box.home.agent.folder, '.config.json'), '{"theme": "dark"}'];
    if (when === 'before') box.file(legacy, text);
    await box.succeeds(['install', '--no-service']);
    if (when === 'after') box.file(legacy, text);
    expect(read(legacy).includes('saidonce')).toBe(when === 'before');
    await box.succeeds(['uninstall']);
    expect([read(legacy), read(join(box.root, '.claude.json'))]).toEqual([text, undefined]);
  });

  it('never signal a process that only has the pid on file', async () => {
    const box = machine();
    const bystander = await machine().serve();
    const crashed = await box.serve();
    await crashed.stop('SIGKILL');
    box.file(box.home.address, JSON.stringify({ ...crashed.address, pid: bystander.pid }));
    expect(await box.succeeds(['stop'])).toContain('not running');
    expect(await isRunning(bystander.pid)).toBe(true);
  });

  it('remove the service after our home was deleted', async () => {
    const box = machine();
    await box.succeeds(['install']);
    const { pid } = box.address();
    rmSync(box.home.folder, { recursive: true });
    await box.succeeds(['uninstall']);
    expect([await isRunning(pid), existsSync(join(box.root, DEFINITIONS.linux))]).toEqual([false, false]);
  });

  it('purge only when told twice, and only what is ours', async () => {
    const box = machine();
    box.write(story().says('Never push to main.').replies('Understood.'));
    await box.succeeds(['install']);
    await box.succeeds(['learn']);
    await box.succeeds(['stop']);
    box.file(box.home.database, 'damaged'.repeat(1000));
    await box.succeeds(['start']);
    await box.succeeds(['generate']);
    expect((await box.cli(['uninstall', '--purge'])).code).toBe(2);
    expect(box.manager.isRunning()).toBe(true);

    const diary = box.file(join(box.home.folder, 'diary.txt'), 'mine');
    expect(await box.succeeds(['uninstall', '--purge', '--yes'])).toContain('holds files that are not');
    expect(readdirSync(box.home.folder)).toEqual(['diary.txt']);
    rmSync(diary);
    await box.succeeds(['uninstall', '--purge', '--yes']);
    expect(existsSync(box.home.folder)).toBe(false);
  });
});

describe('a service in trouble', () => {
  const hasGivenUp = (box) => eventually(() => expect(box.manager.isRunning()).toBe(false));

  it('comes back after a crash, but gives up on a run of them, and tells the user once', async () => {
    const box = machine();
    await box.succeeds(['install']);
    for (let crashes = 1; crashes <= 5; crashes += 1) {
      const daemon = box.address();
      process.kill(daemon.pid, 'SIGKILL');
      if (crashes < 5) await successorOf(box, daemon);
    }
    await hasGivenUp(box);
    expect((await box.hook('SessionStart', {}, { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' })).stdout).toBe('');
    expect(JSON.parse((await box.hook('SessionStart')).stdout).systemMessage).toContain('crashed 5 times');
    expect(await box.hook('SessionStart')).toEqual({ code: 0, stdout: '', stderr: '' });
    // As at the next login.
    await box.manager.run('start', 'saidonce.service');
    await eventually(async () => expect((await box.hook('Stop')).stdout).toBe('{}'));
  });

  it.each([
    ['invalid settings', (box) => box.configure({ briefingTokens: 'many' }), 'briefingTokens'],
    ['a newer database', (box) => openSqlite(box.home.database).exec('PRAGMA user_version = 99').close(), 'format 99'],
  ])('is not restarted over %s', async (_, spoil, cause) => {
    const box = machine();
    await box.succeeds(['install']);
    await box.succeeds(['stop']);
    spoil(box);
    for (const command of ['start', 'install'])
      expect(await box.cli([command])).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
    await hasGivenUp(box);
    const runs = box.manager.runs();

    await box.manager.run('start', 'saidonce.service');
    await hasGivenUp(box);
    expect(box.manager.runs()).toBe(runs + 1);
    expect(JSON.parse((await box.hook('SessionStart')).stdout).systemMessage).toContain(cause);
  });

  it('is not restarted, and raises no alarm, while another daemon runs', async () => {
    const box = machine();
    await box.succeeds(['install']);
    await box.succeeds(['stop']);
    await box.serve();
    await box.manager.run('start', 'saidonce.service');
    await hasGivenUp(box);
    expect([box.manager.runs(), existsSync(box.home.haltNotice)]).toEqual([2, false]);
  });
});

describe('upgrades', () => {
  /** Lays the package out as a package manager would, with its dependencies as links beside it. */
  function packageAt(box, folder, version) {
    const [modules, root] = [join(box.root, folder, 'node_modules'), join(box.root, folder, 'node_modules/saidonce')];
    const manifest = JSON.parse(read(join(CHECKOUT, 'package.json')));
    for (const name of ['dist', 'launchd', 'systemd'])
      cpSync(join(CHECKOUT, name), join(root, name), { recursive: true });
    box.file(join(root, 'package.json'), JSON.stringify({ ...manifest, version }));
    for (const name of Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies })) {
      mkdirSync(dirname(join(modules, name)), { recursive: true });
      if (!existsSync(join(modules, name)) && existsSync(join(CHECKOUT, 'node_modules', name)))
        symlinkSync(join(CHECKOUT, 'node_modules', name), join(modules, name));
    }
    return join(root, 'dist/cli/main.js');
  }

  async function installWith(box, node, program) {
    expect(await execute([node, program, 'install'], { env: box.env })).toMatchObject({ code: 0, stderr: '' });
  }

  it('survives a cleared npx cache', async () => {
    const box = machine();
    await installWith(box, process.execPath, packageAt(box, '.npm/_npx/1a2b', '7.0.0'));
    rmSync(join(box.root, '.npm'), { recursive: true });
    await box.manager.run('stop');
    await box.manager.run('start', 'saidonce.service');
    box.write(story().says('Never push to main.').replies('Understood.'));
    await eventually(async () => expect((await box.hook('SessionStart')).stdout).toContain('Never push to main'));
    expect(box.address().version).toBe('7.0.0');
  });

  it.each([true, false])('follows a package upgrade by itself (service manager: %s)', async (hasManager) => {
    const box = machine({ hasManager });
    await installWith(box, process.execPath, packageAt(box, 'lib', '7.0.0'));
    const old = box.address();
    packageAt(box, 'lib', '7.1.0');
    expect(await successorOf(box, old)).toMatchObject({ version: '7.1.0', port: old.port });
  });

  const noticeIn = async (box, variables) =>
    JSON.parse((await box.hook('SessionStart', {}, variables)).stdout).systemMessage;

  it.each([
    ['saidonce install', []],
    ['saidonce install --no-service', ['--no-service']],
  ])('tells the user once that older hooks need `%s`', async (command, flags) => {
    const box = machine();
    const older = packageAt(box, 'lib', '0.0.1');
    for (const args of [['install', ...flags], ['stop']])
      await execute([process.execPath, older, ...args], { env: box.env });
    box.file(box.settings, read(box.settings).replace(/"timeout": \d+/, '"timeout": 77'));

    await box.serve().then(({ stop }) => stop());
    const daemon = await box.serve();
    expect((await box.hook('SessionStart', {}, { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' })).stdout).not.toContain('install');
    const { systemMessage, ...forTheModel } = JSON.parse((await box.hook('SessionStart')).stdout);
    expect(systemMessage).toContain(`out of date. Run \`${command}\`.`);
    expect(JSON.stringify(forTheModel)).not.toContain('install');
    const { checks } = JSON.parse((await box.cli(['doctor', '--json'])).stdout);
    expect(checks.find(({ name }) => name === 'hooks').remedy).toBe(`Run \`${command}\`.`);

    await daemon.stop();
    await box.serve();
    expect(await noticeIn(box)).toBeUndefined();
  });

  it('says nothing of an upgrade that left the hooks as they were', async () => {
    const box = machine();
    await installWith(box, process.execPath, packageAt(box, 'lib', '0.0.1'));
    await box.succeeds(['start']);
    expect(await noticeIn(box)).toBeUndefined();
  });

  it('leaves a daemon in the foreground answering hooks, and naming the command that replaces it', async () => {
    const box = machine();
    box.write(story().says('Never push to main.').replies('Understood.'));
    for (const args of [['install', '--no-service'], ['learn']]) await box.succeeds(args);
    const program = packageAt(box, 'lib', '0.0.1');
    const ended = execute([process.execPath, program, 'serve'], { env: box.env });
    await eventually(async () => expect((await box.hook('SessionStart')).stdout).toContain('Never push to main'));
    rmSync(dirname(program), { recursive: true });

    const { systemMessage, hookSpecificOutput } = JSON.parse(
      (await box.hook('SessionStart', { session_id: 'next', source: 'startup' })).stdout,
    );
    expect(systemMessage).toContain('Run `saidonce start`');
    expect(hookSpecificOutput.additionalContext).toContain('Never push to main');
    expect(await noticeIn(box)).toBeUndefined();
    const mcp = await askDaemon(box.home, { method: 'POST', url: '/v1/mcp', body: '{}' });
    expect([mcp.status, JSON.parse(mcp.body).message]).toEqual([503, expect.stringContaining('`saidonce start`')]);

    await box.succeeds(['start']);
    await ended;
    expect(await noticeIn(box)).toBeUndefined();
  });

  it('goes back from its copy to a package that was away', async () => {
    const box = machine();
    await installWith(box, process.execPath, packageAt(box, 'lib', '7.0.0'));
    await box.manager.run('stop');
    rmSync(join(box.root, 'lib'), { recursive: true });
    await box.manager.run('start', 'saidonce.service');
    const copy = await successorOf(box, { pid: 0 });
    packageAt(box, 'lib', '7.1.0');
    expect(await successorOf(box, copy)).toMatchObject({ version: '7.1.0' });
  });

  it('waits for the driver that npm is still building', async () => {
    const box = machine();
    await installWith(box, process.execPath, packageAt(box, 'lib', '7.0.0'));
    await box.manager.run('stop');
    const driver = join(box.root, 'lib/node_modules', DRIVER);
    rmSync(driver);
    // A stand-in that leaves a trace of having been tried.
    const tried = join(box.root, 'tried');
    box.file(
      `${driver}.js`,
      `require('fs').writeFileSync(${JSON.stringify(tried)}, ''); throw new Error('Not built');`,
    );
    await box.manager.run('start', 'saidonce.service');
    await eventually(() => expect(existsSync(tried)).toBe(true));
    box.file(`${driver}.js`, `module.exports = require(${JSON.stringify(join(CHECKOUT, 'node_modules', DRIVER))});`);
    await eventually(async () => expect((await box.hook('Stop')).stdout).toBe('{}'));
  });

  it('survives a Node upgrade that takes the old Node and its global packages away', async () => {
    const box = machine();
    const [before, after] = ['v1.0.0', 'v1.0.1'].map((version) => join(box.root, '.nvm/versions', version));
    mkdirSync(join(before, 'bin'), { recursive: true });
    copyFileSync(realpathSync(process.execPath), join(before, 'bin/node'));
    symlinkSync(join(realpathSync(process.execPath), '../../lib'), join(before, 'lib'));
    await installWith(box, join(before, 'bin/node'), packageAt(box, '.nvm/versions/v1.0.0/global', '7.0.0'));
    await box.manager.run('stop');

    renameSync(before, after);
    rmSync(join(after, 'global'), { recursive: true });
    box.program('node', 'exit 1');
    await box.manager.run('start', 'saidonce.service');
    await eventually(async () => expect((await box.hook('Stop')).stdout).toBe('{}'));

    await box.manager.run('stop');
    rmSync(after, { recursive: true });
    await box.manager.run('start', 'saidonce.service');
    await eventually(() => expect(box.manager.isRunning()).toBe(false));
    expect(JSON.parse((await box.hook('SessionStart')).stdout).systemMessage).toContain('The Node that it was');
  });
});
