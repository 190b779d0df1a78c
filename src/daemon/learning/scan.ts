import { type Dirent, readdirSync, type Stats } from 'node:fs';
import { resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { agentNamed } from '../../agents/index.ts';
import { codeOf, messageOf } from '../../core/errors.ts';
import { statOf } from '../../home/files.ts';
import type { FileStamp } from '../../store/files.ts';
import type { Runtime } from '../runtime.ts';
import {
  fileOf,
  fullPathOf,
  PACKED,
  plainName,
  rootsOf,
  type Source,
  type Spot,
  spotOf,
  storedPathOf,
} from '../sources.ts';

/** Deep enough for a workflow's subagents, and the end of any loop of links. */
const MAX_DEPTH = 5;
const FILES_PER_TURN = 500;

export interface ChangedFile extends FileStamp {
  /** As it is stored. */
  path: string;
}

export interface Survey {
  /** The transcripts that differ from when they were last read, newest first. */
  changed: ChangedFile[];
  /** Each with the last time that anything in it or below it changed. */
  folders: { spot: Spot; activeAt: number }[];
  /** What it cost. */
  milliseconds: number;
}

type Scanner = Pick<Runtime, 'home' | 'store' | 'faults'>;

/** Undefined for what is no folder, or is one that holds no transcripts. */
export function searchableAt(spot: Spot): Stats | undefined {
  const { source, steps } = spot;
  if (steps.length > MAX_DEPTH || agentNamed(source.agent).transcripts.areNeverIn(steps)) return undefined;
  const stats = statOf(fullPathOf(spot));
  return stats?.isDirectory() ? stats : undefined;
}

function entriesOf({ faults }: Scanner, folder: string): Dirent[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    faults.clear(folder);
    // Real folders come before links to them, so that a transcript is known by its real path.
    return entries.sort((a, b) => Number(a.isSymbolicLink()) - Number(b.isSymbolicLink()));
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') faults.report(folder, `Cannot list ${folder}: ${messageOf(error)}`);
    return [];
  }
}

/** Looks into these folders, and so many levels below them. Hooks get their turns meanwhile. */
export async function survey(scanner: Scanner, starts: Spot[], levels = MAX_DEPTH): Promise<Survey> {
  const [began, used] = [performance.now(), process.cpuUsage()];
  const changed: ChangedFile[] = [];
  const folders: Survey['folders'] = [];
  const visited = new Set<string>();
  let looked = 0;

  async function newestIn(spot: Spot, levelsLeft: number): Promise<number> {
    const { source, steps } = spot;
    const { transcripts } = agentNamed(source.agent);
    const folder = fullPathOf(spot);
    let stamps: Map<string, FileStamp> | undefined;
    let newest = 0;
    for (const entry of entriesOf(scanner, folder)) {
      if (++looked % FILES_PER_TURN === 0) await nextTurn();
      const name = plainName(entry.name);
      if (!name.endsWith('.jsonl') || entry.isDirectory()) {
        if (entry.isFile()) continue;
        newest = Math.max(newest, await visit({ source, steps: [...steps, entry.name] }, levelsLeft - 1));
        continue;
      }
      const inner = [...steps, name];
      const isSuperseded = entry.name.endsWith(PACKED) && statOf(`${folder}/${name}`);
      const file = !isSuperseded && transcripts.nameOf(inner) ? statOf(`${folder}/${entry.name}`) : undefined;
      if (!file?.isFile()) continue;
      const path = storedPathOf({ source, steps: inner });
      stamps ??= scanner.store.files.stampsFrom(path.slice(0, -name.length));
      const stamp = stamps.get(path);
      if (file.size !== stamp?.size || file.mtimeMs !== stamp.modifiedAt)
        changed.push({ path, size: file.size, modifiedAt: file.mtimeMs });
      newest = Math.max(newest, file.mtimeMs);
    }
    return newest;
  }

  async function visit(spot: Spot, levelsLeft: number): Promise<number> {
    const stats = searchableAt(spot);
    const identity = `${stats?.dev} ${stats?.ino}`;
    if (!stats || visited.has(identity)) return 0;
    visited.add(identity);
    const activeAt = Math.max(stats.mtimeMs, levelsLeft < 0 ? 0 : await newestIn(spot, levelsLeft));
    folders.push({ spot, activeAt });
    return activeAt;
  }

  for (const spot of starts) await visit(spot, levels);
  changed.sort((a, b) => b.modifiedAt - a.modifiedAt);
  const { user, system } = process.cpuUsage(used);
  // The clock counts the work of other programs too, and the processor's time that of our other thread.
  return { changed, folders, milliseconds: Math.min(performance.now() - began, (user + system) / 1000) };
}

export function surveyAll(scanner: Scanner, sources: Source[]): Promise<Survey> {
  const { home, faults } = scanner;
  // What is gone is never read again, so nothing else would end its fault. Such a fault has a path for its subject.
  for (const { subject } of faults.all()) {
    if (!subject.includes('/')) continue;
    if (!fileOf(home, subject) || !spotOf(sources, resolve(home.projects, subject))) faults.clear(subject);
  }
  return survey(scanner, rootsOf(sources));
}
