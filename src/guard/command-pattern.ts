import { type CheckJob, isJob } from '../core/check.ts';
import { baseName } from '../core/paths.ts';
import { remembering } from '../core/remembering.ts';
import { type Arguments, argumentsOf, spellingsOf } from '../shell/arguments.ts';
import { checkKindOf, type NamedCommand } from '../shell/commands.ts';
import { type Invoked, isFlag, lettersIn } from '../shell/parse.ts';
import type { RunCommand } from '../shell/prefixes.ts';
import { matchesWildcard } from './wildcard.ts';

/** Each word of a pattern is a list of alternatives. */
export interface CommandPattern {
  program: string[];
  /** The first operands, in order. */
  leading: string[][];
  /** Flags, texts, and the words after `...`. */
  anywhere: string[][];
  absent: string[][];
}

/** Only `*text*` asks to look inside a message, wherever that stands. */
export const isText = (word: string): boolean => /^\*.+\*$/.test(word);

export const patternOf = remembering((text): CommandPattern => {
  const [program = '', ...words] = text.split(/\s+/);
  const pattern: CommandPattern = { program: program.split('|').map(baseName), leading: [], anywhere: [], absent: [] };
  let isLeading = true;
  for (const word of words) {
    if (word === '...') isLeading = false;
    else if (word.startsWith('!')) pattern.absent.push(word.slice(1).split('|'));
    else if (word !== '--')
      pattern[isLeading && !isFlag(word) && !isText(word) ? 'leading' : 'anywhere'].push(word.split('|'));
  }
  return pattern;
});

const isAny = (alternatives: string[], word: string | undefined): boolean =>
  word !== undefined && alternatives.some((alternative) => matchesWildcard(alternative, word));

function holds({ flags, operands, values }: Arguments, word: string): boolean {
  if (isText(word)) return [...operands, ...values, ...flags].some((arg) => matchesWildcard(word, arg));
  if (!isFlag(word)) return operands.some((operand) => matchesWildcard(word, operand));
  if (flags.some((flag) => matchesWildcard(word, flag) || flag.startsWith(`${word}=`))) return true;
  return /^-[A-Za-z]{2,4}$/.test(word) && lettersIn(word).every((letter) => flags.includes(letter));
}

/** What follows a pattern's program and subcommands, or undefined for a command that does not begin so. */
function operandsAfter({ program, leading }: CommandPattern, command: Invoked): string[] | undefined {
  if (!isAny(program, command.program)) return undefined;
  return spellingsOf(command)
    .find((operands) => leading.every((word, index) => isAny(word, operands[index])))
    ?.slice(leading.length);
}

const HARMLESS = ['--help', '--version', '--dry-run'];
/** The subcommands of git whose `-n` is short for `--dry-run`. That of `commit` skips the hooks. */
const REHEARSES_WITH_N = ['add', 'clean', 'mv', 'push', 'rm'];

function harmlessFlagsOf(command: Invoked): string[] {
  const rehearses = command.program === 'git' && REHEARSES_WITH_N.includes(argumentsOf(command).operands[0] ?? '');
  return rehearses ? [...HARMLESS, '-n'] : HARMLESS;
}

function fits(text: string, command: Invoked): boolean {
  const pattern = patternOf(text);
  const operands = operandsAfter(pattern, command);
  if (!operands) return false;
  const { flags, values } = argumentsOf(command);
  // `cargo fmt -- --check` names a flag that is passed on.
  const rest = { operands, values, flags: text.includes(' -- ') ? [...flags, ...operands.filter(isFlag)] : flags };
  const has = (alternatives: string[]): boolean => alternatives.some((word) => holds(rest, word));
  // `bun test !run` tells a program's own subcommand from the script of the same name.
  const isRuledOut = (words: string[]): boolean =>
    has(words) || (words.includes('run') && argumentsOf(command).operands[0] === 'run');
  return (
    pattern.anywhere.every(has) &&
    !pattern.absent.some(isRuledOut) &&
    !has(harmlessFlagsOf(command).filter((flag) => !text.includes(flag)))
  );
}

const isBehind = (text: string, { prefix }: RunCommand): boolean =>
  prefix !== undefined && (fits(text, prefix) || isBehind(text, prefix));

const JOB_NAMES: Record<CheckJob, (command: NamedCommand) => boolean> = {
  '@tests': (command) =>
    checkKindOf(command) === 'test' ||
    (command.program === 'node' && command.args.includes('--test')) ||
    /(?:^|[ _-])tests?\.(?:sh|py)$/.test(command.name),
  '@lint': (command) => checkKindOf(command) === 'lint',
  '@format': (command) => checkKindOf(command) === 'format' || /\bbiome\b/.test(command.name),
  '@types': (command) => checkKindOf(command) === 'build',
  '@build': (command) => checkKindOf(command) === 'build',
};

/**
 * Whether a command is one that a pattern names. `instead` is the approved way, which may launch the very program
 * that must not be run bare: "use `uv run pytest`, not `pytest`".
 */
export function matchesCommand(text: string, command: RunCommand, instead?: string): boolean {
  if (isJob(text)) return JOB_NAMES[text](command);
  return (fits(text, command) || command.wrappers.includes(text)) && !(instead && isBehind(instead, command));
}

/** Whether a line that cannot be parsed may hold a command that a pattern names. */
export const mayHoldCommand = (text: string, line: string): boolean =>
  isJob(text) || patternOf(text).program.some((name) => name.includes('*') || line.includes(name));

/** Whether a command is the pattern's own, whatever its flags: `git commit` for `git commit --amend`. */
export const isAkin = (text: string, command: NamedCommand): boolean =>
  !text.startsWith('*') && operandsAfter(patternOf(text), command) !== undefined;

/** What a person would say to name a pattern: its flags, else its subcommand, else its program. */
export function namesOf(text: string): string[] {
  if (isJob(text)) return [text.slice(1, 5)];
  const { program, leading, anywhere } = patternOf(text);
  const subcommand = leading.at(-1) ?? [];
  const isVersionControl = program.includes('git') || program.includes('gh');
  return anywhere[0] ?? (isVersionControl && subcommand.length > 0 ? subcommand : program);
}

/** The program and subcommand of a pattern, each in its first spelling. */
export function headOf(text: string): string[] {
  const { program, leading } = patternOf(text);
  return [program, ...leading].map(([word = '']) => word);
}
