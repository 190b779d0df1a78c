import { type Dirent, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { DEFAULT_AGENT } from '../../agents/index.ts';
import { codeOf, messageOf } from '../../core/errors.ts';
import { statOf } from '../../home/files.ts';
import type { FileStamp, Files } from '../../store/files.ts';
import type { Faults } from '../faults.ts';

/** Deep enough for a workflow's subagents, and the end of any loop of links. */
export const MAX_DEPTH = 5;
const FILES_PER_TURN = 500;

export interface ChangedFile extends FileStamp {
  path: string;
}

/** What is gone is never read again, so nothing else would end its fault. Such a fault has a path for its subject. */
function clearFaultsOfTheGone(projects: string, faults: Faults): void {
  for (const { subject } of faults.all()) {
    if (subject.includes('/') && !statOf(resolve(projects, subject))) faults.clear(subject);
  }
}

/** Finds the transcripts that differ from when they were last read, newest first. Hooks get their turns meanwhile. */
export async function changedTranscripts(projects: string, files: Files, faults: Faults): Promise<ChangedFile[]> {
  const { transcripts } = DEFAULT_AGENT;
  const changed: ChangedFile[] = [];
  const visited = new Set<string>();
  let looked = 0;

  function entriesOf(folder: string): Dirent[] {
    try {
      const entries = readdirSync(folder, { withFileTypes: true });
      faults.clear(folder);
      return entries;
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') faults.report(folder, `Cannot list ${folder}: ${messageOf(error)}`);
      return [];
    }
  }

  async function visit(steps: string[], stamps: Map<string, FileStamp>): Promise<void> {
    const folder = join(projects, ...steps);
    const stats = statOf(folder);
    const identity = `${stats?.dev} ${stats?.ino}`;
    if (!stats?.isDirectory() || visited.has(identity) || steps.length > MAX_DEPTH || transcripts.areNeverIn(steps))
      return;
    visited.add(identity);

    // Real folders come before links to them, so that a transcript is known by its real path.
    for (const entry of entriesOf(folder).sort((a, b) => Number(a.isSymbolicLink()) - Number(b.isSymbolicLink()))) {
      const inner = [...steps, entry.name];
      if (++looked % FILES_PER_TURN === 0) await nextTurn();
      if (!entry.name.endsWith('.jsonl') || entry.isDirectory()) {
        if (!entry.isFile()) await visit(inner, steps.length === 0 ? files.stampsUnder(entry.name) : stamps);
        continue;
      }
      const path = inner.join('/');
      const file = transcripts.nameOf(inner) && statOf(`${folder}/${entry.name}`);
      const stamp = stamps.get(path);
      if (file?.isFile() && (file.size !== stamp?.size || file.mtimeMs !== stamp.modifiedAt)) {
        changed.push({ path, size: file.size, modifiedAt: file.mtimeMs });
      }
    }
  }

  clearFaultsOfTheGone(projects, faults);
  await visit([], new Map());
  return changed.sort((a, b) => b.modifiedAt - a.modifiedAt);
}
