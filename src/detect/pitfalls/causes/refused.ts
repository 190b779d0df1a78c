/** A diagnostic that refuses a word which the call holds has named its own cause, whatever the program. */

import { isFlag } from '../../../shell/parse.ts';
import { toolNamed } from '../../../shell/tools.ts';
import {
  type Attempt,
  flagsOf,
  namesIn,
  placeOf,
  scriptFedTo,
  starterOf,
  titleAsTyped,
  usesUtility,
} from '../attempt.ts';
import { type Complaint, culpritOf } from '../complaints.ts';
import { quoted } from '../quoting.ts';
import { trial } from '../trials.ts';
import { type CauseReader, type Diagnosis, errorKey } from './diagnosis.ts';

const WORD = String.raw`['"\`‘]?(-{0,2}[\w@][\w@.:/=-]*?)['"\`’]?(?=[\s,;)?\]]|[.:]?$|[.:]\s)`;
const QUOTED_WORD = String.raw`['"\`‘]([^'"\`’]{1,80})['"\`’]`;
const REFUSING = String.raw`(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|unsupported|ambiguous|bad|no such|missing|does not contain)`;
const REFUSED = String.raw`(?:(?:was |is )?not found|does ?n[o']t exist|did not match|is not (?:an? \S+ command|defined|recogni[sz]ed|supported)|is misspelled|is unknown)`;

/** Each pattern stands under a sample, and captures the word that is refused. */
const patterns = (rows: Record<string, string>): [sample: string, RegExp][] =>
  Object.entries(rows).map(([sample, source]) => [sample, new RegExp(source, 'i')]);

export const REFUSED_OPTIONS = patterns({
  'unknown flag: --vat': String.raw`${REFUSING} (?:[a-z-]+ )?(?:flag|option|argument|switch|parameter|primary|predicate)s?(?: found)?:? (?:-- )?${WORD}`,
  'flag provided but not defined: -vat': String.raw`flag provided but not defined: ${WORD}`,
  'The --vat option does not exist': String.raw`(?:option|argument|flag|The) ${WORD}:? (?:option )?${REFUSED}`,
  'find: -vat: unknown primary': String.raw`(--?[\w-]+): unknown (?:option|primary)`,
  'Error: vat rounding is not allowed': String.raw`(?:^|: )(\w+) \w+ (?:is|are) not allowed`,
});
export const REFUSED_NAMES = patterns({
  "could not find label 'vat'": String.raw`(?:${REFUSING}|has no|no|cannot (?:import|find|query)|could ?n[o']t find)(?: [a-z]+){0,4}:? ${QUOTED_WORD}`,
  'column "vat" of "cart" does not exist': String.raw`${QUOTED_WORD}(?: [\w"']+){0,3}? ${REFUSED}`,
  'no such table: vat': String.raw`(?:${REFUSING}(?: [a-z]+){1,2}:|(?:no module|no column) named|not found:) ${WORD}`,
  'label vat not found': String.raw`(?:^|\s)${WORD}:? (?:command )?${REFUSED}`,
});
const NO_ROUTE = /\bNot Found\b.*\b404\b|\b404\b.*\bNot Found\b|\(HTTP 404\)/;
const IS_SCRIPT = /[Ss]cript|target|[Tt]ask|recipe|ERR_PNPM|Command "/;

const capturedBy = (signs: [string, RegExp][], line: string): string[] =>
  signs.flatMap(([, sign]) => sign.exec(line)?.[1] ?? []);

/** Messages drop the dashes, and short flags may be bundled. */
function flagCalled(attempt: Attempt, name: string): string | undefined {
  const bare = name.replace(/^-+|=.*/g, '').toLowerCase();
  const flags = flagsOf(attempt);
  const whole = flags.find((flag) => flag.replace(/^-+/, '').toLowerCase() === bare);
  const letter = name.replace(/^-/, '');
  const isBundled = letter.length === 1 && flags.some((flag) => /^-[A-Za-z]{2,5}$/.test(flag) && flag.includes(letter));
  return whole ?? (isBundled ? `-${letter}` : undefined);
}

/** The one suspect's job that holds the word. */
function holderOf({ suspects }: Complaint, holds: (attempt: Attempt) => boolean): Attempt | undefined {
  return culpritOf({ line: '', byShell: false, suspects: suspects.filter(holds) });
}

const scopeOf = (attempt: Attempt): Diagnosis['scope'] =>
  !attempt.command || toolNamed(attempt.program).machineWide ? 'global' : 'project';

export const refusedOption: CauseReader = (complaint, root) => {
  const { line } = complaint;
  for (const name of capturedBy(REFUSED_OPTIONS, line)) {
    const attempt = holderOf(complaint, (each) => flagCalled(each, name) !== undefined);
    const option = attempt && flagCalled(attempt, name);
    if (!attempt || !option) continue;
    const common = { line, attempt, subject: option, disproof: trial.option(root, attempt.job, option) };
    const quote = line.includes('not allowed') ? quoted(line, root) : undefined;
    const [key, command] = [`flag ${attempt.job} ${option}`, attempt.job];
    return quote
      ? {
          ...common,
          key,
          cause: { type: 'name', command, name: option, quote },
          failureClass: 'policy_violation',
          scope: 'project',
        }
      : {
          ...common,
          key,
          cause: { type: 'option', command, option },
          failureClass: 'usage_error',
          scope: scopeOf(attempt),
        };
  }
  return undefined;
};

/** The word is one of those that say what the program is to do. */
function refusedSubcommand(attempt: Attempt, name: string, line: string, root: string): Diagnosis | undefined {
  const words = attempt.job.split(' ');
  const position = words.indexOf(name);
  if (position < 1 || !/command|script|target|task|recipe|choice|misspelled/i.test(line)) return undefined;
  const command = [starterOf(attempt), ...words.slice(1, position + 1)].join(' ');
  const common = { line, attempt, subject: name, failureClass: 'usage_error' } as const;
  if (!IS_SCRIPT.test(line)) {
    const cause = { type: 'subcommand', command, name } as const;
    return {
      ...common,
      cause,
      key: `subcommand ${command}`,
      scope: scopeOf(attempt),
      disproof: trial.job(attempt.job),
    };
  }
  // A monorepo has other scripts in each of its packages.
  const folder = placeOf(attempt.call, root, attempt.command);
  if (folder === undefined) return undefined;
  const cause = { type: 'script', command, name, folder } as const;
  return {
    ...common,
    cause,
    key: `script ${name} in ${folder}`,
    scope: 'project',
    disproof: trial.runIn(attempt, folder),
  };
}

/** As a word of its own, or inside a query or inline script. */
export function holdsWord(attempt: Attempt, word: string): boolean {
  if (isFlag(word)) return flagCalled(attempt, word) !== undefined;
  if (namesIn(attempt).includes(word)) return true;
  return [...attempt.args, scriptFedTo(attempt)]
    .join(' ')
    .split(/[^\w@/-]+/)
    .includes(word);
}

export const refusedName: CauseReader = (complaint, root) => {
  const { line } = complaint;
  const routes = NO_ROUTE.test(line)
    ? complaint.suspects.flatMap(namesIn).filter((name) => name.split('/').length > 2)
    : [];
  for (const name of [
    ...capturedBy(REFUSED_NAMES, line).flatMap((each) => [each, each.replace(/^[^/]*\.(?=[^/]*$)/, '')]),
    ...routes.slice(0, routes.length === 1 ? 1 : 0),
  ]) {
    const attempt = name.length > 1 && !isFlag(name) ? holderOf(complaint, (each) => holdsWord(each, name)) : undefined;
    if (!attempt || usesUtility(attempt)) continue;
    const subcommand = refusedSubcommand(attempt, name, line, root);
    const quote = quoted(line, root);
    if (subcommand || !quote) return subcommand;
    const kind = errorKey(attempt, line, name);
    const isRoute = routes.includes(name);
    return {
      cause: { type: 'name', command: [titleAsTyped(attempt), ...(isRoute ? [name] : [])].join(' '), name, quote },
      key: `${kind} ${name}`,
      kind: isRoute ? undefined : kind,
      line,
      failureClass: /module|import|package/i.test(line) ? 'import_error' : 'unknown_name',
      scope: 'project',
      attempt,
      subject: name,
      disproof: namesIn(attempt).includes(name) ? trial.name(attempt, name) : trial.exact(attempt),
    };
  }
  return undefined;
};
