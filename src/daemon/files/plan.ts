import { join, relative } from 'node:path';
import { agentNamed } from '../../agents/index.ts';
import { LAYOUT } from '../../agents/layout.ts';
import type { ApplyPlan } from '../../core/api/files.ts';
import { hashOf } from '../../core/hash.ts';
import { pathWithin } from '../../core/paths.ts';
import { readText, statOf } from '../../home/files.ts';
import type { Home } from '../../home/paths.ts';
import { alreadySaidIn } from '../../recall/already-said.ts';
import { blockIn, inBreaksOf, refuseConflict, withBlock, withoutBlock, withUnixBreaks } from '../../render/block.ts';
import { partOf } from '../../render/instructions.ts';
import { type Knowledge, lessonsFor } from '../../render/knowledge.ts';
import { withPart } from '../../render/parts.ts';
import { skillsOf } from '../../render/skills.ts';
import { instructionFiles } from '../instructions.ts';
import { listFolder, readUserFile, type UserFile } from './disk.ts';
import type { Application, AppliedStep } from './undo-log.ts';

const INSTRUCTIONS = [LAYOUT.instructions, ...LAYOUT.otherInstructions, 'AGENTS.md'];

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

/** The file that has the block; else the one that the project keeps its instructions in. */
function instructionsPathIn(root: string): string {
  const files = INSTRUCTIONS.map((name) => ({ name, ...readUserFile(join(root, name)) })).filter(
    ({ exists }) => exists,
  );
  const defersToAgents = files.some(({ text }) => /(?:^|\s)@(?:\.{1,2}\/)?AGENTS\.md\b/.test(text));
  const chosen =
    files.find((file) => blockIn(file) !== undefined) ??
    files.find(({ name }) => name === 'AGENTS.md' && defersToAgents) ??
    files[0];
  return chosen?.name ?? LAYOUT.instructions;
}

/** Without the lessons that the team's own files state. */
function unsaidIn(home: Home, root: string, knowledge: Knowledge): Knowledge {
  const shared = instructionFiles({ agent: 'claude', places: home, isListed: false }, root).filter(
    ({ path, loaded }) => loaded && pathWithin(root, path) && !path.endsWith('.local.md'),
  );
  const isSaid = alreadySaidIn(shared.map(withoutBlock).map(agentNamed('claude').instructions.visibleIn));
  return { ...knowledge, lessons: lessonsFor(knowledge, 'claude').filter((lesson) => !isSaid(lesson)) };
}

function skillEdits(site: Site, knowledge: Knowledge): PlannedChanges {
  const pathOf = (name: string): string => `${LAYOUT.skills}/${name}/SKILL.md`;
  const accepted = skillsOf(knowledge).flatMap(({ skill: { name }, file }) => (file ? { name, file } : []));
  const additions = accepted.flatMap(({ name, file }): PlannedChanges => {
    const command = join(site.root, LAYOUT.commands, `${name}.md`);
    if (!statOf(command)) return skillEdit(site, pathOf(name), file);
    return [{ path: pathOf(name), reason: `it would hide your ${relative(site.root, command)}` }];
  });
  const withdrawals = listFolder(join(site.root, LAYOUT.skills))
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

export function planApply(home: Home, site: Site, knowledge: Knowledge): PlannedChanges {
  const path = instructionsPathIn(site.root);
  const block = blockIn(readUserFile(join(site.root, path))) ?? '';
  refuseConflict({ path: join(site.root, path), text: block });
  const { text, written } = withPart(block, partOf(unsaidIn(home, site.root, knowledge)), site.isOurs);
  return [...blockEdit(site, path, text, written), ...skillEdits(site, knowledge)];
}

export function planUndo(site: Site, { steps }: Application): PlannedChanges {
  return steps.flatMap(({ path, part, replaced }) =>
    part === 'skill' ? skillEdit(site, path, replaced) : unlessEdited(site, blockEdit(site, path, replaced)),
  );
}
