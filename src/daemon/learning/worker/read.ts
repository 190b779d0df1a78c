import { join } from 'node:path';
import { DEFAULT_AGENT } from '../../../agents/index.ts';
import { codeOf, messageOf } from '../../../core/errors.ts';
import { MAIN_THREAD } from '../../../core/session.ts';
import type { Store } from '../../../store/store.ts';
import { type Exclusions, excluderOf } from '../../projects/exclusion.ts';
import { nothingRead, startOf, type Tail, tailFile } from './tail.ts';

const BATCH_FILES = 40;

export interface ReadRequest {
  projects: string;
  /** Under `projects`. As many are read, in order, as fit one batch. */
  paths: string[];
  maxBytes: number;
  exclusions: Exclusions;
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

export function read(store: Store, { projects, paths, maxBytes, exclusions }: ReadRequest): FileRead[] {
  const { name: agent, transcripts } = DEFAULT_AGENT;
  const excludes = excluderOf(exclusions);
  const reads: FileRead[] = [];
  let budget = maxBytes;

  for (const path of paths.slice(0, BATCH_FILES)) {
    const { session = '', subagent: thread = MAIN_THREAD } = transcripts.nameOf(path.split('/')) ?? {};
    try {
      const saved = store.files.checkpointOf(path);
      const from = saved?.offset;
      const tail = tailFile(join(projects, path), transcripts, session, saved, budget);
      const { folder } = tail.checkpoint.reader;
      budget -= tail.bytesRead;
      // The file stays at its start, so that all of it is read if the exclusion is lifted.
      const unread = { checkpoint: startOf(transcripts, session), ...nothingRead() };
      const isExcluded = folder !== undefined && excludes(folder);
      reads.push({ path, agent, thread, from, isExcluded, tail: isExcluded ? { ...tail, ...unread } : tail });
    } catch (error) {
      reads.push(codeOf(error) === 'ENOENT' ? { path, gone: true } : { path, error: messageOf(error) });
    }
    if (budget <= 0) break;
  }
  return reads;
}
