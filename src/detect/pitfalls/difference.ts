import type { Remedy } from '../../core/kinds/gotcha.ts';
import { isFlag } from '../../core/shell.ts';
import { checkKindOf } from '../work/checks.ts';
import type { NamedCommand } from '../work/commands.ts';
import type { Cause } from './cause.ts';
import { isWorkInProgress } from './classes.ts';
import { isSameInvocation, isSameScript, positionOfProgram, respelling, runsSameTests, wordsOf } from './kinship.ts';
import { flagsOf, isCosmetic, isTaskRunner, isUtility, titleOf } from './programs.ts';
import { trial } from './trials.ts';
import { briefly, code, isBrief, spelledOut } from './wording.ts';

const MAX_CHANGES = 3;
/** Without one of these a command hides the failure, and does not mend it. */
const ENFORCES = /^(?:--(?:fail|strict|check|locked|frozen|immutable|exit-code|max-warnings)|-Werror)/;
const PICKS_TESTS = /^(?:-[kmt]|-run|--(?:filter|grep|tests?|testNamePattern|only\S*)|-Dtest)(?:=|$)/;
const RUNS_SERIALLY =
  /(?:^| )(?:--runInBand|--no-file-parallelism|(?:--(?:test-threads|workers|maxWorkers)|-p|-n)[ =]?[01])$/;
const DOES_NOT_WAIT =
  /(?:^| )(?:--(?:run|ci|no-watch|watch(?:All)?=false|non-?interactive|no-?input|detach)|-d|CI=\w+)$/;
const ASKS_FOR_OPERAND = /\b(?:specify|missing|required|which|more than one|multiple)\b/i;
const REHEARSES = /^--?(?:dry-?run|what-?if|noop)\b/i;

/** One word, or a flag with its value. */
type Term = string[];

const isSetting = ([word = '']: Term): boolean => isFlag(word) || /^\w+=|^sudo$/.test(word);
const isVariable = ([word = '']: Term): boolean => /^[A-Z]\w*=/.test(word);
const worded = (terms: Term[]): string => code(briefly(terms.flat()));

/** What `command` has and `other` lacks. Nothing says which flags take a value, so a changed word after one is its value. */
function termsOnlyIn(command: NamedCommand, other: NamedCommand): Term[] {
  const others = new Set(wordsOf(other));
  const words = wordsOf(command).filter((word) => isUtility(command) || !isCosmetic(word));
  const terms: Term[] = [];
  words.forEach((word, index) => {
    const previous = words[index - 1] ?? '';
    if (others.has(word)) return;
    if (word === '--') terms.push(words.slice(index, index + 2));
    else if (previous === '--' && !others.has(previous)) return;
    else if (isFlag(word) || !isFlag(previous) || previous.includes('=')) terms.push([word]);
    else if (others.has(previous)) terms.push([previous, word]);
    else terms.at(-1)?.push(word);
  });
  return terms;
}

/** What took the place of the word that the error blamed. */
function replacement(subject: string, dropped: Term[], added: Term[]): Remedy | undefined {
  const blamed = dropped.find((term) => term.some((word) => word.includes(subject)));
  const unbundled = dropped.map(([word = '']) => word.replace(subject.slice(1), ''));
  const fitting = isFlag(subject)
    ? added
        .filter((term) => isSetting(term) && !['--', ...unbundled].includes(term[0] ?? ''))
        .map((term) => (term.every(isBrief) && !term[1]?.includes('/') ? term : term.slice(0, 1)))
    : added.filter((term) =>
        blamed && isSetting(blamed) ? term[0]?.split('=')[0] === blamed[0]?.split('=')[0] : !isSetting(term),
      );
  if (fitting.length === 0) return isFlag(subject) ? { text: 'it worked without it', loose: true } : undefined;
  const isClear = fitting.length <= (isFlag(subject) ? MAX_CHANGES : 1) && fitting.flat().every(isBrief);
  return isClear ? { text: `${worded(fitting)} worked` } : undefined;
}

function changedMethod(added: Term[]): Remedy | undefined {
  const method = added.find(([flag]) => flag === '-X' || flag === '--method');
  return method && { text: `${worded([method])} worked` };
}

/** New settings that the error asked for by name, or that replace the value that it blamed. What else changed is beside the point. */
function namedSettings(dropped: Term[], added: Term[], diagnostic: string): Remedy | undefined {
  const said = new Set(diagnostic.split(/[\s'"`:,()=]+|\.(?!\w)/));
  const isNamed = ([word = '']: Term): boolean =>
    said.has(word.split('=')[0] ?? '') ||
    dropped.some(([flag, value]) => flag === word && value !== undefined && said.has(value));
  const named = added.filter((term) => isSetting(term) && term.every(isBrief) && isNamed(term));
  return named.length > 0 && named.length <= MAX_CHANGES ? { text: `it worked with ${worded(named)}` } : undefined;
}

function changedArguments(
  failed: NamedCommand,
  worked: NamedCommand,
  { subject, failureClass, diagnostic }: Cause,
): Remedy | undefined {
  const [dropped, added] = [termsOnlyIn(failed, worked), termsOnlyIn(worked, failed)];
  const holdsSubject = (word: string): boolean =>
    subject !== undefined && (isFlag(subject) ? word.split('=')[0] === subject : word.includes(subject));
  const isGone =
    dropped.flat().some(holdsSubject) || (subject !== undefined && isFlag(subject) && !worked.words.some(holdsSubject));
  if (subject !== undefined && isGone) return changedMethod(added) ?? replacement(subject, dropped, added);

  const changes = [...dropped, ...added];
  const named = failureClass === 'test_failure' ? undefined : namedSettings(dropped, added, diagnostic);
  if (named && !changes.every((term) => isSetting(term) && !term.some((word) => word.includes(' ')))) return named;
  if (changes.length === 0 || Math.max(dropped.length, added.length) > MAX_CHANGES) return named;
  // Any flag may pick other tests, and a flaky test passes under any flag.
  if (
    failureClass === 'test_failure' &&
    !changes.every((term) => isVariable(term) || RUNS_SERIALLY.test(term.join(' ')))
  )
    return undefined;
  if (checkKindOf(failed) === 'test' && !named && added.some(([flag = '']) => PICKS_TESTS.test(flag))) return undefined;
  // Other operands make it another job, such as another file, unless the fault was in how it was put.
  const isRephrased =
    failureClass === 'usage_error' ||
    failureClass === 'wrong_directory' ||
    (dropped.length === 0 && failed.rest.every(isFlag) && ASKS_FOR_OPERAND.test(diagnostic)) ||
    dropped.flat().some((word) => word.includes('$'));
  if (!isRephrased && !changes.every(isSetting)) return undefined;
  // Of a flag with a long value, only that it came or went can be told.
  if (
    dropped.some(
      ([flag, value]) =>
        value !== undefined && !isBrief(value) && added.some(([other, its = '']) => other === flag || !isBrief(its)),
    )
  )
    return undefined;
  // A second go may be quicker for any reason, unless the first was waiting for a person.
  if (failureClass === 'timeout_error' && !added.some((term) => DOES_NOT_WAIT.test(term.join(' ')))) return undefined;
  if (!dropped.every(([word = '']) => isBrief(word))) return undefined;
  if (!added.every(([word = '']) => isBrief(word))) return undefined;
  if (added.length === 0) {
    const risky = dropped.some(
      ([flag = '']) => ENFORCES.test(flag) || (failed.program === 'curl' && /^-[a-zA-Z]*f/.test(flag)),
    );
    return { text: `it worked without ${worded(dropped)}`, loose: failureClass === 'other_error', risky };
  }
  return {
    text:
      dropped.length > 0 ? `${worded(added)} worked in place of ${worded(dropped)}` : `it worked with ${worded(added)}`,
  };
}

/** What set a command that worked apart from the one that failed. Undefined when that cannot be put briefly. */
export function differenceOf(failed: NamedCommand, worked: NamedCommand, cause: Cause): Remedy | undefined {
  // Without its rehearsal flag a command does the real thing, which is no way to rehearse it.
  if (failed.args.some((arg) => REHEARSES.test(arg)) && !worked.args.some((arg) => REHEARSES.test(arg)))
    return undefined;
  const isAboutCall = !isWorkInProgress(cause.failureClass);
  const [guess, real] =
    (isAboutCall && cause.subject === undefined && respelling(failed, worked, cause.diagnostic)) || [];
  if (guess && real && isBrief(real)) return { text: `${code(real)} worked in place of ${code(guess)}` };
  if (isSameInvocation(failed, worked)) {
    const remedy = changedArguments(failed, worked, cause);
    const newFlag = flagsOf(worked).find((flag) => !flagsOf(failed).includes(flag) && remedy?.text.includes(flag));
    return remedy && { ...remedy, works: newFlag && trial.run(worked, newFlag) };
  }
  const at = positionOfProgram(failed, worked);
  if (at !== undefined) {
    const [program = ''] = worked.words;
    const local =
      /^[^/~].*\//.test(program) || (at > 0 && !failed.program.startsWith(worked.program) && worked.args[0] !== '-m');
    return {
      text: `${spelledOut({ ...worked, words: worked.words.slice(0, at + 1) })} worked`,
      works: trial.run(worked),
      local,
    };
  }
  if (cause.failureClass === 'test_failure' && !isSameScript(failed, worked) && !runsSameTests(failed, worked))
    return undefined;
  const title = titleOf(worked).split(' ');
  const varies = (word: string): boolean =>
    !isFlag(word) &&
    !title.includes(word) &&
    ((failed.words.includes(word) && /[/._-]|^\d+$/.test(word)) || /^['"]/.test(word));
  const loose = isTaskRunner(worked) && worked.program !== failed.program && cause.subject === undefined;
  return { text: `${spelledOut(worked, varies)} worked`, works: trial.run(worked), loose, local: isTaskRunner(worked) };
}
