import type { Check, GuardChoice } from './check.ts';
import type { Finding } from './finding.ts';
import type { Scope, Status } from './lesson.ts';

export interface Edit {
  text?: string;
  pinned?: boolean;
  scope?: Scope;
  status?: Status;
  /** Lets a held-back remedy be told. */
  approved?: boolean;
  guard?: GuardChoice;
}

/** A model found a lesson not worth telling, as it read (`wording` is a hash) and with the evidence up to `lastSeen`. */
export interface Dismissal {
  as: 'empty' | 'false' | 'duplicate' | 'misread';
  /** The lesson that a duplicate repeats. */
  twin?: number;
  wording: string;
  lastSeen: string;
}

/** Everything that shapes lessons and is not in a transcript. */
export type Action =
  /** Findings from outside the detectors. `folder` places them in a project; null, in none. */
  | { type: 'findings'; folder: string | null; findings: Finding[] }
  | { type: 'edit'; lesson: number; edit: Edit }
  /** Takes findings that were wrongly merged out of a lesson. */
  | { type: 'split'; lesson: number; findings: string[] }
  /** What a look at the repository showed: `misfit` says what is gone, or is null when the lesson fits again. */
  | { type: 'inspection'; lesson: number; misfit: string | null }
  /** A model read what the user said at `saidAt` as taking the lesson back. Only one that `heard` nothing else may end their own. */
  | { type: 'retraction'; lesson: number; session: string; saidAt: string; heard?: true }
  | ({ type: 'dismissal'; lesson: number } & Dismissal)
  /** A model proposed a check for a rule as it then read (`wording` is a hash). */
  | { type: 'proposal'; lesson: number; check: Check; wording: string }
  /** The line that a lesson was read from has left its file, or is back. */
  | { type: 'withdrawal'; lesson: number; isGone: boolean }
  /** What had kept a lesson in this status was forgotten, which is no reason for it to be told. */
  | { type: 'hold'; lesson: number; status: Status }
  | { type: 'undo'; lesson: number; entry: number };

export type Entry = Action & { id: number; at: string };

export type EntryOf<Type extends Action['type']> = Extract<Entry, { type: Type }>;
