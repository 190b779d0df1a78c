import { closeSync, openSync, readSync } from 'node:fs';
import type { Glance } from '../../agents/agent.ts';
import type { AgentName } from '../../core/agents.ts';
import { unlessThrown } from '../../core/errors.ts';
import { statOf } from '../../home/files.ts';
import type { Runtime } from '../runtime.ts';
import { sourcesOf, spotOf, transcriptAt } from '../sources.ts';

function readPart(path: string, from: number, bytes: number): string {
  const file = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(bytes);
    return buffer.toString('utf8', 0, readSync(file, buffer, 0, bytes, from));
  } finally {
    closeSync(file);
  }
}

/** A payload can name any path, so only a transcript of the agent's own is opened. */
export const glanceFor =
  (runtime: Runtime, agent: AgentName): Glance =>
  (path, at, bytes) => {
    const spot = spotOf(sourcesOf(runtime), path);
    const stats = spot?.source.agent === agent && transcriptAt(spot) ? statOf(path) : undefined;
    if (!stats?.isFile()) return '';
    const length = Math.min(bytes, stats.size);
    return unlessThrown(() => readPart(path, at === 'end' ? stats.size - length : 0, length)) ?? '';
  };
