// Checks of what `install` wrote into the agent's files.

import { DEFAULT_AGENT } from '../../agents/index.ts';
import { HOOK_TIMEOUT_SECONDS } from '../../core/hook.ts';
import { REVIEW_SKILL } from '../../core/review-skill.ts';
import { countOf } from '../../core/text.ts';
import type { Home } from '../../home/paths.ts';
import { contentOf, entryChanges, hookEntries, mcpServer, skillChanges, usersSkillFile } from '../client-file.ts';
import type { FoundDaemon } from '../control.ts';
import { hasCurl } from '../install.ts';
import { readInstallation } from '../installation.ts';
import { type ProgramResult, runProgram } from '../shell.ts';
import { inForceFirst } from '../superseded.ts';
import { type CheckResult, failure, INSTALL, ok, RESTART, warning } from './result.ts';

const SLOW_HOOK_MS = 300;

const { setup } = DEFAULT_AGENT;

/** Runs a command as the client would in a headless session, where a hook uses up no notice. */
const runAsClient = (command: string): ProgramResult =>
  runProgram(['/bin/sh', '-c', command], {
    input: setup.probe.payload,
    env: { ...process.env, ...setup.probe.env },
    timeout: HOOK_TIMEOUT_SECONDS * 1000,
  });

export function checkHooks(home: Home): CheckResult {
  const file = setup.hookFile(home);
  const { ours, commands, disabledBy } = contentOf(file);
  if (ours.length === 0) return failure(`None of ours is in ${file.path}.`, INSTALL);
  if (disabledBy) return failure(`"${disabledBy}" is set in ${file.path}.`, 'Remove that setting.');
  const wanted = hookEntries(home);
  if (entryChanges(home, file, wanted).length === 0) return ok(`${ours.length} in ${file.path}`);
  const hasEveryCommand =
    commands.length === wanted.length &&
    wanted.every(({ hook, command }) => commands.some((each) => each.hook === hook && each.command === command));
  return hasEveryCommand
    ? warning(`Those in ${file.path} work, but with other tools or timeouts than this version sets.`, INSTALL)
    : failure(`Those in ${file.path} are incomplete, edited, or for another version or home.`, INSTALL);
}

export function checkHookReplies(home: Home): CheckResult | undefined {
  const runs = contentOf(setup.hookFile(home)).commands.map(({ hook, command }) => {
    const began = performance.now();
    const outcome = runAsClient(command);
    return { hook, isAnswered: outcome.ok && outcome.output === '{}', ms: Math.round(performance.now() - began) };
  });
  if (runs.length === 0) return undefined;

  const silent = runs.filter(({ isAnswered }) => !isAnswered).map(({ hook }) => hook);
  if (silent.length === runs.length)
    return failure(
      'No hook got an answer from the daemon.',
      hasCurl() ? RESTART : 'Install curl, which the hooks run.',
    );
  if (silent.length > 0) return failure(`${silent.join(', ')} got no answer from the daemon.`, INSTALL);

  const times = runs.map(({ ms }) => ms).sort((a, b) => a - b);
  const median = times[times.length >> 1] ?? 0;
  const detail = `${countOf(runs.length, 'command')} answered: median ${median} ms, slowest ${times.at(-1)} ms`;
  return median > SLOW_HOOK_MS
    ? warning(detail, 'Each prompt and shell command waits this long. See what keeps the machine, or curl, busy.')
    : ok(detail);
}

export function checkMcp(home: Home, daemon?: FoundDaemon): CheckResult {
  const [file] = inForceFirst(setup.serverFile(home));
  const { server, ours } = contentOf(file);
  if (!server) return failure(`It is not in ${file.path}.`, INSTALL);
  if (ours.length === 0)
    return warning(`The "saidonce" in ${file.path} is your own.`, `To have ours instead, remove it. ${INSTALL}`);
  if (daemon && server.url !== mcpServer(home, daemon.port).url)
    return failure(`It names ${server.url}, but the daemon has port ${daemon.port}.`, INSTALL);
  if (daemon && !runAsClient(server.headersCommand ?? '').output.includes(daemon.token))
    return failure('Its headersHelper does not give the token.', `${INSTALL} ${RESTART}`);
  return ok(`${server.url} in ${file.path}`);
}

/** Only a warning, as everything else works without it. */
export function checkSkill(home: Home, daemon?: FoundDaemon): CheckResult | undefined {
  const own = usersSkillFile(home);
  if (own) return warning(`${own} is your own.`, `To have ours instead, remove it. ${INSTALL}`);
  const port = daemon?.port ?? readInstallation(home)?.port;
  if (port === undefined) return undefined;
  const [outdated] = skillChanges(home, port);
  if (outdated) return warning(`${outdated.path} is missing, edited, or for another version or port.`, INSTALL);
  return ok(`/${REVIEW_SKILL} in ${setup.skillPaths(home).skill}`);
}
