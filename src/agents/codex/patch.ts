import type { CallInput } from '../../core/event.ts';

export interface FileChange {
  change: 'add' | 'update' | 'delete';
  /** Where the file is afterwards. */
  path: string;
  movedFrom?: string;
  /** Lines that begin with `+`, `-` or a space, in hunks that `@@` lines part. */
  diff: string;
}

export const MAX_FILES = 100;
const FILE_HEAD = /^\*\*\* (Add|Update|Delete) File: (.+)(?:\r?\n\*\*\* Move to: (.+))?\r?\n?/m;
const CHANGES = { Add: 'add', Delete: 'delete' } as const;

/** Whatever surrounds the patch, such as the here-document of a shell, is passed over. */
export function changesIn(patch: string, maxFiles = MAX_FILES): FileChange[] {
  const parts = patch.split(FILE_HEAD, 1 + 4 * maxFiles);
  const changes: FileChange[] = [];
  for (let at = 1; at < parts.length; at += 4) {
    const [verb, path = '', movedTo, diff = ''] = parts.slice(at, at + 4);
    const change = verb === 'Add' || verb === 'Delete' ? CHANGES[verb] : 'update';
    changes.push({ change, path: (movedTo ?? path).trim(), diff, ...(movedTo && { movedFrom: path.trim() }) });
  }
  return changes;
}

/** The lines that begin with one of `signs`, without it. */
export const sideOf = (diff: string, signs: string): string =>
  diff
    .split(/\r?\n/)
    .filter((line) => line !== '' && signs.includes(line.charAt(0)))
    .map((line) => line.slice(1))
    .join('\n');

/** One input for each file of a patch, uncut and unredacted. They must never be stored. */
export const wholeEditsIn = (patch: string, maxFiles: number): CallInput[] =>
  changesIn(patch, maxFiles).flatMap(({ change, path, movedFrom, diff }) => [
    ...(movedFrom ? [{ path: movedFrom, options: { change: 'delete' } }] : []),
    { path, before: sideOf(diff, '-'), after: sideOf(diff, '+'), options: { change } },
  ]);
