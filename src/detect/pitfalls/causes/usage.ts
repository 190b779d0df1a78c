import type { NamedCommand } from '../../work/commands.ts';
import { type CauseReader, ODDS } from '../cause.ts';
import { type Failure, shellOf, signOf } from '../failure.ts';
import { placeOf } from '../places.ts';
import { flagsOf, isUtility, titleOf } from '../programs.ts';
import { trial } from '../trials.ts';
import { code, folderName } from '../wording.ts';

const UNKNOWN_FLAG = [
  /(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|unsupported|bad|no such) (?:shorthand |command-line |compiler )?(?:flag|option|argument|switch|parameter|primary|predicate)s?(?: found)?:? (?:-- )?[`'"‘]?(-{0,2}[A-Za-z][\w-]{0,40})/i,
  /flag provided but not defined: (-[\w-]{1,40})/,
  /(?:option|argument|flag|The) [`'"]?(--?[\w-]{1,40})[`'"]?:? (?:option does not exist|is unknown|(?:is )?not (?:recognized|supported|expected)|which wasn't expected|doesn't exist)/i,
  /(--?[\w-]{1,40})(?:: [Uu]nknown (?:option|primary)|` is not expected in this context)/,
  /parameter cannot be found that matches parameter name '(\w{1,40})'/,
  /^Switch: (--?[\w-]{1,40})/m,
];
const UNKNOWN_SUBCOMMAND = [
  /(?:Missing script|Script not found|Couldn't find a script named|No rule to make target|no such (?:sub)?command|unknown (?:sub)?command|unrecogni[sz]ed (?:sub)?command|invalid choice|does not contain recipe|Don't know how to build task|Could not find command|no task|Unknown lifecycle phase|Terraform has no command named):? [`'"]?([\w][\w:./-]{0,60})/i,
  /(?:Command|Task|Script) [`'"]([\w][\w:./-]{0,60})[`'"] (?:not found|is not defined|does not exist|could not be found)/i,
  /'([\w-]{1,40})' is not an? [\w-]{1,20} command/,
];
/** Installed once for all projects, so that what they lack is a fact about the machine. */
const MACHINE_WIDE = /^(?:git|gh|glab|docker|kubectl|curl|brew)$/;

/** Messages drop the dashes, and short flags may be bundled. */
function flagNamed(command: NamedCommand, name: string): string | undefined {
  const bare = name.replace(/^-+/, '');
  const flags = flagsOf(command);
  const whole = flags.find((flag) => flag.replace(/^-+/, '') === bare);
  if (whole || bare.length > 1) return whole;
  return flags.some((flag) => /^-[A-Za-z]{2,5}$/.test(flag) && flag.includes(bare)) ? `-${bare}` : undefined;
}

/** git answers some unknown flags with nothing but its usage. One long flag that the usage lacks is then to blame. */
function flagBehindUsage({ said, commands }: Failure): string | undefined {
  const command = commands.find(({ name }) => said.startsWith(`usage: ${name} `) && name.startsWith('git '));
  const long = command ? flagsOf(command).filter((flag) => flag.startsWith('--')) : [];
  return long.length === 1 && !said.includes(long[0] ?? '') ? long[0] : undefined;
}

export const unknownFlag: CauseReader = (failure) => {
  const sign = signOf(failure, ...UNKNOWN_FLAG);
  const name = sign?.subject ?? flagBehindUsage(failure);
  if (!name) return undefined;
  // Only a flag that was typed counts: a test may well print this error about a flag of its own.
  const holders = failure.commands.filter((command) => flagNamed(command, name));
  const culprit =
    holders.find(({ program }) => failure.said.includes(`${program}: `)) ??
    holders.find((command) => !isUtility(command) && name.length > 1) ??
    holders[0];
  const flag = culprit && flagNamed(culprit, name);
  if (!culprit || !flag) return undefined;
  const title = titleOf(culprit);
  const isOwnBuild = culprit.words[0] !== culprit.program && !/gradlew|mvnw|bin\//.test(culprit.words[0] ?? '');
  const ownProof = /^"?(?:\$|\/tmp\/)/.test(culprit.words[0] ?? '') ? 'recurrence' : 'remedy';
  const where = isUtility(culprit) ? `In ${shellOf(failure)} ` : '';
  const lead = `${where}${code(title)} has no`;
  return {
    key: `flag ${title} ${flag}`,
    failureClass: 'usage_error',
    scope: isUtility(culprit) || MACHINE_WIDE.test(culprit.program) ? 'global' : 'project',
    issue: `${lead} ${code(flag)} option`,
    diagnostic: sign?.line ?? failure.said.slice(0, failure.said.indexOf('\n')),
    // The project's own program may gain the flag with the next edit.
    proof: isOwnBuild || /^(?:go|cargo) run/.test(title) ? ownProof : 'sighting',
    odds: ODDS.fair,
    culprit,
    subject: flag,
    fails: trial.run(culprit, flag),
  };
};

const lacking = (line: string): string =>
  /no rule/i.test(line)
    ? 'no rule to make target'
    : `missing ${/recipe|task/i.exec(line)?.[0].toLowerCase() ?? 'script'}`;

export const unknownSubcommand: CauseReader = (failure) => {
  const sign = signOf(failure, ...UNKNOWN_SUBCOMMAND);
  const word = sign?.subject.replace(/[.:]$/, '') ?? '';
  const culprit = failure.commands.find((command) => !isUtility(command) && command.args.slice(0, 6).includes(word));
  if (!sign || !culprit) return undefined;
  const before = culprit.args
    .slice(0, culprit.args.indexOf(word))
    .filter((arg) => titleOf(culprit).split(' ').includes(arg));
  const isScript = /script|target|task|recipe|ERR_PNPM|Command "/i.test(sign.line);
  // A monorepo has other scripts in each of its packages.
  const place = isScript ? placeOf(failure.call, failure.root, culprit) : '';
  if (place === undefined) return undefined;
  const typed = [culprit.words[0], ...before, word].join(' ');
  return {
    key: isScript ? `script ${word} in ${place}` : `subcommand ${typed}`,
    failureClass: 'usage_error',
    scope: MACHINE_WIDE.test(culprit.program) ? 'global' : 'project',
    issue: isScript
      ? `${code(typed)} does not exist in ${folderName(place)} (${lacking(sign.line)})`
      : `${code(typed)} is an unknown command`,
    diagnostic: sign.line,
    proof: culprit.words[0]?.startsWith('/') ? 'recurrence' : 'sighting',
    odds: isScript ? ODDS.high : ODDS.fair,
    culprit,
    subject: word,
    fails: isScript ? trial.runIn(culprit, place) : trial.run(culprit),
  };
};
