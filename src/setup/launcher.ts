import { delimiter, isAbsolute } from 'node:path';
import { noticeReply } from '../agents/hook-protocol.ts';
import { LAYOUTS } from '../agents/layout.ts';
import { AGENT_NAMES } from '../core/agents.ts';
import { unique } from '../core/collections.ts';
import { MALLOC_TUNING } from '../daemon/v8.ts';
import { PACKAGE_ROOT } from '../home/package.ts';
import type { Home } from '../home/paths.ts';
import { IS_PREBUILT, PREBUILT_NAPI } from '../home/sqlite.ts';
import { shellWord } from '../shell/quote.ts';
import { fileChange, type SetupStep } from './change.ts';
import { homeAsInstalled, type Installation, managedService, servicePaths } from './installation.ts';
import { copyChanges, entryIn, packageRoots } from './package.ts';

const MAX_CRASHES = 5;
const CRASH_MINUTES = 5;

/** Opens the last line of a service that will not try again. */
export const HALTED = 'saidonce has stopped learning:';

/** The reply that tells the user so, at the start of their next session. */
export const haltReply = (reason: string): string =>
  noticeReply(`${HALTED} ${reason} Any guards are off. \`saidonce doctor\` says more.`);

/** A service gets no shell's PATH. Folders that last only as long as this command or terminal are left out. */
function lastingPath(): string {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/bin', '/bin'];
  const isLasting = (folder: string): boolean => isAbsolute(folder) && !/node_modules|fnm_multishells/.test(folder);
  return unique(folders.filter(isLasting)).join(delimiter);
}

/** This Node, then the one on the PATH, then its siblings: version managers keep each in a folder named for it. */
function nodeCandidates(): string {
  const [, before, after] = /^(.*?\/)v?\d+\.\d+\.\d+[^/]*(\/.*)$/.exec(process.execPath) ?? [];
  const siblings = before && after ? [`${shellWord(before)}*${shellWord(after)}`] : [];
  return [shellWord(process.execPath), '"$(command -v node)"', ...siblings].join(' ');
}

function launcherFor(home: Home, installation: Installation): string {
  const { output, starts } = servicePaths(home);
  const { agents } = homeAsInstalled(home, installation);
  const moved = AGENT_NAMES.filter((name) => agents[name].agent.isMoved);
  const variables = {
    SAIDONCE_HOME: home.folder,
    SAIDONCE_PACKAGE: PACKAGE_ROOT,
    SAIDONCE_PORT: String(installation.port),
    SAIDONCE_SERVICE: managedService(installation)?.manager ?? 'detached',
    ...Object.fromEntries(moved.map((name) => [LAYOUTS[name].variable, agents[name].agent.folder])),
    PATH: lastingPath(),
    ...MALLOC_TUNING,
  };
  const orSameMajor = IS_PREBUILT ? '' : ` || process.versions.modules == ${process.versions.modules}`;

  return `#!/bin/sh
# Written by saidonce, and run by its service. With \`which\` it only prints the Node and the program that it would run.
unset ${AGENT_NAMES.map((name) => LAYOUTS[name].variable).join(' ')}
${Object.entries(variables)
  .map(([name, value]) => `export ${name}=${shellWord(value)}`)
  .join('\n')}
output=${shellWord(output)}
starts=${shellWord(starts)}
cd / || exit

# The database driver loads on any Node with a recent Node-API, and on an older one that it was built for.
node=
for candidate in ${nodeCandidates()}; do
  "$candidate" -e 'process.exit(process.versions.napi >= ${PREBUILT_NAPI}${orSameMajor} ? 0 : 1)' 2>/dev/null &&
    node=$candidate && break
done
program=
for candidate in ${packageRoots(home).map(entryIn).map(shellWord).join(' ')}; do
  [ -f "$candidate" ] && program=$candidate && break
done
[ "$1" = which ] && printf '%s\\n' "node=$node" "program=$program" && exit

mv -f "$output" "$output.1" 2>/dev/null
exec >"$output" 2>&1

# Status 0 tells the service manager not to try again. The next login begins with a clean record.
halt() {
  rm -f "$starts"
  echo ${shellWord(HALTED)} "$1"
  printf ${shellWord(haltReply('%s'))} "$1" >${shellWord(home.haltNotice)}
  exit 0
}
[ -n "$node" ] || halt 'The Node that it was installed with is gone, and no other will do. Install Node 22.14 or later.'
[ -n "$program" ] || halt 'Its program is gone.'

# A daemon that stops in good order empties this list, so each line of it is a crash.
now=$(date +%s)
crashes=$(awk -v since=$((now - ${CRASH_MINUTES * 60})) '$1 > since' "$starts" 2>/dev/null | wc -l)
[ "$crashes" -lt ${MAX_CRASHES} ] || halt 'It crashed ${MAX_CRASHES} times in ${CRASH_MINUTES} minutes.'
echo "$now" >>"$starts"

exec "$node" "$program" serve
`;
}

/** What any service runs. It lies in our home, so that no upgrade can take it away. */
export const launcherChanges = (home: Home, installation: Installation): SetupStep[] => [
  ...copyChanges(home),
  ...fileChange('Write the launcher', servicePaths(home).launcher, launcherFor(home, installation), { mode: 0o700 }),
];
