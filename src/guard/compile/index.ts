import { Check } from '../../core/check.ts';
import { MAX_LESSON_CHARS } from '../../core/lesson.ts';
import { remembering } from '../../core/remembering.ts';
import { type Clause, readClause, VERB } from '../../language/clause.ts';
import {
  BAN,
  CONDITION,
  IS_FORBIDDEN,
  isOneOff,
  MUST_NOT,
  masked,
  NEGATION,
  openingWith,
  plainWording,
  SCOPE,
  splitAt,
  wordsLike,
} from '../../language/grammar.ts';
import { namesOf } from '../command-pattern.ts';
import { BY_HAND, neverDone, neverEdited, neverStaged, neverWritten } from './bans.ts';
import { CHOICES, CUSTOMS } from './choices.ts';
import { commandIn } from './names.ts';
import { BANS_UNTIL, PRECONDITIONS } from './steps.ts';
import { combined, limitsOf, readAs, row, type TableRow } from './table.ts';

interface Compiled {
  check: Check;
  isPartial: boolean;
}

/** What a clause that opens with a ban may go on to say. */
export const BANS: TableRow[] = [
  ...BANS_UNTIL,
  row('use npm, use pnpm', '(.+?),? (?:and |always )?use (.+?)(?: instead)?', (act, wanted) => {
    const check = neverDone(act);
    return check && { ...check, instead: commandIn(wanted, true) };
  }),
  row('amend commits', '(.+)', neverDone),
];

/** What any other clause may say. */
export const DEMANDS: TableRow[] = [
  ...PRECONDITIONS,
  ...CUSTOMS,
  row('tests must not use `eval()`', `(.+?) ${MUST_NOT} (?:use|call|contain) (.+)`, (place, text) =>
    neverWritten(text, place),
  ),
  row('sudo is banned', `(.+?) ${IS_FORBIDDEN}`, neverDone),
  row('go.sum must not be edited', `(.+?) ${MUST_NOT} be (?:edited|modified|changed|touched)${BY_HAND}`, neverEdited),
  row(
    'dist/ is generated; never edit it',
    `(.+?) (?:is|are) (?:auto-?)?generated[,;:.]? (?:so |and )?${BAN} (?:edit|modify|touch)(?: it| them)?${BY_HAND}`,
    neverEdited,
  ),
  row('.env must not be committed', `(.+?) ${MUST_NOT} be (?:committed|checked in)`, neverStaged),
  row(
    'keep .env out of git',
    'keep (.+?) (?:out of (?:git|version control|the repo(?:sitory)?)|(?:git-?)?ignored(?: by git)?|untracked)',
    neverStaged,
  ),
  ...CHOICES,
];

function checkOf({ said, front, banned }: Clause): Check | undefined {
  if (banned === undefined) return readAs(DEMANDS, said);
  if (!front) return readAs(BANS, banned);
  // The only condition that a ban's check can hold is the place of a piece of code.
  const place = /^in (.+?)[,:] $/i.exec(said.slice(0, front.length))?.[1];
  return place ? neverWritten(banned.replace(/^(?:use|add|write) /i, ''), place) : undefined;
}

/** Words that say nothing of what is forbidden. */
const EMPHASIS = new RegExp(
  `^(?:[^\\p{L}\\p{N}\`".@*!-]+|(?:important|critical|note|remember|rule|warning|please|also|and|so|always|you(?: (?:must|should)(?! n))?|we(?= (?:never|do|always))|make sure (?:to|you)|be sure to|remember to)\\b[:,!]? )+`,
  'iu',
);
const FILLER = new RegExp(
  `,? ?(?<![\\w-])(?:(?!globally)${SCOPE}|under any circumstances|at all|any ?more|again|please|here(?=,|$)|ever$)(?![\\w-])`,
  'gi',
);
/** These may go on with the rule, so the grammar takes them for no reason. After a clause that compiles, they give one. */
const PURPOSE = /, (?:so|as|which) |,? to (?:avoid|prevent|keep|ensure) /gi;
const BREAK = /[.!;] | [-–—]{1,2} |—|: | \(|\)(?= |$)/g;

/** Anywhere in a rule, these may take back part of what a clause forbids. */
const EXCEPTION =
  wordsLike(`unless, except(?:ion)?s?, other than, apart from, if, when(?:ever)?, while, until, during, but
  only, fine, ok(?:ay)?, (?<!not )allowed, acceptable, permission, ask(?:s|ed|ing)?, approv\\w+, confirm\\w*, explicit(?:ly)?
  otherwise, without, optional, usually, generally, where possible`);
/** In a reason, only these do. */
const TAKES_BACK = wordsLike('unless, except, but, ^\\W*otherwise');
/** A clause that is not understood may stand beside a ban only to give its reason or an alternative, not its scope. */
const NARROWS = openingWith(`(?:${CONDITION}|under|outside|at)(?= )`);

/** Brackets that give a reason or an example. Any others, such as "(mobile app)", may give a scope. */
const EXPLAINS =
  /^(?:(?:it|they|this|that|these|we|because|see|use|run|e\.g|i\.e|generated|auto-generated)\b|`|--|feat\b)/i;

const ORDER = openingWith(`${BAN}, ${VERB}, submit`);
/** In a list, these may carry over to the duties that follow. */
const LIMIT = wordsLike(`stop, ${NEGATION}, ${CONDITION}, or`);

function tidy(clause: string): string {
  return clause
    .replace(FILLER, '')
    .trim()
    .replace(EMPHASIS, '')
    .replace(/(?<![ .])[.!]+$|[,:]$/, '');
}

function clauseIn(part: string): Clause {
  const clause = readClause(tidy(part));
  const [said = ''] = splitAt(PURPOSE, clause.said);
  return said === clause.text ? clause : { ...readClause(tidy(said)), reason: masked(clause.text).slice(said.length) };
}

/** A statement about the very thing that is banned may be its exception: "Releases use merge commits." */
function isAbout(clause: string, { run = [] }: Check): boolean {
  if (ORDER.test(clause) || EXPLAINS.test(clause)) return false;
  const words = clause.toLowerCase().split(/[^\w]+/);
  return run.flatMap(namesOf).some((name) => words.includes(name.replace(/^--/, '')));
}

function compileClauses(text: string, whole: Clause): Compiled | undefined {
  const parts = splitAt(BREAK, text).map(clauseIn);
  const checks = parts.map((part) => (part.text === whole.text ? undefined : checkOf(part)));
  const check = combined(checks.filter((each) => each !== undefined));
  if (!check) return undefined;

  const clauses = parts.map(({ said }) => said);
  const others = clauses.filter((_, index) => !checks[index]).map(masked);
  // "Frontend: use pnpm" holds for the frontend alone.
  const hasLabel =
    /^[^.;]*: /.test(masked(text)) &&
    !checks[0] &&
    !/^(?:git|commits?|package manager|tooling|)$/i.test(clauses[0] ?? '');
  const asides = [...masked(text).matchAll(/\(([^()]+)\)/g)].map(([, aside = '']) => aside);
  const mayLimit = (clause: string): boolean =>
    EXCEPTION.test(clause) || NARROWS.test(clause) || isAbout(clause, check);
  if (hasLabel || others.some(mayLimit) || !asides.every((aside) => EXPLAINS.test(aside))) return undefined;
  if ([whole, ...parts].some(({ reason }) => TAKES_BACK.test(reason))) return undefined;

  const [instead] = clauses.flatMap(
    (clause) => commandIn(/^(?:use|run) (.+?)(?: instead)?$/i.exec(clause)?.[1] ?? '', true) ?? [],
  );
  const isLeftOut = (clause: string, index: number): boolean =>
    checks[index]
      ? limitsOf(checks[index]) !== limitsOf(check)
      : ORDER.test(clause) && !(instead && clause.includes(instead));
  return { check: { ...check, instead: check.instead ?? instead }, isPartial: clauses.some(isLeftOut) };
}

/** A list of duties, each of which holds whatever the others say: "keep PRs small, and always squash-merge". */
function compileDuties(text: string): Compiled | undefined {
  if (!text.includes(', and ')) return undefined;
  const duties = splitAt(/, (?:and )?/g, tidy(text)).map(tidy);
  const checks = duties.map((duty) => readAs(CUSTOMS, duty));
  const isDuty = (duty: string): boolean => ORDER.test(duty) && !EXCEPTION.test(duty) && !LIMIT.test(duty);
  const isList = duties.every((duty, index) => checks[index] ?? isDuty(masked(duty)));
  const check = isList ? combined(checks.filter((each) => each !== undefined)) : undefined;
  return check && { check, isPartial: !checks.every((each) => each && limitsOf(each) === limitsOf(check)) };
}

/** Remembered, because every fold asks about every rule again. */
const compiledOf = remembering((rule): Compiled | null => {
  if (rule.length > MAX_LESSON_CHARS || rule.endsWith('?')) return null;
  const text = plainWording(rule)
    .replace(EMPHASIS, '')
    .replace(/ \(((?:not|never|instead of) [^()]+)\)/gi, ', $1');
  const clause = readClause(tidy(text));
  const whole = clause.reason ? undefined : checkOf(clause);
  const compiled = whole ? { check: whole, isPartial: false } : (compileClauses(text, clause) ?? compileDuties(text));
  if (!compiled || isOneOff(rule)) return null;
  const check = Check.safeParse(JSON.parse(JSON.stringify(compiled.check))).data;
  return check ? { ...compiled, check } : null;
});

/**
 * The check that a rule's words amount to, or undefined for advice. A clause compiles only when every word of it is
 * understood: a check may catch less than its rule forbids, but never something else.
 */
export const compile = (rule: string): Check | undefined => compiledOf(rule)?.check;

/** Whether a rule gives orders that its compiled check leaves out. */
export const compilesInPart = (rule: string): boolean => compiledOf(rule)?.isPartial ?? false;
