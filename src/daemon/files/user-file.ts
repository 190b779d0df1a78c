import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Problem } from '../../core/errors.ts';
import { linkTarget, readBytes, statOf } from '../../home/files.ts';
import type { NamedText } from '../../render/block.ts';

/** A file in a project. `text` is empty when it does not exist. */
export interface UserFile extends NamedText {
  exists: boolean;
  /** Other text in the same encoding, behind the same byte order mark. */
  encode: (text: string) => Buffer;
}

const BYTE_ORDER_MARK = '\ufeff';
const ENCODERS = {
  'utf-8': (text: string) => Buffer.from(text),
  'utf-16le': (text: string) => Buffer.from(text, 'utf16le'),
  'utf-16be': (text: string) => Buffer.from(text, 'utf16le').swap16(),
};
const ENCODING_BY_MARK: Record<string, keyof typeof ENCODERS> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** Refuses what could not be written back byte for byte. */
export function readUserFile(path: string): UserFile {
  if (statOf(path)?.isFile() === false) throw new Problem('not_a_file', `${path} is not a regular file.`, 409);
  const bytes = readBytes(path);
  const encoding = ENCODING_BY_MARK[bytes?.toString('hex', 0, 2) ?? ''] ?? 'utf-8';
  const whole = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  if (bytes && !ENCODERS[encoding](whole).equals(bytes))
    throw new Problem('bad_encoding', `${path} is not valid ${encoding.toUpperCase()}. Save it as UTF-8 first.`, 409);
  const mark = whole.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  return {
    path,
    text: whole.slice(mark.length),
    exists: bytes !== undefined,
    encode: (text) => ENCODERS[encoding](mark + text),
  };
}

/** Where a write to `path` would land, through every link on the way. */
export function resolveLinks(path: string): string {
  const target = linkTarget(path);
  return statOf(target) ? realpathSync(target) : join(resolveLinks(dirname(target)), basename(target));
}
