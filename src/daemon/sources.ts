// The folders that transcripts are read from, and the paths by which the store knows their files.

import { realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { TranscriptName } from '../agents/agent.ts';
import { agentNamed } from '../agents/index.ts';
import { LAYOUTS } from '../agents/layout.ts';
import type { AgentName } from '../core/agents.ts';
import { unlessThrown } from '../core/errors.ts';
import { pathWithin } from '../core/paths.ts';
import { statOf } from '../home/files.ts';
import type { Home } from '../home/paths.ts';
import { profilesOf } from '../home/profiles.ts';
import type { Runtime } from './runtime.ts';

/** Ends the name of a transcript that its agent has compressed. The store knows it by its plain name. */
export const PACKED = '.zst';

export interface Source {
  agent: AgentName;
  folder: string;
  /** Other paths to the same folder, by way of links. */
  aliases: string[];
  /** What a stored path has before its steps: the folder, or nothing for the one that is `home.projects`. */
  prefix: string;
}

/** Those of every profile. None need exist. */
export function sourcesOf({ home, settings }: Pick<Runtime, 'home' | 'settings'>): Source[] {
  const sources = new Map<string, Source>();
  for (const { agent, places } of profilesOf(home, settings())) {
    const { transcripts, archive } = LAYOUTS[agent];
    for (const name of archive ? [transcripts, archive] : [transcripts]) {
      const folder = join(places.agent.folder, name);
      // Profiles often share their transcripts through a link.
      const real = (statOf(folder) && unlessThrown(() => realpathSync.native(folder))) ?? folder;
      const prefix = folder === home.projects ? '' : `${folder}/`;
      const first = sources.get(real);
      if (first) first.aliases.push(folder);
      else sources.set(real, { agent, folder, aliases: [real], prefix });
    }
  }
  return [...sources.values()];
}

/** A file or folder in a source. */
export interface Spot {
  source: Source;
  steps: string[];
}

export const rootsOf = (sources: Source[]): Spot[] => sources.map((source) => ({ source, steps: [] }));

export const storedPathOf = ({ source, steps }: Spot): string => source.prefix + steps.join('/');

export const fullPathOf = ({ source, steps }: Spot): string => join(source.folder, ...steps);

export const plainName = (name: string): string => (name.endsWith(PACKED) ? name.slice(0, -PACKED.length) : name);

/** Undefined for a path that lies in no source. */
export function spotOf(sources: Source[], path: string): Spot | undefined {
  for (const source of sources) {
    for (const folder of [source.folder, ...source.aliases]) {
      const inside = pathWithin(folder, plainName(resolve(path)));
      if (inside !== undefined) return { source, steps: inside === '.' ? [] : inside.split('/') };
    }
  }
  return undefined;
}

/** Undefined for a stored path whose folder is no longer read. */
export function spotOfStored(sources: Source[], path: string): Spot | undefined {
  const source = sources.find(({ prefix }) => (prefix ? path.startsWith(prefix) : !path.startsWith('/')));
  return source && { source, steps: path.slice(source.prefix.length).split('/') };
}

/** Undefined for what is no transcript. */
export const transcriptAt = (spot?: Spot): TranscriptName | undefined =>
  spot && agentNamed(spot.source.agent).transcripts.nameOf(spot.steps);

/** The file that holds a transcript now, given its stored path. Undefined once it is gone. */
export function fileOf({ projects }: Pick<Home, 'projects'>, path: string): string | undefined {
  const plain = resolve(projects, path);
  return [plain, plain + PACKED].find(statOf);
}
