// Stands in for `systemctl` and `launchctl`: node fake-manager.js STATE-FOLDER ARGS…
// It really runs the service's command, in a bare environment, and starts it again whenever it fails.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const [state, ...args] = process.argv.slice(2);
const [verb, ...operands] = args.filter((arg) => arg !== '--user');
const inState = (name) => join(state, name);
const has = (name) => existsSync(inState(name));
const mark = (name, text = '') => writeFileSync(inState(name), text);
const unmark = (name) => rmSync(inState(name), { force: true });

async function supervise(launcher) {
  let [child, isStopping] = [undefined, false];
  process.on('SIGTERM', () => {
    isStopping = true;
    child.kill();
    child.kill('SIGCONT');
  });
  for (let status = 1; status !== 0 && !isStopping; ) {
    appendFileSync(inState('runs'), 'run\n');
    child = spawn('/bin/sh', [launcher], { stdio: 'ignore' });
    [status] = await once(child, 'exit');
  }
  unmark('running');
}

function start(launcher) {
  if (has('running')) return;
  const how = { env: { HOME: process.env.HOME, PATH: '/usr/bin:/bin' }, detached: true, stdio: 'ignore' };
  const supervisor = spawn(process.execPath, [process.argv[1], state, 'supervise', launcher], how);
  mark('running', String(supervisor.pid));
  supervisor.unref();
}

async function stop() {
  unmark('loaded');
  if (has('running')) process.kill(Number(readFileSync(inState('running'), 'utf8')));
  while (has('running')) await sleep(20);
}

function launcherOfUnit(unit) {
  const text = readFileSync(join(process.env.HOME, '.config/systemd/user', unit), 'utf8');
  return JSON.parse(/^ExecStart=\/bin\/sh (.*)$/m.exec(text)[1]).replace(/([%$])\1/g, '$1');
}

function launcherOfPlist(path) {
  const [, escaped] = /<string>(.*saidonce\.sh)<\/string>/.exec(readFileSync(path, 'utf8'));
  return escaped.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
}

/** One that returns false fails. */
const VERBS = {
  supervise,
  'show-environment': () => true,
  'daemon-reload': () => true,
  'reset-failed': () => true,
  'is-enabled': () => has('enabled'),
  enable: () => mark('enabled'),
  disable: () => unmark('enabled'),
  start: (unit) => start(launcherOfUnit(unit)),
  stop,
  print: (target) => target.split('/').length === 2 || has('loaded'),
  'print-disabled': () => has('enabled') || console.log('"saidonce" => disabled'),
  bootstrap(_, plist) {
    if (has('loaded')) return false;
    mark('loaded', launcherOfPlist(plist));
    return start(launcherOfPlist(plist));
  },
  kickstart: () => start(readFileSync(inState('loaded'), 'utf8')),
  bootout: stop,
};

if (verb !== 'supervise') appendFileSync(inState('calls'), `${args.join(' ')}\n`);
if (has('unreachable')) console.error('Failed to connect to bus');
process.exitCode = has('unreachable') || (await VERBS[verb](...operands)) === false ? 1 : 0;
