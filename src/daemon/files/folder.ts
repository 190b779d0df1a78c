import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, Problem } from '../../core/errors.ts';
import { readText, statOf } from '../../home/files.ts';

const DRAFT = '.tmp';

export const listFolder = (folder: string): string[] =>
  statOf(folder)?.isDirectory() ? readdirSync(folder).sort() : [];

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds something else, is a link, or is already gone.
  }
}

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
