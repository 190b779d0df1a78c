import { mkdirSync, readdirSync, realpathSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf, Problem, unlessThrown } from '../../core/errors.ts';
import { decodeExactly, encodeLike, linkTarget, readBytes, readText, statOf } from '../../home/files.ts';
import type { NamedText } from '../../render/block.ts';

/** A file in a project. `text` is empty when it does not exist. */
export interface UserFile extends NamedText {
  exists: boolean;
  /** Other text in the same encoding, behind the same byte order mark. */
  encode: (text: string) => Buffer;
}

/** Refuses what could not be written back byte for byte. */
export function readUserFile(path: string): UserFile {
  if (statOf(path)?.isFile() === false) throw new Problem('not_a_file', `${path} is not a regular file.`, 409);
  const bytes = readBytes(path);
  return {
    path,
    text: bytes ? decodeExactly(path, bytes, 409) : '',
    exists: bytes !== undefined,
    encode: (text) => encodeLike(bytes, text),
  };
}

/** Where a write to `path` would land, through every link on the way. */
export function resolveLinks(path: string): string {
  const target = linkTarget(path);
  return statOf(target) ? realpathSync(target) : join(resolveLinks(dirname(target)), basename(target));
}

const DRAFT = '.tmp';

export const listFolder = (folder: string): string[] =>
  statOf(folder)?.isDirectory() ? readdirSync(folder).sort() : [];

/** Leaves a folder that holds something else, is a link, or is already gone. */
export const removeIfEmpty = (folder: string): void => unlessThrown(() => rmdirSync(folder));

/** Never leaves half a file, but does not wait for the disk: what is derived can be made again. */
export function writeDerived(path: string, text: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path + DRAFT, text);
    renameSync(path + DRAFT, path);
  } catch (error) {
    throw new Problem('unwritable_file', `Cannot write ${path}: ${messageOf(error)}`);
  }
}

/** A write that was cut short leaves one. */
export function removeDrafts(folder: string): void {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  for (const path of paths) if (path.endsWith(DRAFT)) rmSync(join(folder, path));
}

/** Makes `folder` hold `files`, and nothing else in the subfolders that are `pruned`. Touches only what differs. */
export function mirror(
  folder: string,
  files: Map<string, string>,
  pruned: string[],
): { written: string[]; removed: string[] } {
  const wanted = new Set([...files.keys()].flatMap((path) => [path, dirname(path)]));
  const removed = pruned
    .flatMap((subfolder) => listFolder(join(folder, subfolder)).map((name) => `${subfolder}/${name}`))
    .filter((path) => !wanted.has(path.normalize('NFC')));
  for (const path of removed) rmSync(join(folder, path), { recursive: true });
  const changed = [...files].filter(([path, text]) => readText(join(folder, path)) !== text);
  for (const [path, text] of changed) writeDerived(join(folder, path), text);
  return { written: changed.map(([path]) => path), removed };
}
