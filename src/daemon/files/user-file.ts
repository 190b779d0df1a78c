import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Problem } from '../../core/errors.ts';
import { decodeExactly, encodeLike, linkTarget, readBytes, statOf } from '../../home/files.ts';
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
