import { z } from 'zod';
import type { FailureClass } from '../failure-class.ts';

/** A pitfall: a fact about the project or machine that made a call fail. */
export const Gotcha = z.object({
  kind: z.literal('gotcha'),
  issue: z.string(),
  cause: z.string(),
  solution: z.string().nullable(),
  /** A remedy that skips a check, forces or escalates. It is told only once the user approves it. */
  heldBack: z.string().optional(),
  /** Calls that were spent on it. */
  cost: z.number(),
});
export type Gotcha = z.infer<typeof Gotcha>;

/** Why a call failed. Different commands and wordings of one cause have one key. */
export interface Diagnosis {
  key: string;
  failureClass: FailureClass;
}

/**
 * What it takes to believe in a pitfall: one `sighting` of a lasting fact, a `remedy` that worked (or else a second
 * session), or `recurrence` in a second session whatever was tried.
 */
export type Proof = 'sighting' | 'remedy' | 'recurrence';

/** A changed or added call that worked where another had failed. */
export interface Remedy {
  /** A clause that states the difference: "`--name-only` worked". */
  text: string;
  /** It skips a check, forces, escalates, leaves a sandbox or runs a download. */
  risky?: boolean;
  /** It only came next, and may have had another purpose, so it proves nothing. */
  loose?: boolean;
  /** The same clause for a line that tells several pitfalls, where "it" would be unclear. */
  named?: string;
  /** The failure happened only in the sandbox. The warning says so, although leaving it is held back. */
  sandboxed?: boolean;
  /** It rests on this project's files or environment, even when what failed is a fact about the machine. */
  local?: boolean;
  /** The signature of its trial. */
  works?: string;
}

/** Pitfalls that are told in one line once there are several: `lead`, then their `member`s. */
export interface Family {
  key: string;
  lead: string;
  member: string;
  /** This pitfall explains the whole family, as a missing folder explains the files that were guessed in it. */
  head?: boolean;
  /** Each member has to be believed in its own right: several different ones show no pattern. */
  provenOnly?: boolean;
}

/** What one session showed of a pitfall: the part of a finding that only consolidation reads. */
export interface Sighting {
  proof: Proof;
  /** How likely this kind of failure is to come back and to cost something, from 0 to 1. */
  odds: number;
  /** The keys of the failures that it answers. */
  answers: string[];
  remedy?: Remedy;
  /** What is known to work for this kind of failure, for when the sessions show nothing better. */
  advice?: string;
  /** The signature of the trial that would disprove it by working. */
  fails?: string;
  family?: Family;
  /** The error tells of a rule or a lack, and not of a mishap. */
  isConstraint?: boolean;
}

export type ObservedGotcha = Gotcha & { sighting?: Sighting };

/** Whether one session is enough to believe in it. */
export function isProven({ proof, remedy }: Sighting): boolean {
  return proof === 'sighting' || (proof === 'remedy' && remedy !== undefined && !remedy.loose);
}

/** Short of proof, one session may still show something that the error alone does not, or that is unlikely to pass. */
export function isTelling({ proof, remedy, advice, isConstraint }: Sighting): boolean {
  return (
    proof === 'remedy' && ((remedy !== undefined && !remedy.risky) || advice !== undefined || isConstraint === true)
  );
}

export const lineOf = (issue: string, solution: string | null): string => `${issue}${solution ? `; ${solution}` : ''}.`;
