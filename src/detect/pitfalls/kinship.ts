import { distance } from 'fastest-levenshtein';
import { baseName } from '../../core/paths.ts';
import { isFlag } from '../../core/shell.ts';
import { checkKindOf } from '../work/checks.ts';
import type { NamedCommand } from '../work/commands.ts';
import type { Cause } from './cause.ts';
import { isWorkInProgress } from './classes.ts';
import { isScaffolding, isTaskRunner, isUtility, onlyLooks, sendsData, titleOf } from './programs.ts';

/** How surely one command is another go at what an earlier one was meant to do. Shared operands break ties. */
const KINSHIP = { none: 0, sameOperands: 100, sameJob: 200, sameProgram: 300, sameTitle: 400, same: 500 };

const ASKS_FOR_HELP = /^(?:--help|-h|help|--version|--dry-run)$/;
const RUNNER = /^(?:run|exec|-m|x|--|shell|develop|compose|tool)$/;

/** Its variables, its elevation and its words, without the `-C` by which git is sent to a folder. */
export function wordsOf({ env, wrappers, words, program }: NamedCommand): string[] {
  const own = program === 'git' && words[1] === '-C' ? words.toSpliced(1, 2) : words;
  return [...env, ...wrappers.filter((name) => name === 'sudo'), ...own];
}

export const isSameCommand = (a: NamedCommand, b: NamedCommand): boolean =>
  wordsOf(a).join(' ') === wordsOf(b).join(' ');

/** `scripts/seed.py`, `./scripts/seed.py` and the module `scripts.seed` are one operand. */
const operandsOf = ({ args }: NamedCommand): string[] =>
  args
    .filter((arg) => !isFlag(arg) && arg.length > 1)
    .map((arg) => arg.replace(/^\.\/(?=\w)|\.py$/g, '').replaceAll('/', '.'));

/** The same program and subcommand, whatever the flags before, between or after them. */
export const isSameInvocation = (a: NamedCommand, b: NamedCommand): boolean =>
  a.words[0] === b.words[0] &&
  (titleOf(a) === titleOf(b) ||
    (operandsOf(a).join(' ') === operandsOf(b).join(' ') && a.args.includes('-m') === b.args.includes('-m')));

/** `npm test` and `npm run test`, which for some package managers are different things. */
export const isSameScript = (a: NamedCommand, b: NamedCommand): boolean =>
  titleOf(a).replace(' run ', ' ') === titleOf(b).replace(' run ', ' ') && keepsOperands(a, b);

/** A path, a branch, a number or a script: something that two unrelated commands would not share. */
const isDistinctive = (operand: string): boolean => /[\d/._\s-]/.test(operand) && !/^[./]+$/.test(operand);

export const keepsOperands = (failed: NamedCommand, later: NamedCommand): boolean =>
  operandsOf(failed).every((operand) => operand === 'run' || operandsOf(later).includes(operand));

/** Another test runner, on the very files that were named. */
export function runsSameTests(failed: NamedCommand, later: NamedCommand): boolean {
  const files = failed.rest.filter((arg) => /^[^-].*\.\w+$/.test(arg));
  return files.length > 0 && checkKindOf(later) === 'test' && files.every((file) => later.args.includes(file));
}

/** The tool that a command comes down to: `pytest`, for `python -m pytest`. */
const toolOf = ({ program, args }: NamedCommand): string => (args[0] === '-m' ? (args[1] ?? program) : program);

/** Where `later` names the failed program among its words: 2 in `uv run pytest`, and 0 in `python3` after `python`. */
export function positionOfProgram(failed: NamedCommand, later: NamedCommand): number | undefined {
  const stem = (program: string): string => program.replace(/(?:[\d.]{1,5}|w)$/, '');
  if (stem(failed.program) === stem(later.program) && failed.words[0] !== later.words[0]) return 0;
  if (toolOf(failed) === later.program && failed.program !== later.program) return 0;
  if (failed.program === `${later.program}-${later.args[0]}`) return 1;
  const at = later.args.findIndex((arg) => stem(baseName(arg)) === stem(failed.program) || arg === toolOf(failed));
  const delegates = at === 0 || RUNNER.test(later.args[0] ?? '') || later.args[at + 1] === failed.args[0];
  return at >= 0 && delegates && !isUtility(later) && !/ (?:install|add)\b/.test(titleOf(later)) ? at + 1 : undefined;
}

/** `later` runs something named much like `guess`: `type-check` or, by the same runner, `check:types` for `typecheck`. */
function namesAlike(guess: string, failed: NamedCommand, later: NamedCommand): boolean {
  if (titleOf(later).replaceAll('-', '').includes(guess.replaceAll('-', ''))) return true;
  const parts = (titleOf(later).split(' ').at(-1) ?? '').split(/[:_-]/).map((part) => part.replace(/s$/, ''));
  return later.program === failed.program && parts.every((part) => part.length > 2 && guess.includes(part));
}

/** All of its words in their order, with more put between them: `cargo +nightly fuzz` after `cargo fuzz`. */
function isWidened(failed: NamedCommand, later: NamedCommand): boolean {
  let found = 0;
  for (const word of later.words) if (word === failed.words[found]) found += 1;
  const endsAlike = failed.args.length > 0 && failed.words.at(-1) === later.words.at(-1);
  return failed.program === later.program && found === failed.words.length && later.words.length > found && endsAlike;
}

/** The one word of `later` that differs, if it is a respelling of the word that it replaces, and that was blamed. */
export function respelling(
  failed: NamedCommand,
  later: NamedCommand,
  diagnostic: string,
): [string, string] | undefined {
  if (failed.program !== later.program || failed.args.length !== later.args.length || isUtility(failed))
    return undefined;
  const [at, ...others] = failed.args.flatMap((arg, index) => (arg === later.args[index] ? [] : index));
  const [guess = '', real = ''] = at === undefined ? [] : [failed.args[at], later.args[at]];
  const isBlamed = guess.length > 2 && !/[\s/]|\d$/.test(guess) && diagnostic.split(/[\s'"`:,()[\]]+/).includes(guess);
  if (others.length === 0 && real.endsWith(`:${guess}`)) return [guess, real];
  if (others.length > 0 || !isBlamed || real.length < 3 || /\s|\d$/.test(real)) return undefined;
  const isAlike = real.includes(guess) || guess.includes(real) || distance(guess, real) <= real.length / 3;
  return isAlike ? [guess, real] : undefined;
}

const isPackageManager = ({ program }: NamedCommand): boolean => /^(?:npm|pnpm|yarn|bun)$/.test(program);

/** `pnpm install` after `npm install`, or the project's own script after the bare tool that would not run. */
function isOtherTool(failed: NamedCommand, later: NamedCommand, { failureClass }: Cause): boolean {
  if (failed.program === later.program || isUtility(failed) || isWorkInProgress(failureClass)) return false;
  if (failureClass === 'timeout_error') return false;
  const areRivals = isPackageManager(failed) && isPackageManager(later);
  if (/^[a-z]/.test(failed.args[0] ?? '') && failed.args.join(' ') === later.args.join(' '))
    return areRivals || failed.args.length > 1;
  const job = checkKindOf(failed);
  if (job === undefined || job !== checkKindOf(later)) return false;
  if (failed.program === 'swift') return later.program === 'xcodebuild';
  return /^(?:npx|bunx)$/.test(failed.program) && isPackageManager(later);
}

/** Zero means that `later` is unrelated to the failure of `failed`. */
export function kinshipOf(failed: NamedCommand, later: NamedCommand, cause: Cause): number {
  const { subject, failureClass, diagnostic } = cause;
  if (isSameCommand(failed, later)) return KINSHIP.same;
  const merelyLooks =
    (onlyLooks(later) && !onlyLooks(failed) && !isUtility(failed)) ||
    (sendsData(failed) && later.program === failed.program && !sendsData(later));
  if (
    isScaffolding(later) ||
    merelyLooks ||
    later.args.some((arg) => ASKS_FOR_HELP.test(arg) && !failed.args.includes(arg))
  )
    return KINSHIP.none;
  const theirs = operandsOf(later);
  const shared = operandsOf(failed).filter((operand) => theirs.includes(operand));
  const sharesSomething = shared.some(isDistinctive);

  if (isSameInvocation(failed, later)) {
    // An interpreter or utility is run for all sorts of reasons, so its name alone shows no kinship.
    const isGeneral = isUtility(failed) || /^(?:gh api|curl|node|ruby|python[\d.]*|(?:ba|z)?sh)$/.test(titleOf(failed));
    const isOnTopic =
      subject !== undefined &&
      (isFlag(subject) || failureClass !== 'import_error' || later.args.some((arg) => arg.includes(subject)));
    return isGeneral && !sharesSomething && !isOnTopic ? KINSHIP.none : KINSHIP.sameTitle + shared.length;
  }
  if (positionOfProgram(failed, later) !== undefined) return KINSHIP.sameProgram + shared.length;
  if (!isUtility(failed) && (isWidened(failed, later) || respelling(failed, later, diagnostic)))
    return KINSHIP.sameProgram;
  if (isSameScript(failed, later) || (failureClass === 'wrong_directory' && failed.program === later.program))
    return KINSHIP.sameJob;
  const job = checkKindOf(failed);
  const doesSameJob = job !== undefined && job === checkKindOf(later);
  if (doesSameJob && isTaskRunner(later) && !isTaskRunner(failed)) return KINSHIP.sameJob;
  if (isUtility(later) !== isUtility(failed) && failureClass !== 'command_not_found') return KINSHIP.none;

  if (subject !== undefined && titleOf(failed).split(' ').includes(subject)) {
    const namesIt = subject !== failed.program && namesAlike(subject, failed, later);
    const standsIn =
      subject === failed.program &&
      /^\w/.test(failed.args[0] ?? '') &&
      failed.args[0] === later.args[0] &&
      !isUtility(failed);
    if (doesSameJob || namesIt || standsIn) return KINSHIP.sameJob;
  }
  if (isOtherTool(failed, later, cause)) return KINSHIP.sameOperands;
  const keepsAll = operandsOf(failed)
    .filter(isDistinctive)
    .every((operand) => shared.includes(operand));
  const isAnotherStep = / (?:install|fetch|pull|add|commit|push)$/.test(titleOf(later));
  return sharesSomething && keepsAll && !isAnotherStep ? KINSHIP.sameOperands + shared.length : KINSHIP.none;
}
