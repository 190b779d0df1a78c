import { mcpToolNamed } from '../../../agents/names.ts';
import type { FailureClass } from '../../../core/failure-class.ts';
import type { Cause } from '../../../core/kinds/claim.ts';
import type { Scope } from '../../../core/lesson.ts';
import { unversioned } from '../../../shell/tools.ts';
import type { Attempt } from '../attempt.ts';
import { type Complaint, signatureOf } from '../complaints.ts';
import { errorMessageIn } from '../quoting.ts';

/** One explanation of a failed call, as far as the call alone shows it. */
export interface Diagnosis {
  cause: Cause;
  /** The same whenever this failure comes back. */
  key: string;
  /** The same for other wrong guesses of its kind. */
  kind?: string;
  /** The line of output that shows it. */
  line: string;
  failureClass: FailureClass;
  scope: Scope;
  /** The attempt that failed. A quirk of the shell has none. */
  attempt?: Attempt;
  /** Other commands of its line that may as well be the one that failed. */
  rivals?: Attempt[];
  /** The word of the attempt that the diagnostic names. */
  subject?: string;
  /** The trial that speaks against it by working. */
  disproof: string;
}

export type CauseReader = (complaint: Complaint, root: string) => Diagnosis | undefined;

/** The key of a failure that is known only by its program, or its tool's server, and its diagnostic. */
export const errorKey = ({ job }: Attempt, line: string, name?: string): string =>
  `error ${mcpToolNamed(job)?.server ?? unversioned(job).replace(/ .*/, '')} ${signatureOf(errorMessageIn(line), name)}`;

/** A message of this many words is one failure, whichever program passes it on. */
const DISTINCTIVE_WORDS = 6;

export function messageKey(line: string): string | undefined {
  const signature = signatureOf(errorMessageIn(line));
  return signature.split(' ').length >= DISTINCTIVE_WORDS && !/no such file/.test(signature)
    ? `message ${signature}`
    : undefined;
}
