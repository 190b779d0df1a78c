/** Whether a later attempt is at the job that failed, and how the two differ. */

import { distance } from 'fastest-levenshtein';
import { unique } from '../../../core/collections.ts';
import type { Change } from '../../../core/kinds/claim.ts';
import { baseName } from '../../../core/paths.ts';
import { isCosmetic } from '../../../shell/commands.ts';
import { projectPath } from '../../../shell/folders.ts';
import { isFlag, lettersIn } from '../../../shell/parse.ts';
import { toolNamed, unversioned } from '../../../shell/tools.ts';
import {
  type Attempt,
  acts,
  folderOf,
  isFleeting,
  levelled,
  scriptFedTo,
  startedAt,
  titleAsTyped,
  usesUtility,
} from '../attempt.ts';
import type { Diagnosis } from '../causes/diagnosis.ts';
import { briefly, isBrief } from '../quoting.ts';

/** An option with the word that follows it, or operands that follow none. */
export type Phrase = [string, ...string[]];

/** All that differs between a failed attempt and a later one at the same job. */
export interface Difference {
  /** How, where and with what it was started. */
  surroundings: Change[];
  removed: Phrase[];
  added: Phrase[];
  /** It ran in another checkout, or on a script that was rewritten. */
  hasMore: boolean;
}

/** A failure, a later success of its job, and all that lies between them. */
export interface Pair extends Difference {
  diagnosis: Diagnosis;
  failed: Attempt;
  retry: Attempt;
  between: Attempt[];
  /** Those of `between` that may have changed something. */
  changes: Attempt[];
}

const MAX_SETTINGS = 2;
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
export const wrapperAround = (failed: Attempt, later: Attempt): string | undefined =>
  launching(failed, later)?.launcher.join(' ');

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

/** The system's utilities take `-n -E` as `-nE`. */
const unbundled = (arg: string): string[] => (/^-[A-Za-z]{2,3}$/.test(arg) ? lettersIn(arg) : [arg]);

function wordsOf(attempt: Attempt, ignoresFolders: boolean): string[] {
  const { command, job } = attempt;
  const args = usesUtility(attempt) ? attempt.args.flatMap(unbundled) : attempt.args;
  const title = job.split(' ');
  const words = command ? args.filter((arg) => !isCosmetic(arg) && !(arg === 'run' && title.includes(arg))) : args;
  return words.map((word) => (ignoresFolders && !isFlag(word) && isBrief(word) ? baseName(word) : word));
}

/** The runs of `words` that `others` lacks. */
function phrasesOnlyIn(words: string[], others: string[], areOptions: boolean): Phrase[] {
  const spare = others.map(levelled);
  const phrases: Phrase[] = [];
  let open: Phrase | undefined;
  for (const word of words) {
    const at = spare.indexOf(levelled(word));
    if (at >= 0) spare.splice(at, 1);
    const isFull = open !== undefined && isFlag(open[0]) && (open.length > 1 || open[0].includes('='));
    if (at >= 0 || areOptions || isFull || (isFlag(word) && open?.join() !== '--')) open = undefined;
    if (at >= 0) continue;
    if (open) open.push(word);
    else phrases.push((open = [word]));
  }
  return phrases;
}

/** A value that is computed or temporary is this occasion's own, and an address may hold a secret. */
const shownSetting = (setting: string): string =>
  setting.replace(/^(\w+)=([^]*)/, (whole, name: string, value: string) =>
    isBrief(whole) && !/redacted|:\/\/|\$(?!HOME|PWD|PATH|\(pwd\))|\s|\/te?mp\/|[\da-f]{8}/i.test(value)
      ? whole
      : `${name}=…`,
  );

function changedSettings(failed: Attempt, retry: Attempt): Change[] {
  const changes: Change[] = [];
  if (titleAsTyped(retry) !== titleAsTyped(failed)) changes.push({ type: 'launcher', command: titleAsTyped(retry) });

  const fresh = retry.variables.filter((setting) => !failed.variables.includes(setting));
  const settings = unique(fresh.map(shownSetting))
    .filter(isBrief)
    .slice(0, MAX_SETTINGS + 1);
  if (settings.length > 0) changes.push({ type: 'variables', settings });

  if (retry.call.leftSandbox && !failed.call.leftSandbox) changes.push({ type: 'sandbox' });
  if (!failed.call.result.output.includes('timed out')) return changes;
  const [before = 0, after = 0] = [failed, retry].map(({ call }) => call.timeoutMs);
  if (retry.call.inBackground) changes.push({ type: 'background' });
  else if (after > before) changes.push({ type: 'timeout', seconds: Math.round(after / 1000) });
  return changes;
}

export function differenceOf(failed: Attempt, retry: Attempt, root: string): Difference {
  const [from, to] = [failed, retry].map(({ call, command }) => (command ? folderOf(call, root, command) : root));
  const [place, newPlace] = [from, to].map((folder) => projectPath(root, folder));
  const hasMoved = place !== undefined && newPlace !== undefined && place !== newPlace;
  const [before, after] = [wordsOf(failed, hasMoved), wordsOf(retry, hasMoved)];
  const isTool = !failed.command;
  return {
    surroundings: [
      ...changedSettings(failed, retry),
      ...(hasMoved ? [{ type: 'folder', folder: newPlace } as const] : []),
    ],
    removed: phrasesOnlyIn(before, after, isTool),
    added: phrasesOnlyIn(after, before, isTool),
    hasMore: (from !== to && !hasMoved) || scriptFedTo(failed) !== scriptFedTo(retry),
  };
}

/** As it is told: without values that are this occasion's own. */
export const shownPhrase = (phrase: string[]): string =>
  briefly(phrase.map((word) => (word.endsWith('=') ? `${word}""` : word)));

const lettersOf = (name: string): string => name.toLowerCase().replace(/[^\p{L}\d]/gu, '');

/** Whether two names differ only by their punctuation, or by a letter or two. */
export function isRespelling(guess: string, real: string): boolean {
  const [a, b] = [lettersOf(guess), lettersOf(real)];
  return distance(a, b) <= Math.min(2, Math.min(a.length, b.length) / 3);
}

/** Whether one name reads as a wrong guess at the other. */
export function areAlike(guess: string, real: string): boolean {
  const [a, b] = [lettersOf(guess), lettersOf(real)];
  const shortest = Math.min(a.length, b.length);
  const isPart = (a.includes(b) || b.includes(a)) && shortest * 3 >= Math.max(a.length, b.length);
  return a === b || (shortest > 2 && (isPart || distance(a, b) <= shortest / 3));
}
