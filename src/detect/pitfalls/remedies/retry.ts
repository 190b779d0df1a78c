import { baseName } from '../../../core/paths.ts';
import { toolNamed, unversioned } from '../../../shell/tools.ts';
import { type Attempt, acts, isFleeting, startedAt, usesUtility } from '../attempt.ts';
import type { Diagnosis } from '../causes/diagnosis.ts';

/** It only rehearses the job. */
const REHEARSES = /^(?:-h|--(?:help|version|dry-run|list|no-run|collect-only))$/;

/** `npm test` and `pnpm run test` ask for the same script. */
const plainJob = ({ job }: Attempt): string =>
  unversioned(job).replace(/^(\S+)(?: run)? /, (start, program) =>
    toolNamed(program).job === 'node packages' ? 'npm ' : start,
  );

const isSameJob = (a: Attempt, b: Attempt): boolean => plainJob(a) === plainJob(b);

const rehearses = ({ args }: Attempt): boolean => args.some((arg) => REHEARSES.test(arg));

/** `outer` as a launcher of `inner`'s program, such as `docker compose exec db` is of `psql`. */
function launching(outer: Attempt, inner: Attempt): Attempt | undefined {
  const program = baseName(inner.program);
  const start = outer.args.findIndex((arg) => baseName(arg) === program) + 1;
  if (start === 0 || !acts(outer) || usesUtility(outer)) return undefined;
  const started = startedAt(outer, start);
  // `brew install jq` names the program too, and gives it nothing to do.
  const isGivenWork = inner.program.includes('/') || started.args.some((arg) => inner.args.includes(arg));
  return isSameJob(started, inner) && isGivenWork ? started : undefined;
}

/** The words before a job that a missing program was only wrapped around, as in `proxy git status`. */
export function wrapperAround(failed: Attempt, later: Attempt): string | undefined {
  const started = launching(failed, later);
  return started?.launcher.join(' ');
}

/** A later attempt, if it is at the job that failed. */
export function asRetry(later: Attempt, failed: Attempt, { cause }: Diagnosis): Attempt | undefined {
  if (isFleeting(later) || rehearses(later) !== rehearses(failed)) return undefined;
  if (isSameJob(later, failed)) return acts(later) === acts(failed) ? later : undefined;
  if (!later.command || !failed.command) return undefined;
  if (cause.type === 'program') {
    const spelled = ({ program, args }: Attempt): string => [program, ...args].join('-');
    const doesTheSame =
      failed.args.length > 0 && (failed.args.join() === later.args.join() || spelled(failed) === spelled(later));
    if (doesTheSame || wrapperAround(failed, later) !== undefined) return later;
  }
  if (cause.type === 'subcommand' || cause.type === 'script') {
    const [before = ''] = failed.job.split(` ${cause.name}`);
    if (later.job.startsWith(`${before} `)) return later;
  }
  return launching(later, failed);
}
