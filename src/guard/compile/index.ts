import { Check, isSameCheck } from '../../core/check.ts';
import { MAX_LESSON_CHARS } from '../../core/lesson.ts';
import { remembering } from '../../core/remembering.ts';
import type { Clause } from '../../language/clause.ts';
import {
  CONDITION,
  IS_FORBIDDEN,
  isOneOff,
  MUST_NOT,
  masked,
  NEGATION,
  splitAt,
  wordsLike,
} from '../../language/grammar.ts';
import {
  bearingOf,
  mayBeConfined,
  mayExcept,
  ORDER,
  partOf,
  partsOf,
  plainRule,
  splicedIn,
  TAKES_BACK,
} from '../../language/parts.ts';
import { isFlag } from '../../shell/parse.ts';
import { namesOf } from '../command-pattern.ts';
import { flawIn, stopsLine } from '../example.ts';
import { BY_HAND, HAS_CONDITION, neverDone, neverEdited, neverStaged, neverWritten } from './bans.ts';
import { alwaysWithFlag, CHOICES, CUSTOMS, isWholeJob, neverFor, soleTool } from './choices.ts';
import { commandIn, globIn } from './names.ts';
import { BANS_UNTIL, GATES, PRECONDITIONS } from './steps.ts';
import { combined, eachOf, itemsOf, limitsOf, readAs, row, type TableRow } from './table.ts';

interface Compiled {
  check: Check;
  isPartial: boolean;
}

/** What a clause that opens with a ban may go on to say. */
export const BANS: TableRow[] = [
  ...BANS_UNTIL,
  row('use npm, use pnpm', '(.+?),? (?:and |always )?use (.+?)(?: instead)?', (act, wanted) => {
    const [check, instead] = [neverDone(act), commandIn(wanted, true)];
    return check && instead ? { ...check, instead: isFlag(instead) ? undefined : instead } : undefined;
  }),
  row('amend commits', '(.+)', neverDone),
  row('run `go test` without `-race`', '(?:run |use )?(.+) without (.+)', alwaysWithFlag),
  row('use pip to install packages', '(?:use|run) (.+?) (?:to|for) (.+)', neverFor),
  row('install packages with pip', '(.+?) (?:with|using|via) (.+)', (job, tools) => neverFor(tools, job)),
];

const PARTICIPLE = '(?:checked in|\\w+ed|run|read)';

const baseOf = (participle: string): string =>
  participle.replace(/ied$/i, 'y').replace(/(?<=[gs]e|[ae]te)d$|(?<=t)ted$|(?<![gs]|[ae]t)ed$/i, '');

/** Bans that name their object first. */
const PASSIVES: TableRow[] = [
  row(
    'sudo is banned',
    `(.+?) (?:${IS_FORBIDDEN}|(?:is|are) (?:never allowed|not permitted|disallowed|blocked))`,
    neverDone,
  ),
  row(
    'go.sum must not be edited',
    `(?:nothing (?:can|may|should)|(.+?) ${MUST_NOT}) be(?: manually| directly)? (${PARTICIPLE}(?:(?:,|,? or) ${PARTICIPLE})*)(.*)`,
    (object, verbs, rest) => readAs(BANS, `${verbs.replace(/\w+ed\b/gi, baseOf)} ${object}`.trim() + rest),
  ),
];

/** What any other clause may say. */
export const DEMANDS: TableRow[] = [
  ...PRECONDITIONS,
  ...CUSTOMS,
  row('tests must not use `eval()`', `(.+?) ${MUST_NOT} (?:use|call|contain|include|have) (.+)`, (place, text) =>
    neverDone(`put ${text} in ${place}`),
  ),
  ...PASSIVES,
  row('only edit files in src/', 'only (?:edit|modify|change|touch) (files (?:in|under) .+)', (files) => {
    const allowed = eachOf(files, globIn);
    return allowed && { edit: ['*', ...allowed.map((glob) => `!${glob}`)] };
  }),
  row(
    'dist/ is generated, so never edit it',
    '(.+?) (?:is|are|contains?|[-–—]) ([^.;]+?),? (?:so|and) (.+)',
    (subject, remark, ban) =>
      unlessLimitedBy(remark, readAs(PASSIVES, `${subject} ${ban}`) ?? checkOf(about(subject, partOf(ban)))),
  ),
  row('vendor/ is read-only', '(?:treat )?(.+?) (?:is|are|as) (?:read-only|off[- ]limits)', neverEdited),
  row(
    'keep .env out of git',
    'keep (.+?) (?:out of (?:git|version control|the repo(?:sitory)?)|(?:git-?)?ignored(?: by git)?|untracked)',
    neverStaged,
  ),
  ...CHOICES,
];

/** A condition changes nothing if the forbidden call is made on no other occasion: "when committing, never amend". */
function holdsAlways(front: string, { run = [], read, edit }: Check): boolean {
  const occasion = /^(?:when|for) (.+?)[,:]? $/i.exec(front)?.[1];
  if (!occasion || read || edit) return false;
  const gate = readAs(GATES, occasion);
  return gate ? run.every((pattern) => pattern.startsWith(gate)) : isWholeJob(occasion, run);
}

function checkOf({ said, front, banned }: Clause): Check | undefined {
  const check = banned === undefined ? readAs(DEMANDS, said) : front ? undefined : readAs(BANS, banned);
  if (check || !front) return check;
  const condition = said.slice(0, front.length);
  const place = /^in (.+?)[,:] $/i.exec(condition)?.[1];
  if (place && banned) return neverWritten(banned.replace(/^(?:use|add|write) /i, ''), place);
  const unconditional = checkOf(partOf(said.slice(front.length)));
  return unconditional && holdsAlways(condition, unconditional) ? unconditional : undefined;
}

/** A clause, and the check that it amounts to. */
interface Read {
  clause: Clause;
  check?: Check;
}

const readOf = (clause: Clause): Read => ({ clause, check: checkOf(clause) });

/** "Format JSON with jq, never sed" leaves sed its other jobs. A command with flags, a package manager or a checker has none. */
const hasNoOtherJob = ({ run = [] }: Check): boolean =>
  run.every((pattern) => / [-.]|^(?:p?npm|yarn|pip|(?:tsc|jest|pytest|\w+ test)$)/.test(pattern));

/** Reads a clause that is not understood whole as the clauses that were run together in it. */
function readSpliced(clause: Clause): Read[] {
  const whole = readOf(clause);
  const pieces = whole.check || clause.front ? [] : splicedIn(clause);
  const [first] = pieces;
  const lead = first && readOf(first);
  const reads = pieces.map((piece, index): Read => {
    if (index === 0 || first?.banned !== undefined) return readOf(piece);
    const read = readOf(partOf(piece.text.replace(/^not /i, 'never ')));
    if (read.clause.banned === undefined) return read.check?.after ? read : { clause: piece };
    const isMeans = !/^(?:commit|push|amend|edit|modify|read|skip|force)/i.test(read.clause.banned);
    const isForOneJob = HAS_CONDITION.test(masked(first?.said ?? '')) || (read.check && !hasNoOtherJob(read.check));
    if (!isMeans || !isForOneJob) return read;
    // A first clause that names its tool has already ruled out the rivals for that job.
    return read.check && lead?.check?.instead ? lead : { clause: read.clause };
  });
  // What is not understood in "use pnpm, not npm in the backend" limits both halves.
  const isOpen = reads.some(({ clause: rest, check }, index) => {
    const isContrast = /^not /i.test(pieces[index]?.text ?? '') || (rest.banned && first?.banned === undefined);
    return index > 0 && isContrast && !check;
  });
  return !isOpen && reads.some(({ check }) => check) ? reads : [whole];
}

const OFFER = /^(?:instead,? )?(?:only )?(?:use|run|prefer) (.+?)(?: instead)?(?: (?:or|for|from|to|in|which) .+)?$/i;

/** The command that a clause offers in the place of what is forbidden. */
function offerIn({ said, front }: Clause): string | undefined {
  const command = commandIn(OFFER.exec(said.slice(front.length))?.[1] ?? '', true);
  return command && !isFlag(command) ? command : undefined;
}

/** A ban whose object is a pronoun, or is left out after a verb that needs one. */
const OF_IT = new RegExp(
  `^(?:(.+) (?:it|them|(?:this|these)(?: files?)?)|((?:hand-)?edit|modify|touch|change))(${BY_HAND})$`,
  'i',
);
const MANY = /(?:^| )(?:\w+s|folder|directory)(?: |$)|\/`?$|\*| and /i;
const NAMES_PATH = /\w\/|\w\.\w/;

/** "`make e2e` is slow on a laptop" may say when not to run it. */
const unlessLimitedBy = (remark: string, check?: Check): Check | undefined =>
  check?.run && HAS_CONDITION.test(masked(remark)) ? undefined : check;

/** A ban with `subject` in the place of its pronoun. Any other clause says nothing of it. */
function about(subject: string, { banned = '', front }: Clause): Clause {
  const [, verb, objectless, manner] = (!front && OF_IT.exec(banned)) || [];
  const disagrees = /\b(?:them|these)\b/i.test(banned) && !MANY.test(subject);
  const act = disagrees ? undefined : (verb ?? objectless);
  return partOf(act ? `never ${act} ${subject}${manner}` : '');
}

/** "`dist/` - build output (do not edit)" and "`main` is protected; never push to it" name their object first. */
function withObjectNamed(clauses: Clause[]): Clause[] {
  const [first, ...rest] = clauses;
  const subject = (first?.said ?? '')
    .replace(/^(?:auto-?)?generated \w+ (?:lives?|is|are) (?:in|under) /i, '')
    .replace(/ (?:is|are|contains?|holds?) .+/i, '');
  const bans = rest.map((clause) => about(subject, clause));
  const at = bans.findIndex(({ banned }) => banned);
  const ban = bans[at];
  const isClear = ban && !rest.slice(0, at).some(({ said }) => NAMES_PATH.test(said));
  return isClear && unlessLimitedBy(first?.said ?? '', checkOf(ban)) ? [ban, ...rest.toSpliced(at, 1)] : clauses;
}

/** Beside a ban, "use pnpm" is its alternative, and rules out nothing more. */
function checksAmong(reads: Read[]): (Check | undefined)[] {
  const hasBan = reads.some(({ clause, check }) => check && clause.banned !== undefined);
  return reads.map(({ check }) => (hasBan && isSameCheck(check, soleTool(check?.instead ?? '')) ? undefined : check));
}

const codeIn = (text: string): string[] => [...text.matchAll(/`([^`]+)`/g)].map(([, code = '']) => code);

/** A rule that itself tells the agent to run what the check stops has an exception that was not understood. */
function ordersBreach({ said, form, banned }: Clause, check: Check): boolean {
  const isOrder = form !== undefined && banned === undefined;
  return isOrder && !check.after && !check.on && codeIn(said).some((command) => stopsLine(check, command));
}

/** It names its own files, or a task that few parts of a project can have, which leaves a label little to narrow. */
const isSpecific = ({ run = [], write, after }: Check): boolean =>
  !write &&
  !after &&
  run.every((pattern) => /^(?!git |gh |\S+ (?:install|add|run|test|build|dev|start)\b)[^|\s]+ [a-z]/.test(pattern));

/** Whether a ban lists something that its check would be the same without: "never commit `.env` or credentials". */
function leavesItemOut({ clause: { banned = '' }, check }: Read): boolean {
  const [first = '', ...rest] = itemsOf(banned);
  const [verb, object] = first.split(' ');
  const shorter = rest.map((_, at) => [first, ...rest.toSpliced(at, 1)].join(' or '));
  if (object && rest.length > 0) shorter.push(rest.join(' or '), `${verb} ${rest.join(' or ')}`);
  return check !== undefined && shorter.some((list) => isSameCheck(readAs(BANS, list), check));
}

function compileClauses(text: string): Compiled | undefined {
  const reads = withObjectNamed(partsOf(text)).flatMap(readSpliced);
  const checks = checksAmong(reads);
  const core = combined(checks.filter((each) => each !== undefined));
  if (!core) return undefined;
  const isLabelKnown =
    reads[0]?.check !== undefined || (core.after !== undefined && /^(?:test|build)\w*: /i.test(text));
  if (mayBeConfined(text, isLabelKnown, isSpecific(core))) return undefined;
  if (reads.some(({ clause }) => TAKES_BACK.test(clause.reason))) return undefined;

  const firstAt = checks.findIndex(Boolean);
  const bearings = reads.map(({ clause, check }, at) => (check ? undefined : bearingOf(clause, at < firstAt)));
  const others = reads.filter((_, at) => !checks[at]).map(({ clause }) => clause);
  const check: Check = {
    ...core,
    unless: core.unless ?? (bearings.includes('needs consent') ? 'asked' : undefined),
    instead: core.instead ?? (core.after ? undefined : others.map(offerIn).find(Boolean)),
  };
  const names = check.run?.flatMap(namesOf) ?? [];
  const isExcepted = others.some((clause) => mayExcept(clause, names) || ordersBreach(clause, check));
  if (isExcepted || bearings.includes('limits')) return undefined;

  const isPartial =
    reads.some(leavesItemOut) ||
    checks.some((each) => each && limitsOf(each) !== limitsOf(core)) ||
    others.some(({ said }) => ORDER.test(said) && !OFFER.test(said));
  return { check, isPartial };
}

/** In a list, these may carry over to the duties that follow. */
const LIMIT = wordsLike(`stop, ${NEGATION}, ${CONDITION}, or`);

/** A list of duties, each of which holds whatever the others say: "keep PRs small, and always squash-merge". */
function compileDuties(text: string): Compiled | undefined {
  if (!text.includes(', and ')) return undefined;
  const duties = splitAt(/, (?:and )?/g, text).map(partOf);
  const checks = duties.map((duty) => readAs(CUSTOMS, duty.text));
  const isDuty = (duty: Clause): boolean =>
    ORDER.test(duty.text) && !bearingOf(duty, true) && !LIMIT.test(masked(duty.text));
  const isList = duties.every((duty, index) => checks[index] ?? isDuty(duty));
  const check = isList ? combined(checks.filter((each) => each !== undefined)) : undefined;
  return check && { check, isPartial: !checks.every((each) => each && limitsOf(each) === limitsOf(check)) };
}

/** A check that can stop nothing is none, and one that stops the approved way has misread the rule. */
function isSound(check: Check, text: string): boolean {
  // Python's tools are not run "directly" when `uv run` starts them, but only `instead` can let that pass.
  const unnamed = /\b(?:directly|bare)\b/i.test(text) ? ['uv run python', 'uv run pytest'] : [];
  const approved = check.on ? [] : check.instead ? [check.instead] : unnamed;
  return !flawIn(check) && !approved.some((command) => stopsLine(check, command));
}

/** Remembered, because every fold asks about every rule again. */
const compiledOf = remembering((rule): Compiled | null => {
  // A table's row means nothing without its head.
  if (rule.length > MAX_LESSON_CHARS || /^\||\?$/.test(rule)) return null;
  const text = plainRule(rule);
  const clause = partOf(text);
  const whole = clause.reason ? undefined : checkOf(clause);
  const compiled = whole
    ? { check: whole, isPartial: leavesItemOut({ clause, check: whole }) }
    : (compileClauses(text) ?? compileDuties(text));
  if (!compiled || isOneOff(rule)) return null;
  const check = Check.safeParse(JSON.parse(JSON.stringify(compiled.check))).data;
  return check && isSound(check, text) ? { ...compiled, check } : null;
});

/**
 * The check that a rule's words amount to, or undefined for advice. A clause compiles only when every word of it is
 * understood: a check may catch less than its rule forbids, but never something else.
 */
export const compile = (rule: string): Check | undefined => compiledOf(rule)?.check;

/** Whether a rule gives orders that its compiled check leaves out. */
export const compilesInPart = (rule: string): boolean => compiledOf(rule)?.isPartial ?? false;
