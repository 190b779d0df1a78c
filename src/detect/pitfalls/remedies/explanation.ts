/** Which of the differences between a failure and its retry was the remedy. */

import { unique, uniqueBy } from '../../../core/collections.ts';
import type { Change, Remedy } from '../../../core/kinds/claim.ts';
import { baseName } from '../../../core/paths.ts';
import { checkKindOf } from '../../../shell/commands.ts';
import { isFlag } from '../../../shell/parse.ts';
import { isRisky } from '../../../shell/risk.ts';
import { type Attempt, attemptsOf, namesIn, starterOf, titleAsTyped, usesUtility } from '../attempt.ts';
import type { Diagnosis } from '../causes/diagnosis.ts';
import { holdsWord } from '../causes/refused.ts';
import { isWorkInProgress } from '../classes.ts';
import { briefly, isBrief } from '../quoting.ts';
import { asLookup, prepares, shownStep } from './between.ts';
import { areAlike, isRespelling, type Pair, type Phrase, shownPhrase, wrapperAround } from './difference.ts';

const MAX_STEPS = 2;
const MAX_PHRASES = 2;
const NARROWS = /^--?(?:[ekmt]|run|filter|grep|testNamePattern)$/;
const ASKS_FOR_OPERAND = /\bspecify\b|required arguments?\b|arguments are required|missing (?:argument|operand)/i;
/** The job never got as far as the code, so neither edits nor other operands explain why it later ran. */
export const LACK =
  /not found|no such file|o module named|cannot find|could ?n[o']t find|no \S+ .{0,40}found|does not contain|not set|not defined|\bmissing\b|no value for|required|no password|credentials|bad interpreter|failed to spawn|no \w+ files|connection refused/i;
const NO_PACKAGE = /\b(?:module|package)\b|command not found|failed to spawn/i;
const INSTALLS = / (?:install|ci|sync|restore|tidy)$/;
const IDENTIFIER = /[\w@][\w@.:/-]*/g;

export function lacksSomething({ cause, line, failureClass }: Diagnosis): boolean {
  if (cause.type !== 'error') return true;
  return LACK.test(line) && (!isWorkInProgress(failureClass) || /\b(?:module|package|refused)\b/i.test(line));
}

const isTest = ({ inner }: Attempt): boolean => inner !== undefined && checkKindOf(inner) === 'test';

/** Every argument of a tool is one. `+nightly` is one too. */
const isOption = ({ command }: Attempt, [word]: Phrase): boolean => !command || /^(?:--?|\+)\w|^--$/.test(word);

const nameOf = ([word]: Phrase): string => word.split('=')[0] ?? '';

/** The diagnostic speaks of the option, or of a word in its name. */
function bearsOn(line: string, phrase: Phrase): boolean {
  const said = line.toLowerCase().split(/[^a-z\d]+/);
  const words =
    nameOf(phrase)
      .toLowerCase()
      .match(/[a-z]{4,}/g) ?? [];
  return line.split(/[\s:'"`,]+/).includes(nameOf(phrase)) || words.some((word) => said.includes(word));
}

/** The trace keeps some parameters under names of its own, which the tool would not know. */
const isRenamedField = ({ command, call }: Attempt, phrase: Phrase): boolean =>
  !command && call.input.options?.[nameOf(phrase)] === undefined;

function changeOf({ failed, retry }: Pair, gone: Phrase[], fresh: Phrase[]): Remedy['change'] {
  const isNewValue = (phrase: Phrase): boolean => gone.some((other) => nameOf(other) === nameOf(phrase));
  const shown = (phrase: Phrase, withValue: boolean): string =>
    withValue ? shownPhrase(phrase.map((word) => (word === retry.call.branch ? '…' : word))) : nameOf(phrase);
  const dropped = gone.filter((phrase) => !fresh.some((other) => nameOf(other) === nameOf(phrase)));
  const gap = failed.command ? ' ' : ', ';
  return {
    type: 'arguments',
    added: unique(fresh.map((phrase) => shown(phrase, failed.command !== undefined || isNewValue(phrase)))).join(gap),
    removed: unique(dropped.map((phrase) => shown(phrase, failed.command !== undefined))).join(gap),
  };
}

/** The error asked what to work on, and the retry said. */
function byOperand({ diagnosis, failed, removed, added, changes }: Pair): Remedy | undefined {
  const [operand, ...more] = added.filter((phrase) => !isOption(failed, phrase));
  const isOnly = more.length + changes.length === 0 && removed.every((phrase) => isOption(failed, phrase));
  if (operand?.length !== 1 || !isOnly || !ASKS_FOR_OPERAND.test(diagnosis.line)) return undefined;
  return { change: { type: 'arguments', added: briefly(operand), removed: '' } };
}

/** The options that the diagnostic speaks of, or else the few that are all the difference. Another operand is another request. */
function byOptions(pair: Pair): Remedy | undefined {
  const { diagnosis, failed, retry, removed, added, hasMore, changes } = pair;
  const { line, failureClass, subject } = diagnosis;
  const optionsIn = (phrases: Phrase[]): Phrase[] => phrases.filter((phrase) => isOption(failed, phrase));
  const isBearing = (phrase: Phrase): boolean => bearsOn(line, phrase);
  const [allGone, allFresh] = [optionsIn(removed), optionsIn(added)];
  const isNamed = [...allGone, ...allFresh].some(isBearing);
  // A tool's parameter that only has another value asks for something else.
  const isRevalued = (phrase: Phrase): boolean =>
    allGone.some((other) => nameOf(other) === nameOf(phrase)) &&
    allFresh.some((other) => nameOf(other) === nameOf(phrase));
  const counts = (phrase: Phrase): boolean =>
    isNamed ? isBearing(phrase) : failed.command !== undefined || !isRevalued(phrase);
  const [gone, fresh] = [allGone.filter(counts), allFresh.filter(counts)];
  if (gone.length + fresh.length === 0 || Math.max(gone.length, fresh.length) > MAX_PHRASES) return undefined;

  // Most options that turn a red check green make it check less.
  if (isTest(failed) && allFresh.some((phrase) => NARROWS.test(nameOf(phrase)))) return undefined;
  if (!isNamed && (isWorkInProgress(failureClass) || usesUtility(failed))) return undefined;
  if (failureClass === 'state_conflict' || (subject !== undefined && gone.length > 0)) return undefined;
  if (fresh.some((phrase) => isRenamedField(retry, phrase))) return undefined;
  if (failed.command && (fresh.some(isRevalued) || !gone.flat().every(isBrief))) return undefined;

  // With less asked of it, or with other values, it may have worked for that reason.
  const isOnly = removed.length + added.length === gone.length + fresh.length && !hasMore;
  const isSure = changes.length === 0 && (isOnly || (isNamed && fresh.length > 0 && !fresh.some(isRevalued)));
  return { change: changeOf(pair, gone, fresh), doubtful: !isSure };
}

const holds = (phrase: Phrase, word: string): boolean => phrase.some((each) => each.split(/[=,]/).includes(word));

/** The option that the diagnostic refused is gone, and at most one other stands in its place. */
function withoutOption({ failed, removed, added }: Pair, option: string): Remedy | undefined {
  const others = removed.filter((phrase) => !holds(phrase, option));
  const [standIn, ...more] = added;
  if (others.length > 0 || more.length > 0 || (standIn && !isOption(failed, standIn))) return undefined;
  const shown = standIn && (failed.command && !usesUtility(failed) ? shownPhrase(standIn) : nameOf(standIn));
  return { change: { type: 'arguments', added: shown === '--' ? `-- ${option}` : (shown ?? ''), removed: option } };
}

/** It sets how the job is done. An operand says what the job is, so another operand may be another job. */
const isValueOfOption = ({ args }: Attempt, word: string): boolean => isFlag(args[args.indexOf(word) - 1] ?? '');

/** The name that the diagnostic refused is gone. What took its place is the real one only if it reads like it. */
function withoutName(pair: Pair, name: string): Remedy | undefined {
  const { failed, retry, between, removed, added } = pair;
  // A name that is an argument of its own is replaced by another, whatever a message beside it says.
  const isArgument = namesIn(failed).includes(name);
  const wordsOf = (attempt: Attempt): string[] =>
    isArgument ? namesIn(attempt) : unique(attempt.args.join(' ').match(IDENTIFIER) ?? []);
  const [before, after] = [wordsOf(failed), wordsOf(retry)];
  const fresh = after.filter((word) => !before.includes(word));
  const gone = before.filter((word) => !after.includes(word));
  if (gone.length > Math.max(2, before.length / 2)) return undefined;

  // An id or a number names one thing, and another names another.
  if (/\d{3}|^[\da-f]{7,}$/.test(name)) return undefined;
  // A route to something else is another request, and a query that drops part of a name asks another question.
  const mayStandIn = (word: string): boolean =>
    isArgument
      ? !name.includes('/') || baseName(name) === baseName(word) || name.split('/').length < 3
      : !name.includes(word);
  const real = fresh.find((word) => areAlike(name, word) && mayStandIn(word));
  const lookup = between
    .filter(
      ({ call }) => fresh.length === 0 || fresh.some((word) => word.length > 2 && call.result.output.includes(word)),
    )
    .map((step) => asLookup(step, failed, pair.diagnosis.line))
    .find(Boolean);
  if (real !== undefined) return { change: { type: 'replacement', name: real, lookup } };
  if (lookup) return { change: { type: 'lookup', command: lookup } };
  const [phrase] = removed;
  if (phrase && removed.length === 1 && isOption(failed, phrase) && added.length === 0)
    return { change: { type: 'arguments', added: '', removed: shownPhrase(phrase) } };
  const [only] = fresh;
  return only && mayStandIn(only) && fresh.length === 1 && gone.length === 1
    ? { change: { type: 'replacement', name: only }, doubtful: !isValueOfOption(failed, name) }
    : undefined;
}

/** The failed line ran that job as well, so it is no stand-in. */
const ranBefore = ({ failed, retry }: Pair): boolean => attemptsOf(failed.call).some(({ job }) => job === retry.job);

const checkKindIn = ({ inner }: Attempt): string | undefined => inner && checkKindOf(inner);

function withoutSubject(pair: Pair): Remedy | undefined {
  const { diagnosis, failed, retry } = pair;
  const { cause, subject = '' } = diagnosis;
  if (cause.type === 'program') {
    const wrapper = failed.command?.wrappers[0] ?? wrapperAround(failed, retry);
    if (wrapper !== undefined) return { change: { type: 'unwrapped', wrapper } };
    const instead = failed.launcher.length > 0 ? starterOf(failed) : undefined;
    return {
      change: {
        type: 'launcher',
        command:
          failed.args.join() === retry.args.slice(1).join() ? `${starterOf(retry)} ${retry.args[0]}` : starterOf(retry),
        instead,
      },
      doubtful: pair.surroundings.some(({ type }) => type === 'variables'),
    };
  }
  if (cause.type === 'subcommand' || cause.type === 'script') {
    const standIn = retry.job.split(' ')[failed.job.split(' ').indexOf(subject)] ?? '';
    // A sibling may do another job, however well it works.
    const change: Change = { type: 'launcher', command: titleAsTyped(retry) };
    if (isRespelling(subject, standIn)) return { change };
    const isAkin = areAlike(subject, standIn) || checkKindIn(failed) === checkKindIn(retry);
    return isAkin && pair.changes.length === 0 && !ranBefore(pair) ? { change, doubtful: true } : undefined;
  }
  return cause.type === 'option' || isFlag(subject) ? withoutOption(pair, subject) : withoutName(pair, subject);
}

function bySurroundings(pair: Pair): Remedy | undefined {
  const { diagnosis, failed, surroundings, removed, added, hasMore, changes } = pair;
  const isRed = isWorkInProgress(diagnosis.failureClass);
  const isLack = lacksSomething(diagnosis);
  const change =
    surroundings.length === 1
      ? surroundings[0]
      : surroundings.find(({ type }) => type === 'sandbox' || (type === 'folder' && isLack));
  if (!change) return undefined;
  const isOnly = surroundings.length === 1 && removed.length + added.length + changes.length === 0 && !hasMore;
  // In another folder the same command is another job, unless it never began.
  if (change.type === 'folder' && !isLack && (isRed || !isOnly || isTest(failed))) return undefined;
  if (isOnly) return { change };
  if ((isRed && !isLack) || changes.some((step) => prepares(step, failed))) return undefined;
  const isDenial = /^(?:permission_denied|network_error)$/.test(diagnosis.failureClass);
  const isSameRequest = changes.length <= 1 && removed.length + added.length === 0;
  const bearsOnCause = change.type === 'sandbox' ? isDenial || isSameRequest : isLack;
  return { change, doubtful: !bearsOnCause };
}

function bySteps({ diagnosis, failed, changes, hasMore, removed, added }: Pair): Remedy | undefined {
  const isLack = lacksSomething(diagnosis);
  const steps = uniqueBy(changes, ({ job }) => job);
  const ready = steps.filter((step) => prepares(step, failed));
  // A red check is usually mended by an edit, or passes by chance.
  const isRed = isWorkInProgress(diagnosis.failureClass) && !isLack;
  if (ready.length === 0 || ready.length > MAX_STEPS || (isRed && ready.length < steps.length)) return undefined;
  const isSameCall = removed.length + added.length === 0 && !hasMore;
  // Only an installation brings a missing module or program, whatever else was done meanwhile.
  const bringsIt = isLack && NO_PACKAGE.test(diagnosis.line) && ready.every(({ job }) => INSTALLS.test(job));
  if (!isSameCall && !bringsIt) return undefined;
  return {
    change: { type: 'steps', steps: ready.map((step) => shownStep(step, failed)) },
    doubtful: isRed || (ready.length < steps.length && !bringsIt),
    risky: ready.some(({ inner }) => inner && isRisky(inner)),
  };
}

/** The remedy that a pair shows, if it differs in one way that bears on the cause. */
export function remedyShownBy(pair: Pair): Remedy | undefined {
  const { diagnosis, failed, retry, surroundings } = pair;
  const { cause, subject } = diagnosis;
  const keepsSubject =
    cause.type === 'program'
      ? retry.command?.words[0] === failed.command?.words[0] &&
        retry.command?.wrappers[0] === failed.command?.wrappers[0]
      : subject === undefined ||
        (namesIn(failed).includes(subject) ? namesIn(retry).includes(subject) : holdsWord(retry, subject));
  if (!keepsSubject) return withoutSubject(pair);
  if (surroundings.length > 0) return bySurroundings(pair);
  return bySteps(pair) ?? byOperand(pair) ?? byOptions(pair);
}
