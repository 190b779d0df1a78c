// Commands to start a daemon `under`, which change or record what the system does for it.
import { canRun } from './needs.js';

export const WHY_NO_STRACE = canRun('strace', '-qq', '-e', 'trace=none', 'true')
  ? undefined
  : 'strace is not installed, or may not trace';

/** `-D` leaves the daemon our own child, and `-y` names the file behind each descriptor. */
export const tracing = (calls, log) => ['strace', '-Dfqqy', '--seccomp-bpf', '-o', log, '-e', `trace=${calls}`];

export const failing = (call, error) => [...tracing(call, '/dev/null'), '-e', `inject=${call}:error=${error}`];

/** SIGKILL, as a call is made on one file for the `nth` time. Under `--seccomp-bpf`, strace would send none. */
export const killedAt = (call, path, nth = 1) => [
  ...'strace -Dfqq -o /dev/null'.split(' '),
  `--trace-path=${path}`,
  `--trace=${call}`,
  `--inject=${call}:signal=KILL:when=${nth}`,
];

/** Root reads any file, whatever its mode, until it gives that up. */
export const BOUND_BY_MODES =
  process.getuid() === 0 ? ['setpriv', '--inh-caps=-all', '--bounding-set=-dac_override,-dac_read_search'] : [];
