import type { Finding } from './finding.ts';
import type { Action, Edit } from './journal.ts';
import type { Lesson } from './lesson.ts';

/** A lesson as the version before an upgrade left it. No later detector can give it again, so it is kept as truth. */
export interface Legacy {
  lesson: Lesson;
  /** What it was folded from, oldest first, in the forms of that version. */
  findings: [Finding, ...Finding[]];
  rank: number;
  keys: string[];
  undo: Action | null;
  /** When the upgrade was noticed. */
  at: string;
  /** The record time up to which that version had read. */
  through: string;
}

/** A legacy in the light of the journal. */
export interface CarriedLegacy extends Legacy {
  /** The user made it theirs before the upgrade, and has not let go of it since. */
  isHeld: boolean;
  /** The edits that it stood under, and that the user has since undone. */
  undone: Edit;
  /** The user has since taken back the edit that gave it its words. */
  isUnworded: boolean;
}
