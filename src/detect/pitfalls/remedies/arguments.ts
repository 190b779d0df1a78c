/** Which of the arguments that a retry changed made the difference. */

import { unique } from '../../../core/collections.ts';
import type { Remedy } from '../../../core/kinds/claim.ts';
import { checkKindOf } from '../../../shell/commands.ts';
import { isFlag } from '../../../shell/parse.ts';
import { type Attempt, usesUtility } from '../attempt.ts';
import { isWorkInProgress } from '../classes.ts';
import { briefly, isBrief } from '../quoting.ts';
import { type Pair, type Phrase, shownPhrase } from './difference.ts';

const MAX_PHRASES = 2;
const NARROWS = /^--?(?:[ekmt]|run|filter|grep|testNamePattern)$/;
const ASKS_FOR_OPERAND = /\bspecify\b|required arguments?\b|arguments are required|missing (?:argument|operand)/i;

/** Every argument of a tool is one. `+nightly` is one too. */
export const isOption = ({ command }: Attempt, [word]: Phrase): boolean => !command || /^(?:--?|\+)\w|^--$/.test(word);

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

  const isTest = failed.inner !== undefined && checkKindOf(failed.inner) === 'test';
  // Most options that turn a red check green make it check less.
  if (isTest && allFresh.some((phrase) => NARROWS.test(nameOf(phrase)))) return undefined;
  if (!isNamed && (isWorkInProgress(failureClass) || usesUtility(failed))) return undefined;
  if (failureClass === 'state_conflict' || (subject !== undefined && gone.length > 0)) return undefined;
  if (fresh.some((phrase) => isRenamedField(retry, phrase))) return undefined;
  if (failed.command && (fresh.some(isRevalued) || !gone.flat().every(isBrief))) return undefined;

  // With less asked of it, or with other values, it may have worked for that reason.
  const isOnly = removed.length + added.length === gone.length + fresh.length && !hasMore;
  const isSure = changes.length === 0 && (isOnly || (isNamed && fresh.length > 0 && !fresh.some(isRevalued)));
  return { change: changeOf(pair, gone, fresh), doubtful: !isSure };
}

export const byArguments = (pair: Pair): Remedy | undefined => byOperand(pair) ?? byOptions(pair);

const holds = (phrase: Phrase, word: string): boolean => phrase.some((each) => each.split(/[=,]/).includes(word));

/** The option that the diagnostic refused is gone, and at most one other stands in its place. */
export function withoutOption({ failed, removed, added }: Pair, option: string): Remedy | undefined {
  const others = removed.filter((phrase) => !holds(phrase, option));
  const [standIn, ...more] = added;
  if (others.length > 0 || more.length > 0 || (standIn && !isOption(failed, standIn))) return undefined;
  const shown = standIn && (failed.command && !usesUtility(failed) ? shownPhrase(standIn) : nameOf(standIn));
  return { change: { type: 'arguments', added: shown === '--' ? `-- ${option}` : (shown ?? ''), removed: option } };
}

/** It sets how the job is done. An operand says what the job is, so another operand may be another job. */
export const isValueOfOption = ({ args }: Attempt, word: string): boolean => isFlag(args[args.indexOf(word) - 1] ?? '');
