// Checks of what `install` wrote into the agent's files.

import { PROBE } from '../../agents/hook-protocol.ts';
import { LAYOUTS } from '../../agents/layout.ts';
import { titleOf } from '../../core/agents.ts';
import { HOOK_TIMEOUT_SECONDS } from '../../core/hook.ts';
import { countOf } from '../../core/text.ts';
import type { Home } from '../../home/paths.ts';
import type { Profile } from '../../home/profiles.ts';
import { shellWord } from '../../shell/quote.ts';
import { contentOf, entryChanges } from '../client-file.ts';
import {
  distrustedIn,
  hookEntries,
  mcpServer,
  serverEntries,
  serverFilesOf,
  setupOf,
  skillChanges,
  usersSkillFile,
} from '../connection.ts';
import type { FoundDaemon } from '../control.ts';
import { hasCurl } from '../install.ts';
import { readInstallation } from '../installation.ts';
import { type ProgramResult, runProgram } from '../shell.ts';
import { type CheckResult, failure, INSTALL, ok, RESTART, warning } from './result.ts';

const SLOW_HOOK_MS = 300;

/** Runs a command as the client would in a headless session, where a hook uses up no notice. */
const runAsClient = (profile: Profile, command: string): ProgramResult =>
  runProgram(['/bin/sh', '-c', command], {
    input: PROBE,
    env: { ...process.env, ...setupOf(profile).probeEnv },
    timeout: HOOK_TIMEOUT_SECONDS * 1000,
  });

export function checkHooks(home: Home, profile: Profile): CheckResult {
  const file = setupOf(profile).hookFile(profile.places);
  const { ours, commands, disabledBy } = contentOf(file);
  if (ours.length === 0) return failure(`None of ours is in ${file.path}.`, INSTALL);
  if (disabledBy) return failure(`"${disabledBy}" is set in ${file.path}, so no hook runs.`, 'Remove that setting.');
  const wanted = hookEntries(home, profile);
  if (entryChanges(home, file, wanted).length === 0) return ok(`${ours.length} in ${file.path}`);
  const hasEveryCommand =
    commands.length === wanted.length &&
    wanted.every(({ hook, command }) => commands.some((each) => each.hook === hook && each.command === command));
  return hasEveryCommand
    ? warning(`Those in ${file.path} work, but with other tools or timeouts than this version sets.`, INSTALL)
    : failure(`Those in ${file.path} are incomplete, edited, or for another version or home.`, INSTALL);
}

export function checkTrust(profile: Profile): CheckResult | undefined {
  const { trust, hookFile } = setupOf(profile);
  const { agent, places } = profile;
  const { commands } = contentOf(hookFile(places));
  if (!trust || commands.length === 0) return undefined;
  const { path } = trust.file(places);
  const faults = [...distrustedIn(profile)].map(([standing, hooks]) => {
    const which = hooks.length === commands.length ? 'our hooks' : hooks.map(({ hook }) => hook).join(', ');
    return `${which} (${standing})`;
  });
  if (faults.length === 0) return ok(`all ${commands.length} are trusted in ${path}`);
  const command = places.agent.isMoved ? `${LAYOUTS[agent].variable}=${shellWord(places.agent.folder)} ` : '';
  return failure(`${titleOf(agent)} skips ${faults.join(' and ')}, going by ${path}.`, trust.step(command));
}

export function checkHookReplies(profile: Profile): CheckResult | undefined {
  const runs = contentOf(setupOf(profile).hookFile(profile.places)).commands.map(({ hook, command }) => {
    const began = performance.now();
    const outcome = runAsClient(profile, command);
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

export function checkMcp(home: Home, profile: Profile, daemon?: FoundDaemon): CheckResult {
  const [file] = serverFilesOf(profile);
  const { server, taken: [own] = [], disabledBy } = contentOf(file);
  if (!server) return failure(`It is not in ${file.path}.`, INSTALL);
  if (own)
    return warning(
      `The "${own.path.at(-1)}" in ${file.path} is your own.`,
      `To have ours instead, remove it. ${INSTALL}`,
    );
  if (disabledBy) return warning(`"${disabledBy}" is set in ${file.path}.`, 'To let the agent search, remove that.');
  if (daemon && server.url !== mcpServer(home, daemon.port).url)
    return failure(`It names ${server.url}, but the daemon has port ${daemon.port}.`, INSTALL);
  if (daemon && !runAsClient(profile, server.headersCommand ?? '').output.includes(daemon.token))
    return failure('Its helper for headers does not give the token.', `${INSTALL} ${RESTART}`);
  if (daemon && entryChanges(home, file, serverEntries(home, profile, daemon.port)).length > 0)
    return warning(`What ${file.path} has is incomplete, edited, or for another version.`, INSTALL);
  return ok(`${server.url} in ${file.path}`);
}

/** Only a warning, as everything else works without it. */
export function checkSkill(home: Home, profile: Profile, daemon?: FoundDaemon): CheckResult | undefined {
  const own = usersSkillFile(profile);
  if (own) return warning(`${own} is your own.`, `To have ours instead, remove it. ${INSTALL}`);
  const port = daemon?.port ?? readInstallation(home)?.port;
  if (port === undefined) return undefined;
  const [outdated] = skillChanges(home, profile, port);
  if (outdated) return warning(`${outdated.path} is missing, edited, or for another version or port.`, INSTALL);
  const { skillCommand, skillFiles } = setupOf(profile);
  return ok(`${skillCommand} in ${skillFiles(profile.places)[0].path}`);
}
