import type { SharedFile } from '../agents/agent.ts';
import { statOf } from '../home/files.ts';

/** The file that the agent reads, and then the one that it passes over, which may still hold entries of ours. */
export function inForceFirst<Found>(file: SharedFile<Found>): [SharedFile<Found>, ...SharedFile<Found>[]] {
  const { supersededBy: path } = file;
  return path && statOf(path) ? [{ ...file, path }, file] : [file];
}
