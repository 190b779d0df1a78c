import { Check } from '../../core/check.ts';
import { MAX_LESSON_CHARS } from '../../core/lesson.ts';
import { isOneOff } from '../../core/statement.ts';
import { anyOf, EVERYWHERE, HENCEFORTH, IN_THIS_PROJECT, plainWording, wordsLike } from '../../core/wording.ts';
import { masked } from '../../detect/rules/sentences.ts';
import { CHOICES } from './choices.ts';
import { commandIn } from './commands.ts';
import { deedIn, neverEdited, neverStaged, neverWritten } from './deeds.ts';
import { type Form, form, joined, readAs, splitAt } from './phrases.ts';
import { STEPS } from './steps.ts';

const NEVER = anyOf(`never(?:,? ever)?, do not(?: ever)?, don'?t(?: ever)?, avoid, stop(?= \\w+ing\\b), no(?: more)?
  (?:must|should|shall|may) (?:not|never), (?:must|should)n't`);
const MUST_NOT = '(?:must|should|may) (?:not|never)';
const GENERATED = '(?:is|are) (?:auto-?)?generated';

const FORMS: Form[] = [
  ...STEPS,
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
const EXPLAINS = /^(?:(?:it|they|this|that|these|we|because|see|use|run|e\.g|i\.e|generated|auto-generated)\b|`|--)/i;

function tidy(clause: string): string {
  return clause
    .replace(FILLER, '')
    .trim()
    .replace(OPENING, '')
    .replace(/(?<![ .])[.!]+$|[,:]$/, '');
}

function readClauses(text: string): Check | undefined {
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
  return check && { ...check, instead: check.instead ?? instead };
}

function compileAnew(rule: string): Check | undefined {
  if (rule.length > MAX_LESSON_CHARS || rule.endsWith('?')) return undefined;
  const text = plainWording(rule)
    .replace(OPENING, '')
    .replace(/ \(((?:not|never|instead of) [^()]+)\)/gi, ', $1');
  const check = readAs(FORMS, tidy(text)) ?? readClauses(text);
  return check && !isOneOff(rule) ? Check.safeParse(JSON.parse(JSON.stringify(check))).data : undefined;
}

const MAX_CACHED = 20_000;
/** Every fold asks about every rule again. */
const compiled = new Map<string, Check | undefined>();

/**
 * The check that a rule's words amount to, or undefined for advice. A clause compiles only when every word of it is
 * understood: a check may catch less than its rule forbids, but never something else.
 */
export function compile(rule: string): Check | undefined {
  if (compiled.size >= MAX_CACHED) compiled.clear();
  if (!compiled.has(rule)) compiled.set(rule, compileAnew(rule));
  return compiled.get(rule);
}
