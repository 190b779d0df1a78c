import { distance } from 'fastest-levenshtein';
import { unique } from '../../../core/collections.ts';
import type { Remedy } from '../../../core/kinds/gotcha.ts';
import { baseName } from '../../../core/paths.ts';
import { isFlag } from '../../../core/shell.ts';
import { checkKindOf } from '../../work/checks.ts';
import { commandsOf, type NamedCommand } from '../../work/commands.ts';
import { type CauseReader, ODDS } from '../cause.ts';
import { isWorkInProgress } from '../classes.ts';
import { type Failure, type Sign, signOf, suspectsOf } from '../failure.ts';
import type { PastCall } from '../hindsight.ts';
import { isScaffolding, titleOf } from '../programs.ts';
import { hasWorked } from '../trials.ts';
import { code } from '../wording.ts';

/** Things that are called by a name, and how tools say that nothing has that name. */
const NAMED: [noun: string, sign: RegExp][] = [
  [
    'column',
    /(?:no such column: |has no column named |Unknown column '|Invalid column name '|Referenced column "|Unrecognized name: )(?:\w+\.)?(\w{1,60})|column "?(?:\w+\.)?(\w{1,60})"? (?:of relation "\w+" )?does not exist/,
  ],
  [
    'table',
    /(?:no such table: |Invalid object name '|Table with name )([\w.]{1,60})|relation "([\w.]{1,60})" does not exist|Table '(?:\w+\.)?(\w{1,60})' doesn't exist/,
  ],
  ['role', /role "([\w-]{1,60})" does not exist/],
  ['database', /database "([\w-]{1,60})" does not exist|Unknown database '([\w-]{1,60})'/],
  ['JSON field', /Unknown JSON field: "(\w{1,60})"/],
  ['field', /(?:Field '|Cannot query field \\?")(\w{1,60})(?:' doesn't exist|\\?") on type/],
  ['label', /could not add label: '([\w :/-]{1,60})' not found/],
  ['service', /no such service: ([\w.-]{1,60})/i],
  ['container', /No such container: ([\w.-]{1,60})/],
  ['namespace', /namespaces "([\w.-]{1,60})" not found/],
  ['context', /context "([\w.:/@-]{1,80})" does not exist|no context exists with the name: "([\w.:/@-]{1,80})"/],
  ['profile', /The config profile \(([\w.-]{1,60})\) could not be found/],
  [
    'package',
    /package ID specification `([\w-]{1,60})` did not match|No workspaces found:\s{1,20}(?:npm error\s{1,5})?--workspace=([\w@/.-]{1,60})/,
  ],
  [
    'target',
    /no (?:bin|test|example) target named `([\w-]{1,60})`|no library targets found in package `([\w-]{1,60})`/,
  ],
  ['scheme', /does not contain a scheme named "([\w .-]{1,60})"/],
  [
    'project',
    /[Pp]roject '([\w:-]{1,60})' not found in|Could not find the selected project in the reactor: ([\w:-]{1,60})/,
  ],
];
const SCHEMA_LOOKUP =
  /\.schema|\.tables|table_info|\\dt?\+?(?= |["'])|\bDESCRIBE\b|SHOW (?:COLUMNS|TABLES)|information_schema/i;
const IDENTIFIER = /[A-Za-z_][\w-]{1,60}/g;

/** The name that a later go at the same command has in place of the guessed one. */
function nameThatWorked(guess: string, culprit: NamedCommand, typed: string, later: PastCall[]): Remedy | undefined {
  const calls = later.filter(
    (call) => hasWorked(call) && commandsOf(call).some(({ program }) => program === culprit.program),
  );
  const before = new Set(typed.match(IDENTIFIER));
  const lookup = calls.flatMap(({ input }) => SCHEMA_LOOKUP.exec(input.command ?? '') ?? [])[0];
  // A query that swaps one column for an unlike one has asked another question.
  const isOneOfFew = !/\bselect\b[^]{1,2000}\bfrom\b|\bimport\b/i.test(typed);
  for (const { input } of calls) {
    const names = unique((input.command ?? '').match(IDENTIFIER) ?? []);
    const added = names.filter((name) => !before.has(name));
    if (
      names.includes(guess) ||
      names.length - added.length < (before.size - 1) * 0.7 ||
      SCHEMA_LOOKUP.test(input.command ?? '')
    )
      continue;
    const isAlike = (name: string): boolean =>
      name.includes(guess) || guess.includes(name) || distance(name, guess) <= guess.length / 3;
    const real =
      added.find((name) => name.length > 2 && isAlike(name)) ??
      (isOneOfFew && added.length === 1 ? added[0] : undefined);
    if (real !== undefined)
      return {
        text: `${code(real)} worked for ${code(guess)}${lookup ? `, and ${code(lookup)} lists the names` : ''}`,
      };
  }
  return lookup === undefined ? undefined : { text: `${code(lookup)} lists the real names` };
}

export const isInSchema = (noun: string): boolean => noun === 'column' || noun === 'table';

export function unknownNameIn(failure: Failure): (Sign & { noun: string }) | undefined {
  const [noun, pattern] = NAMED.find(([, sign]) => sign.test(failure.said)) ?? [];
  const sign = pattern && signOf(failure, pattern);
  return noun && sign ? { ...sign, noun } : undefined;
}

export const guessedName: CauseReader = (failure) => {
  const sign = unknownNameIn(failure);
  // A name that the agent did not type is the code's own trouble.
  if (!sign || !failure.typed.toLowerCase().includes(sign.subject.toLowerCase())) return undefined;
  const { noun, subject: guess } = sign;
  const culprit =
    failure.commands.find((command) => !isScaffolding(command) && command.args.some((arg) => arg.includes(guess))) ??
    suspectsOf(failure)[0];
  if (!culprit) return undefined;
  const client = /\b(?:psql|mysql|sqlite3|sqlcmd|duckdb)\b/.exec(failure.typed)?.[0] ?? titleOf(culprit);
  const file = /[\w./~-]{1,200}\.(?:db|sqlite3?|duckdb)\b/.exec(failure.typed)?.[0];
  const where = code(file ? `${client} ${baseName(file)}` : client);
  const table =
    noun === 'column'
      ? /\b(?:FROM|UPDATE|INTO) +"?([\w.]{1,60})/i.exec(
          failure.typed.slice(Math.max(0, failure.typed.indexOf(guess) - 20)),
        )?.[1]
      : undefined;
  const member = `${code(guess)}${table && !/\bJOIN\b/i.test(failure.typed) ? ` (in ${code(table)})` : ''}`;
  const key = `${noun} ${where}`;
  return {
    // One wrong guess at a schema is seldom repeated, but guessing is.
    key: `${key} ${guess}`,
    within: isInSchema(noun) ? [key] : [],
    failureClass: 'unknown_name',
    issue: `${where} has no ${noun} ${member}`,
    diagnostic: sign.line,
    proof: noun === 'table' || noun === 'container' ? 'remedy' : 'sighting',
    odds: ODDS.fair,
    culprit,
    family: { key, lead: `${where} has no ${noun}`, member },
    remedy: ({ later }) => nameThatWorked(guess, culprit, failure.typed, later),
  };
};

const NO_MEMBER = [
  /(?:module |type object )?'(?<owner>[\w.]{1,80})' (?:object )?has no attribute '(?<name>\w{1,60})'/,
  /cannot import name '(?<name>\w{1,60})' from '(?<owner>[\w.]{1,80})'/,
  /undefined method [`'](?<name>\w{1,60})[?!]?' for (?:an instance of |class |#<)?(?<owner>[A-Z][\w:]{0,80})/,
  /Call to undefined method (?<owner>[\w\\]{1,80})::(?<name>\w{1,60})/,
];
const BUILT_IN =
  /^(?:NoneType|str|bytes|int|float|bool|list|dict|set|tuple|function|coroutine|String|Array|Hash|Integer)$/;

/** A one-off script that guesses at an API. In the project's own code the same error is work in progress. */
export const guessedMember: CauseReader = ({ said, typed, commands }) => {
  const match = NO_MEMBER.map((sign) => sign.exec(said)?.groups).find(Boolean);
  const { owner = '', name = '' } = match ?? {};
  const culprit = commands.find(
    (command) => /^(?:python|ruby|rails|php|uv|poetry|bundle|docker)/.test(command.program) && !checkKindOf(command),
  );
  if (!match || !culprit || BUILT_IN.test(owner) || !new RegExp(`[.> :]${name}\\b`).test(typed)) return undefined;
  return {
    key: `member ${owner} ${name}`,
    failureClass: 'unknown_name',
    issue: `${code(owner)} has no ${code(name)}`,
    diagnostic: said.split('\n').findLast((line) => line.includes(name)) ?? name,
    proof: 'remedy',
    odds: ODDS.low,
    culprit,
    family: { key: `members ${owner}`, lead: `${code(owner)} has no`, member: code(name) },
    remedy: ({ later }) => nameThatWorked(name, culprit, typed, later),
  };
};

export const takenName: CauseReader = (failure) => {
  const sign = signOf(failure, /already exists|must be unique|is already in use by container/);
  if (!sign || /pull request|^fatal: tag /.test(sign.line) || isWorkInProgress(failure.looksLike)) return undefined;
  const named = / ['"]\/?([\w./-]{1,80})['"] /.exec(sign.line)?.[1];
  const suspects = suspectsOf(failure);
  const culprit =
    suspects.find(({ args }) => named !== undefined && args.includes(named)) ??
    (suspects.length === 1 ? suspects[0] : undefined);
  if (!culprit) return undefined;
  const operand = culprit.rest.find((arg) => !isFlag(arg) && !/^[A-Z]+$/.test(arg));
  const name = named ?? baseName(operand ?? '');
  const title = titleOf(culprit);
  return {
    key: `taken ${title} ${name}`,
    failureClass: 'state_conflict',
    issue: `${code(`${title} … ${name}`)} failed because the name already exists`,
    diagnostic: sign.line,
    proof: 'remedy',
    odds: ODDS.low,
    advice: 'another name, or the one that exists, works',
    culprit,
    subject: name || undefined,
  };
};
