import { Check } from '../../core/check.ts';
import { MAX_LESSON_CHARS } from '../../core/lesson.ts';
import { remembering } from '../../core/remembering.ts';
import { isOneOff } from '../../core/statement.ts';
import { EVERYWHERE, HENCEFORTH, IN_THIS_PROJECT, openingWith, plainWording, wordsLike } from '../../core/wording.ts';
import { masked } from '../../detect/rules/sentences.ts';
import { VERB } from '../../detect/rules/vocabulary.ts';
import { namesOf } from '../command-pattern.ts';
import { CHOICES } from './choices.ts';
import { commandIn } from './commands.ts';
import { CONSENTS } from './consent.ts';
import { CUSTOMS } from './customs.ts';
import { deedIn, neverEdited, neverStaged, neverWritten } from './deeds.ts';
import { type Form, form, joined, limitsOf, NEVER, readAs, splitAt } from './phrases.ts';
import { mayCompile } from './sieve.ts';
import { STEPS } from './steps.ts';

interface Reading {
  check: Check;
  isPartial: boolean;
}

const MUST_NOT = '(?:must|should|may) (?:not|never)';
const GENERATED = '(?:is|are) (?:auto-?)?generated';

const FORMS: Form[] = [
  ...STEPS,
  ...CONSENTS,
  ...CUSTOMS,
  form(`${NEVER} (.+?),? (?:and |always )?use (.+?)(?: instead)?`, (deed, wanted) => {
    const check = deedIn(deed);
    return check && { ...check, instead: commandIn(wanted, true) };
  }),
  form(`${NEVER} (.+)`, deedIn),
  form(`in (.+?)[,:] ${NEVER} (?:use |add |write )?(.+)`, (place, text) => neverWritten(text, place)),
  form(`(.+?) ${MUST_NOT} (?:use|call|contain) (.+)`, (place, text) => neverWritten(text, place)),
  form('(.+?) (?:is|are) (?:strictly )?(?:forbidden|banned|prohibited|not allowed)', deedIn),
  form(`(.+?) ${MUST_NOT} be (?:edited|modified|changed|touched)(?: directly| manually| by hand)?`, neverEdited),
  form(
    `(.+?) ${GENERATED}[,;:.]? (?:so |and )?${NEVER} (?:edit|modify|touch)(?: it| them)?(?: directly| manually| by hand)?`,
    neverEdited,
  ),
  form(`(.+?) ${MUST_NOT} be (?:committed|checked in)`, neverStaged),
  form(
    'keep (.+?) (?:out of (?:git|version control|the repo(?:sitory)?)|(?:git-?)?ignored(?: by git)?|untracked)',
    neverStaged,
  ),
  ...CHOICES,
];

/** Words that say nothing of what is forbidden. */
const OPENING = new RegExp(
  `^(?:[^\\p{L}\\p{N}\`".@*!-]+|(?:important|critical|note|remember|rule|warning|please|also|and|so|always|you(?: (?:must|should)(?! n))?|we(?= (?:never|do|always))|make sure (?:to|you)|be sure to|remember to)\\b[:,!]? )+`,
  'iu',
);
const FILLER = new RegExp(
  `,? ?(?<![\\w-])(?:${HENCEFORTH}|${EVERYWHERE.replace('globally|', '')}|${IN_THIS_PROJECT}|under any circumstances|at all|any ?more|again|please|here(?=,|$)|ever$)(?![\\w-])`,
  'gi',
);
const REASON =
  /,? (?:because|since|as (?:it|they|this|that)|so that|which|to (?:avoid|prevent|keep|ensure)) |, (?:so|it|they|as|that) /gi;
const BREAK = /[.!;] | [-–—]{1,2} |—|: | \(|\)(?= |$)/g;

/** Anywhere in a rule, these may take back part of what a clause forbids. */
const EXCEPTION =
  wordsLike(`unless, except(?:ion)?s?, other than, apart from, if, when(?:ever)?, while, until, during, but
  only, fine, ok(?:ay)?, (?<!not )allowed, acceptable, permission, ask(?:s|ed|ing)?, approv\\w+, confirm\\w*, explicit(?:ly)?
  otherwise, without, optional, usually, generally, where possible`);
/** A clause that is not understood may stand beside a ban only to give its reason or an alternative, not its scope. */
const SCOPE = /^(?:for|in|on|inside|within|under|outside|after|before|at) /i;

/** Brackets that give a reason, an alternative or a spelling. Any others, such as "(mobile app)", may give a scope. */
const EXPLAINS =
  /^(?:(?:it|they|this|that|these|we|because|see|use|run|e\.g|i\.e|generated|auto-generated)\b|`|--|feat\b|(\w{4})\w*, not \1)/i;

const ORDER = openingWith(`${NEVER}, ${VERB}, submit`);
/** In a list, these may carry over to the duties that follow. */
const LIMIT = wordsLike(`${NEVER}, not, or, for, in, on, before, after`);

function tidy(clause: string): string {
  return clause
    .replace(FILLER, '')
    .trim()
    .replace(OPENING, '')
    .replace(/(?<![ .])[.!]+$|[,:]$/, '');
}

/** A statement about the very thing that is banned may be its exception: "Releases use merge commits." */
function tellsOtherwise(clause: string, { run = [] }: Check): boolean {
  if (ORDER.test(clause) || EXPLAINS.test(clause)) return false;
  const words = clause.toLowerCase().split(/[^\w]+/);
  return run.flatMap(namesOf).some((name) => words.includes(name.replace(/^--/, '')));
}

function readClauses(text: string): Reading | undefined {
  const clauses = splitAt(BREAK, text).map((clause) => tidy(splitAt(REASON, clause)[0] ?? ''));
  const checks = clauses.map((clause) => readAs(FORMS, clause));
  const others = clauses.filter((_, index) => !checks[index]).map(masked);
  // "Frontend: use pnpm" holds for the frontend alone.
  const hasLabel =
    /^[^.;]*: /.test(masked(text)) &&
    !checks[0] &&
    !/^(?:git|commits?|package manager|tooling|)$/i.test(clauses[0] ?? '');
  const asides = [...masked(text).matchAll(/\(([^()]+)\)/g)].map(([, aside = '']) => aside);
  if (!asides.every((aside) => EXPLAINS.test(aside))) return undefined;
  const reasons = splitAt(REASON, text).slice(1).map(masked);
  if (hasLabel || others.some((clause) => EXCEPTION.test(clause) || SCOPE.test(clause))) return undefined;
  if (reasons.some((reason) => /\b(?:unless|except|but)\b/i.test(reason))) return undefined;

  const check = joined(checks.filter((each) => each !== undefined));
  const [instead] = clauses.flatMap(
    (clause) => commandIn(/^(?:use|run) (.+?)(?: instead)?$/i.exec(clause)?.[1] ?? '', true) ?? [],
  );
  if (!check || others.some((clause) => tellsOtherwise(clause, check))) return undefined;
  const isLeftOut = (clause: string, index: number): boolean =>
    checks[index]
      ? limitsOf(checks[index]) !== limitsOf(check)
      : ORDER.test(clause) && !(instead && clause.includes(instead));
  return { check: { ...check, instead: check.instead ?? instead }, isPartial: clauses.some(isLeftOut) };
}

/** A list of duties, each of which holds whatever the others say: "keep PRs small, and always squash-merge". */
function readDuties(text: string): Reading | undefined {
  const duties = splitAt(/, (?:and )?/g, tidy(text)).map(tidy);
  const checks = duties.map((duty) => readAs(CUSTOMS, duty));
  const isDuty = (duty: string): boolean => ORDER.test(duty) && !EXCEPTION.test(duty) && !LIMIT.test(duty);
  const isList = /, and /.test(text) && duties.every((duty, index) => checks[index] ?? isDuty(masked(duty)));
  const check = isList ? joined(checks.filter((each) => each !== undefined)) : undefined;
  return check && { check, isPartial: !checks.every((each) => each && limitsOf(each) === limitsOf(check)) };
}

function readAnew(rule: string): Reading | undefined {
  const text = plainWording(rule)
    .replace(OPENING, '')
    .replace(/ \(((?:not|never|instead of) [^()]+)\)/gi, ', $1');
  const whole = readAs(FORMS, tidy(text));
  const reading = whole ? { check: whole, isPartial: false } : (readClauses(text) ?? readDuties(text));
  if (!reading || isOneOff(rule)) return undefined;
  const check = Check.safeParse(JSON.parse(JSON.stringify(reading.check))).data;
  return check && { ...reading, check };
}

/** Every fold asks about every rule again. */
const readingOf = remembering((rule): Reading | null => {
  const isWorthReading = rule.length <= MAX_LESSON_CHARS && !rule.endsWith('?') && mayCompile(rule);
  return (isWorthReading && readAnew(rule)) || null;
});

/**
 * The check that a rule's words amount to, or undefined for advice. A clause compiles only when every word of it is
 * understood: a check may catch less than its rule forbids, but never something else.
 */
export const compile = (rule: string): Check | undefined => readingOf(rule)?.check;

/** Whether a rule gives orders that its compiled check leaves out. */
export const compilesInPart = (rule: string): boolean => readingOf(rule)?.isPartial ?? false;
