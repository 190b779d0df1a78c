import type { Diagnosis, Family, Proof, Remedy } from '../../core/kinds/gotcha.ts';
import type { Scope } from '../../core/lesson.ts';
import type { NamedCommand } from '../work/commands.ts';
import type { Failure } from './failure.ts';
import type { Hindsight } from './hindsight.ts';

/** How likely a kind of failure is to come back and to cost something. */
export const ODDS = { low: 0.15, modest: 0.25, fair: 0.4, high: 0.8 };

/** One explanation of a failed call, as far as the call alone shows it. */
export interface Cause extends Diagnosis {
  /** A sentence without its full stop. Text from a tool's output enters only through `code` and `quoted`. */
  issue: string;
  /** The line of output that shows it. */
  diagnostic: string;
  proof: Proof;
  odds: number;
  scope?: Scope;
  /** The command that failed, among those of the call. */
  culprit?: NamedCommand;
  /** The word that it failed on. A call that still holds this word did not mend it by its other arguments. */
  subject?: string;
  advice?: string;
  fails?: string;
  family?: Family;
  /** Keys of wider pitfalls that would also explain it. */
  within?: string[];
  /** The error already says all that we could, so the lesson is for the briefing alone. */
  selfExplaining?: boolean;
  /** The call alone does not show it. Only `holds` can. */
  unsure?: boolean;
  /** It stays true when an edit lets the same command pass, as a hook's check does. */
  outlivesEdits?: boolean;
  /** It looks like unfinished work or a flaky network, and is a pitfall only if a changed call cured it. */
  needsRemedy?: boolean;
  /** Its words tell of a rule or a lack, so that it is worth a mention even when nothing is known to cure it. */
  isConstraint?: boolean;
  file?: string;
  cues?: string[];
  /** Whether the rest of the session bears it out. */
  holds?: (hindsight: Hindsight) => boolean;
  /** For kinds whose remedy is not a changed or prepared command. */
  remedy?: (hindsight: Hindsight) => Remedy | undefined;
}

/** Knows one family of causes. */
export type CauseReader = (failure: Failure) => Cause | Cause[] | undefined;
