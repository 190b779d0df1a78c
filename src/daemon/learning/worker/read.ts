import { join } from 'node:path';
import { DEFAULT_AGENT } from '../../../agents/index.ts';
import { codeOf, messageOf } from '../../../core/errors.ts';
import { MAIN_THREAD } from '../../../core/session.ts';
import type { Store } from '../../../store/store.ts';
import { type Exclusions, excluderOf } from '../../projects/exclusion.ts';
import { type Tail, tailFile } from './tail.ts';

const BATCH_FILES = 40;

export interface ReadRequest {
  projects: string;
  /** Under `projects`. As many are read, in order, as fit one batch. */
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
  tail: Tail;
  isExcluded: boolean;
}

export type FileRead = { path: string } & (Read | { error: string } | { gone: true });

export function read(store: Store, { projects, paths, maxBytes, exclusions, now }: ReadRequest): FileRead[] {
  const { name: agent, transcripts } = DEFAULT_AGENT;
  const excludes = excluderOf(exclusions);
  const reads: FileRead[] = [];
  let budget = maxBytes;

  for (const path of paths.slice(0, BATCH_FILES)) {
    const { session = '', subagent: thread = MAIN_THREAD } = transcripts.nameOf(path.split('/')) ?? {};
    try {
      const saved = store.files.checkpointOf(path);
      const from = saved?.offset;
      const times = store.files.timesOf(path);
      const tail = tailFile(join(projects, path), transcripts, { session, saved, times, maxBytes: budget, now });
      const { folder } = tail.checkpoint.reader;
      budget -= tail.bytesRead;
      const isExcluded = folder !== undefined && excludes(folder);
      // It is still followed, since the session may be moved to a project that is not excluded.
      if (isExcluded) {
        Object.assign(tail, { rows: [], torn: false });
        Object.assign(tail.checkpoint, { isWithheld: true, skipped: saved?.skipped ?? 0, firstSkip: saved?.firstSkip });
      }
      reads.push({ path, agent, thread, from, isExcluded, tail });
    } catch (error) {
      reads.push(codeOf(error) === 'ENOENT' ? { path, gone: true } : { path, error: messageOf(error) });
    }
    if (budget <= 0) break;
  }
  return reads;
}
