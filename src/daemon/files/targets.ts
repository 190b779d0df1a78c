// Which of a checkout's files each agent is told in, so that none is written, or read by an agent, twice.
import { join } from 'node:path';
import { agentNamed } from '../../agents/index.ts';
import { groupBy, uniqueBy } from '../../core/collections.ts';
import { peekText } from '../../home/files.ts';
import { type Profile, profileOf, profilesOf } from '../../home/profiles.ts';
import { blockIn } from '../../render/block.ts';
import type { Knowledge } from '../../render/knowledge.ts';
import type { Runtime } from '../runtime.ts';
import { readUserFile, resolveLinks } from './disk.ts';

export interface Target {
  /** Relative to the root. */
  path: string;
  /** None for a file whose agents are told in another. */
  readers: Profile[];
}

/** The agents that have worked in a project, or else the first that is on this machine. */
export function readersOf({ home, settings }: Runtime, { agents }: Knowledge): Profile[] {
  const profiles = profilesOf(home, settings());
  const readers = agents.flatMap((agent) => profileOf(profiles, { agent }) ?? []);
  return readers.length > 0 ? readers : [profileOf(profiles, {}) ?? []].flat();
}

/** Names that lead to one place through links are one target. */
export function byPlace(root: string, readers: Profile[], pathOf: (reader: Profile) => string): Target[] {
  const groups = groupBy(readers, (reader) => resolveLinks(join(root, pathOf(reader))));
  return [...groups.values()].map((group) => ({ path: pathOf(group[0]), readers: group }));
}

/** A file that all the agents load comes before each one's own, and one that has the block before one that has not. */
export function instructionTargets(root: string, readers: Profile[]): Target[] {
  const placeOf = (name: string): string => resolveLinks(join(root, name));
  const hasBlock = (name: string): boolean => blockIn(readUserFile(join(root, name))) !== undefined;
  const namesFor = ({ agent, places }: Profile): [string, ...string[]] =>
    agentNamed(agent).instructions.teamFiles(places, root, { textOf: peekText });
  const isCommon = (name: string): boolean =>
    readers.every((reader) => namesFor(reader).map(placeOf).includes(placeOf(name)));

  const chosen = byPlace(root, readers, (reader) => {
    const own = namesFor(reader);
    const common = own.filter(isCommon);
    const names = common.length > 0 ? common : own;
    return names.find(hasBlock) ?? names[0] ?? own[0];
  });
  const others = readers.flatMap(namesFor).filter(hasBlock);
  return uniqueBy([...chosen, ...others.map((path) => ({ path, readers: [] }))], ({ path }) => placeOf(path));
}
