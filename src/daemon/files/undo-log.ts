import { rmSync } from 'node:fs';
import { z } from 'zod';
import { Problem } from '../../core/errors.ts';
import { readText, writeAtomically } from '../../home/files.ts';
import { parseJsonFile } from '../../home/json.ts';
import type { Home } from '../../home/paths.ts';

/** One thing that `apply` changed. Of a file with a block only the block is kept, never the user's own lines. */
const Step = z.object({
  /** Relative to the root. */
  path: z.string(),
  part: z.enum(['block', 'skill']),
  /** Null when there was none. */
  replaced: z.string().nullable(),
});
export type Step = z.infer<typeof Step>;

const Application = z.object({
  root: z.string(),
  steps: z.array(Step),
  /** The files and folders that were not there before, the deepest first. */
  created: z.array(z.string()),
});
export type Application = z.infer<typeof Application>;

const Ledger = z.object({
  /** A hash of each block and skill that was written. Whatever has another is somebody else's, or was edited. */
  written: z.array(z.object({ digest: z.string(), root: z.string(), project: z.string() })),
  /** Oldest first. */
  applications: z.array(Application),
});
export type Ledger = z.infer<typeof Ledger>;

export function readLedger(home: Home): Ledger {
  const path = home.applied;
  const text = readText(path);
  if (text === undefined) return { written: [], applications: [] };
  const { data } = Ledger.safeParse(parseJsonFile(path, text));
  if (data) return data;
  throw new Problem('bad_ledger', `${path} is damaged. Delete it to go on; earlier applies then cannot be undone.`);
}

export function saveLedger(home: Home, ledger: Ledger): void {
  writeAtomically(home.applied, `${JSON.stringify(ledger, null, 2)}\n`, 0o600);
}

/** A replaced text may hold any wording of any lesson. Without them, an undo still removes what was added. */
export function forgetReplacedTexts(home: Home): void {
  let ledger: Ledger;
  try {
    ledger = readLedger(home);
  } catch {
    // A damaged ledger can undo nothing, and may hold anything.
    return rmSync(home.applied, { force: true });
  }
  const { written, applications } = ledger;
  if (applications.length === 0) return;
  const additions = applications
    .map((each) => ({ ...each, steps: each.steps.filter(({ replaced }) => replaced === null) }))
    .filter(({ steps }) => steps.length > 0);
  saveLedger(home, { written, applications: additions });
}
