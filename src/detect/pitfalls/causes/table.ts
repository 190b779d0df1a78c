import type { NamedCommand } from '../../work/commands.ts';
import { type Cause, ODDS } from '../cause.ts';
import { culpritOf, type Failure, shellOf, signOf, suspectsOf } from '../failure.ts';
import { titleOf } from '../programs.ts';
import { code } from '../wording.ts';

/** What a row has to word its issue with. `command` is ready to print, and `subject` is raw. */
interface Facts {
  command: string;
  subject: string;
  shell: string;
  failure: Failure;
}

/** A cause that is known by the wording of its error. */
export interface KnownCause extends Pick<Cause, 'failureClass' | 'scope' | 'advice' | 'cues' | 'remedy'> {
  /** Its key, or a function of what `sign` captured when that tells causes apart. */
  key: string | ((subject: string) => string);
  sign: RegExp;
  /** The commands that can fail in this way. Without it, any can. */
  by?: RegExp;
  when?: (failure: Failure, subject: string) => boolean;
  issue: (facts: Facts) => string;
  /** One sighting, unless it says otherwise. */
  proof?: Cause['proof'];
  odds?: number;
  /** Refines the cause, once it is known which command failed. */
  more?: (subject: string, culprit: NamedCommand | undefined, failure: Failure) => Partial<Cause>;
}

function causeFrom(row: KnownCause, failure: Failure): Cause | [] {
  const accused = row.by && failure.commands.find((command) => row.by?.test(titleOf(command)));
  const found = row.by && !accused ? undefined : signOf(failure, row.sign);
  if (!found || row.when?.(failure, found.subject) === false) return [];

  const { key, issue, more, failureClass, scope, advice, cues, remedy, proof = 'sighting', odds = ODDS.high } = row;
  const { line, subject } = found;
  const culprit = accused ?? culpritOf(failure, line) ?? suspectsOf(failure)[0];
  const command = code(culprit ? titleOf(culprit) : failure.call.tool);
  return {
    key: typeof key === 'string' ? key : key(subject),
    issue: issue({ command, subject, shell: shellOf(failure), failure }),
    diagnostic: line,
    failureClass,
    scope,
    advice,
    cues,
    remedy,
    proof,
    odds,
    culprit,
    ...more?.(subject, culprit, failure),
  };
}

export const readTable = (table: KnownCause[], failure: Failure): Cause[] =>
  table.flatMap((row) => causeFrom(row, failure));
