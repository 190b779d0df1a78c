import { rmSync } from 'node:fs';
import { z } from 'zod';
import { Problem, unlessThrown } from '../../core/errors.ts';
import { readText, writeAtomically } from '../../home/files.ts';
import { parseJsonFile } from '../../home/json.ts';
import type { Home } from '../../home/paths.ts';

/** One thing that `apply` changed. Of a file with a block only the block is kept, never the user's own lines. */
const AppliedStep = z.object({
  /** Relative to the root. */
  path: z.string(),
  part: z.enum(['block', 'skill']),
  /** Null when there was none. */
  replaced: z.string().nullable(),
});
export type AppliedStep = z.infer<typeof AppliedStep>;

const Application = z.object({
  root: z.string(),
  steps: z.array(AppliedStep),
  /** The files and folders that were not there before, the deepest first. */
  created: z.array(z.string()),
});
export type Application = z.infer<typeof Application>;

const UndoLog = z.object({
  /** A hash of each line, block and skill that was written. Whatever has another is somebody else's, or was edited. */
  written: z.array(z.object({ digest: z.string(), root: z.string(), project: z.string() })),
  /** Oldest first. */
  applications: z.array(Application),
});
export type UndoLog = z.infer<typeof UndoLog>;

export function readUndoLog(home: Home): UndoLog {
  const path = home.applied;
  const text = readText(path);
  if (text === undefined) return { written: [], applications: [] };
  const { data } = UndoLog.safeParse(parseJsonFile(path, text));
  if (data) return data;
  throw new Problem('bad_ledger', `${path} is damaged. Delete it to go on; earlier applies then cannot be undone.`);
}

export function saveUndoLog(home: Home, undoLog: UndoLog): void {
  writeAtomically(home.applied, `${JSON.stringify(undoLog, null, 2)}\n`, 0o600);
}

/** A replaced text may hold any wording of any lesson. Without them, an undo still removes what was added. */
export function forgetReplacedTexts(home: Home): void {
  const undoLog = unlessThrown(() => readUndoLog(home));
  // A damaged log can undo nothing, and may hold anything.
  if (!undoLog) return rmSync(home.applied, { force: true });
  const { written, applications } = undoLog;
  if (applications.length === 0) return;
  const additions = applications
    .map((each) => ({ ...each, steps: each.steps.filter(({ replaced }) => replaced === null) }))
    .filter(({ steps }) => steps.length > 0);
  saveUndoLog(home, { written, applications: additions });
}
