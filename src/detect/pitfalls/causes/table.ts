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

export function readTable(table: KnownCause[], failure: Failure): Cause[] {
  return table.flatMap(
    ({ key, sign, by, when, issue, more, proof = 'sighting', odds = ODDS.high, ...rest }): Cause | [] => {
      const found = signOf(failure, sign);
      if (!found || when?.(failure, found.subject) === false) return [];
      const { line, subject } = found;
      const culprit = by
        ? failure.commands.find((command) => by.test(titleOf(command)))
        : (culpritOf(failure, line) ?? suspectsOf(failure)[0]);
      if (by && !culprit) return [];
      const command = code(culprit ? titleOf(culprit) : failure.call.tool);
      return {
        ...rest,
        key: typeof key === 'string' ? key : key(subject),
        issue: issue({ command, subject, shell: shellOf(failure), failure }),
        diagnostic: line,
        proof,
        odds,
        culprit,
        ...more?.(subject, culprit, failure),
      };
    },
  );
}
