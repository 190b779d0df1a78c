import { baseName } from '../../core/paths.ts';
import { checkKindOf } from '../work/checks.ts';
import type { NamedCommand } from '../work/commands.ts';
import type { Cause } from './cause.ts';
import { isFlag, isScaffolding, isTaskRunner, isUtility, onlyLooks, sendsData, titleOf } from './programs.ts';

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

/** Zero means that `later` is unrelated to the failure of `failed`. */
export function kinshipOf(failed: NamedCommand, later: NamedCommand, { subject, failureClass }: Cause): number {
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
  if (isSameScript(failed, later) || (failureClass === 'wrong_directory' && failed.program === later.program))
    return KINSHIP.sameJob;
  const job = checkKindOf(failed);
  const doesSameJob = job !== undefined && job === checkKindOf(later);
  if (doesSameJob && isTaskRunner(later) && !isTaskRunner(failed)) return KINSHIP.sameJob;
  if (isUtility(later) !== isUtility(failed) && failureClass !== 'command_not_found') return KINSHIP.none;

  if (subject !== undefined && titleOf(failed).split(' ').includes(subject)) {
    const namesIt = subject !== failed.program && namesAlike(subject, failed, later);
    const swapsProgram =
      subject === failed.program &&
      /^\w/.test(failed.args[0] ?? '') &&
      failed.args[0] === later.args[0] &&
      !isUtility(failed);
    if (doesSameJob || namesIt || swapsProgram) return KINSHIP.sameJob;
  }
  const keepsAll = operandsOf(failed)
    .filter(isDistinctive)
    .every((operand) => shared.includes(operand));
  const isAnotherStep = / (?:install|fetch|pull|add|commit|push)$/.test(titleOf(later));
  return sharesSomething && keepsAll && !isAnotherStep ? KINSHIP.sameOperands + shared.length : KINSHIP.none;
}
