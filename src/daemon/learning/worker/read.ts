import { basename } from 'node:path';
import { agentNamed } from '../../../agents/index.ts';
import { codeOf, messageOf } from '../../../core/errors.ts';
import { MAIN_THREAD } from '../../../core/session.ts';
import type { Store } from '../../../store/store.ts';
import { type Exclusions, excluderOf } from '../../projects/exclusion.ts';
import { fileOf, fullPathOf, type Source, type Spot, spotOfStored } from '../../sources.ts';
import { readContents } from './contents.ts';
import { type Tail, tailOf } from './tail.ts';

const BATCH_FILES = 40;

export interface ReadRequest {
  projects: string;
  sources: Source[];
  /** As they are stored. As many are read, in order, as fit one batch. */
  paths: string[];
  maxBytes: number;
  exclusions: Exclusions;
  now: number;
}

interface Read {
  agent: string;
  thread: string;
  /** The saved offset that it went on from, if there was one. */
  from?: number;
  /** The path that it was read under until now. */
  movedFrom?: string;
  tail: Tail;
  isExcluded: boolean;
}

export type FileRead = { path: string } & (Read | { error: string } | { gone: true });

/** Where the store knows a transcript from, if it has since been moved to `path`, as an archived one is. */
function formerPathOf(store: Store, projects: string, path: string, session: string): string | undefined {
  const name = `/${basename(path)}`;
  const namesakes = session ? store.files.ofSession(session).filter((file) => file.path.endsWith(name)) : [];
  if (namesakes.some((file) => file.path === path)) return undefined;
  return namesakes.find((file) => !fileOf({ projects }, file.path))?.path;
}

export function read(store: Store, { projects, sources, paths, maxBytes, exclusions, now }: ReadRequest): FileRead[] {
  const excludes = excluderOf(exclusions);
  const reads: FileRead[] = [];
  let budget = maxBytes;

  /** Goes on from what was read under the path `known`. */
  function readOn(spot: Spot, known: string): Read {
    const { agent } = spot.source;
    const { transcripts } = agentNamed(agent);
    const { session = '', subagent: thread = MAIN_THREAD } = transcripts.nameOf(spot.steps) ?? {};
    const saved = store.files.checkpointOf(known);
    const from = saved?.offset;
    const request = { session, saved, times: store.files.timesOf(known), maxBytes: budget, now };
    const tail = readContents(fullPathOf(spot), (file) => tailOf(file, transcripts, request));
    const { folder, subagent } = tail.checkpoint.reader;
    const isExcluded = folder !== undefined && excludes(folder);
    // It is still followed, since the session may be moved to a project that is not excluded.
    if (isExcluded) {
      Object.assign(tail, { rows: [], torn: false });
      Object.assign(tail.checkpoint, { isWithheld: true, skipped: saved?.skipped ?? 0, firstSkip: saved?.firstSkip });
    }
    return { agent, thread: subagent ?? thread, from, isExcluded, tail };
  }

  function readAt(spot: Spot, path: string): Read {
    const first = readOn(spot, path);
    // Only its records may say which session a file is of.
    const { session } = first.tail.checkpoint.reader;
    const movedFrom = first.from === undefined ? formerPathOf(store, projects, path, session) : undefined;
    return movedFrom === undefined ? first : { ...readOn(spot, movedFrom), movedFrom };
  }

  for (const path of paths.slice(0, BATCH_FILES)) {
    const spot = spotOfStored(sources, path);
    try {
      const found = spot ? readAt(spot, path) : { gone: true as const };
      if ('tail' in found) budget -= found.tail.bytesRead;
      reads.push({ path, ...found });
    } catch (error) {
      reads.push(codeOf(error) === 'ENOENT' ? { path, gone: true } : { path, error: messageOf(error) });
    }
    if (budget <= 0) break;
  }
  return reads;
}
