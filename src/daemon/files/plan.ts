import { join } from 'node:path';
import { agentNamed } from '../../agents/index.ts';
import { LAYOUTS } from '../../agents/layout.ts';
import type { ApplyPlan } from '../../core/api/files.ts';
import { hashOf } from '../../core/hash.ts';
import { pathWithin } from '../../core/paths.ts';
import { readText, statOf } from '../../home/files.ts';
import type { Profile } from '../../home/profiles.ts';
import { alreadySaidIn } from '../../recall/already-said.ts';
import { blockIn, inBreaksOf, refuseConflict, withBlock, withoutBlock, withUnixBreaks } from '../../render/block.ts';
import { partOf } from '../../render/instructions.ts';
import { type Knowledge, lessonsFor } from '../../render/knowledge.ts';
import { withPart } from '../../render/parts.ts';
import { skillsOf } from '../../render/skills.ts';
import { instructionFiles } from '../instructions.ts';
import { listFolder, readUserFile, type UserFile } from './disk.ts';
import { byPlace, instructionTargets, type Target } from './targets.ts';
import type { Application, AppliedStep } from './undo-log.ts';

/** The checkout that is to change. */
export interface Site {
  root: string;
  /** Whether a line, block or skill is just as we wrote it. */
  isOurs: (text: string) => boolean;
  /** Whether a file was made by an earlier apply. */
  wasCreated: (path: string) => boolean;
}

export interface PlannedEdit extends AppliedStep {
  file: UserFile;
  /** The texts that are ours once it is made. */
  written: string[];
  /** The whole file afterwards. Undefined removes it. */
  text: string | undefined;
}

export type Skip = ApplyPlan['skipped'][number];
export type PlannedChanges = (PlannedEdit | Skip)[];

/** Git may change the line breaks of a file that nobody edited. */
export const fingerprintOf = (text: string): string => hashOf(withUnixBreaks(text));

/** A block that was left so by an apply here. Not all its lines need be ours. */
const asApplied = (block: string): string => `applied\n${block}`;

function blockEdit(site: Site, path: string, replacement: string | null, lines: string[] = []): PlannedEdit[] {
  const file = readUserFile(join(site.root, path));
  const replaced = blockIn(file) ?? null;
  if (replaced === replacement) return [];
  const text = replacement === null ? withoutBlock(file) : withBlock(file, replacement);
  const written = replacement === null ? [] : [asApplied(replacement), ...lines];
  return [{ path, part: 'block', file, replaced, written, text: text || (site.wasCreated(path) ? undefined : '') }];
}

function skillEdit(site: Site, path: string, replacement: string | null): PlannedChanges {
  const present = readText(join(site.root, path));
  const replaced = present === undefined ? null : withUnixBreaks(present);
  if (replaced === replacement) return [];
  if (replaced !== null && !site.isOurs(replaced)) return [{ path, reason: 'it is not as saidonce wrote it' }];
  const file = readUserFile(join(site.root, path));
  const text = replacement === null ? undefined : inBreaksOf(file.text, replacement);
  return [{ path, part: 'skill', file, replaced, written: replacement === null ? [] : [replacement], text }];
}

/** The lessons that hold for all who read a file. */
function sharedBy(readers: Profile[], knowledge: Knowledge): Knowledge {
  if (readers.length === 0) return { ...knowledge, lessons: [] };
  return readers.reduce((left, { agent }) => ({ ...left, lessons: lessonsFor(left, agent) }), knowledge);
}

/** Whether the team's own files state a lesson to this reader. */
function saidTo(reader: Profile, root: string): ReturnType<typeof alreadySaidIn> {
  const shared = instructionFiles(reader, root).filter(
    ({ path, loaded }) => loaded && pathWithin(root, path) && !/\.(?:local|override)\.md$/.test(path),
  );
  return alreadySaidIn(shared.map(withoutBlock).map(agentNamed(reader.agent).instructions.visibleIn));
}

function instructionEdit(site: Site, { path, readers }: Target, knowledge: Knowledge): PlannedEdit[] {
  const block = blockIn(readUserFile(join(site.root, path))) ?? '';
  refuseConflict({ path: join(site.root, path), text: block });
  const said = readers.map((reader) => saidTo(reader, site.root));
  const lessons = sharedBy(readers, knowledge).lessons.filter((lesson) => !said.every((isSaid) => isSaid(lesson)));
  const { text, written } = withPart(block, partOf({ ...knowledge, lessons }), site.isOurs);
  return blockEdit(site, path, text, written);
}

function skillEdits(site: Site, { path: folder, readers }: Target, knowledge: Knowledge): PlannedChanges {
  const pathOf = (name: string): string => `${folder}/${name}/SKILL.md`;
  const accepted = skillsOf(sharedBy(readers, knowledge)).flatMap(({ skill: { name }, file }) =>
    file ? { name, file } : [],
  );
  const commands = readers.flatMap(({ agent }) => LAYOUTS[agent].commands ?? []);
  const additions = accepted.flatMap(({ name, file }): PlannedChanges => {
    const hidden = commands.map((each) => `${each}/${name}.md`).find((path) => statOf(join(site.root, path)));
    return hidden
      ? [{ path: pathOf(name), reason: `it would hide your ${hidden}` }]
      : skillEdit(site, pathOf(name), file);
  });
  const withdrawals = listFolder(join(site.root, folder))
    .filter((present) => !accepted.some(({ name }) => name === present.normalize('NFC')))
    .map(pathOf)
    .filter((path) => statOf(join(site.root, path))?.isFile())
    .flatMap((path) => skillEdit(site, path, null).filter((edit) => 'file' in edit));
  return [...additions, ...withdrawals];
}

const unlessEdited = (site: Site, edits: PlannedEdit[]): PlannedChanges =>
  edits.map((edit) =>
    edit.replaced === null || [edit.replaced, asApplied(edit.replaced)].some(site.isOurs)
      ? edit
      : { path: edit.path, reason: 'its block is not as saidonce wrote it here' },
  );

/** `readers` has one profile of each agent that is to be told. */
export function planApply(site: Site, readers: Profile[], knowledge: Knowledge): PlannedChanges {
  const skillFolders = byPlace(site.root, readers, ({ agent }) => LAYOUTS[agent].skills);
  return [
    ...instructionTargets(site.root, readers).flatMap((target) => instructionEdit(site, target, knowledge)),
    ...skillFolders.flatMap((target) => skillEdits(site, target, knowledge)),
  ];
}

export function planUndo(site: Site, { steps }: Application): PlannedChanges {
  return steps.flatMap(({ path, part, replaced }) =>
    part === 'skill' ? skillEdit(site, path, replaced) : unlessEdited(site, blockEdit(site, path, replaced)),
  );
}
