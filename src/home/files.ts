import * as fs from 'node:fs';

import { basename, dirname, join, resolve } from 'node:path';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { codeOf, messageOf, Problem, unlessThrown } from '../core/errors.ts';

const MAX_LINKS = 40;
const MAX_PEEKED_BYTES = 512 * 1024;

/** The Encoding Standard's "decode": UTF-8, or what a byte order mark names. The mark is dropped. */
export const decodeText = (bytes: Buffer): string => legacyHookDecode(bytes);

/** New text for a file that held `before`, behind the same byte order mark. */
export function encodeLike(before: Buffer | undefined, text: string): Buffer {
  const encoding = before && getBOMEncoding(before);
  if (!encoding) return Buffer.from(text);
  const bytes = Buffer.from(`\ufeff${text}`, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

/** For a file that is to be written back, or in which one wrong letter changes the meaning. */
export function decodeExactly(path: string, bytes: Buffer, status?: number): string {
  const text = decodeText(bytes);
  if (encodeLike(bytes, text).equals(bytes)) return text;
  throw new Problem('bad_encoding', `${path} is not valid UTF-8 or UTF-16. Save it as UTF-8.`, status);
}

/** Undefined when the file does not exist. */
export function readBytes(path: string): Buffer | undefined {
  try {
    return fs.readFileSync(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw new Problem('unreadable_file', `Cannot read ${path}: ${messageOf(error)}`);
  }
}

export function readText(path: string): string | undefined {
  const bytes = readBytes(path);
  return bytes && decodeText(bytes);
}

/** Undefined for whatever cannot be looked at, such as a missing file or a loop of links. */
export const statOf = (path: string): fs.Stats | undefined =>
  unlessThrown(() => fs.statSync(path, { throwIfNoEntry: false }));

/** Whether we have an access, such as `W_OK`, to a path. */
export function isAllowed(path: string, access: number): boolean {
  try {
    fs.accessSync(path, access);
    return true;
  } catch {
    return false;
  }
}

/** Where a chain of links ends, even if nothing is there yet. */
export function linkTarget(path: string): string {
  let target = path;
  for (let links = 0; fs.lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink(); links += 1) {
    if (links === MAX_LINKS) throw new Problem('link_loop', `${path} is a loop of symbolic links.`);
    target = resolve(fs.realpathSync(dirname(target)), fs.readlinkSync(target));
  }
  return target;
}

function flush(path: string): void {
  const file = fs.openSync(path, 'r');
  try {
    fs.fsyncSync(file);
  } finally {
    fs.closeSync(file);
  }
}

/** Gives a finished draft its name, so that a power cut leaves neither half a file nor the one before. */
export function putInPlace(draft: string, path: string): void {
  flush(draft);
  fs.renameSync(draft, path);
  // Some file systems cannot flush a folder. The file has its name all the same.
  unlessThrown(() => flush(dirname(path)));
}

/** Replaces a file all at once, through any link to it. An existing file keeps its mode unless one is given. */
export function writeAtomically(path: string, content: string | Buffer, mode?: number): void {
  const target = linkTarget(path);
  const draft = join(dirname(target), `.${basename(target)}.${process.pid}.tmp`);
  const keptMode = mode ?? statOf(target)?.mode;
  try {
    fs.mkdirSync(dirname(target), { recursive: true });
    fs.writeFileSync(draft, content, { mode: keptMode });
    if (keptMode !== undefined) fs.chmodSync(draft, keptMode & 0o777);
    putInPlace(draft, target);
  } catch (error) {
    if (statOf(draft)) fs.rmSync(draft);
    throw new Problem('unwritable_file', `Cannot write ${path}: ${messageOf(error)}`);
  }
}

/** Reads another program's file, which is none of our business when it is missing, unreadable, huge or a pipe. */
export function peekText(path: string, maxBytes = MAX_PEEKED_BYTES): string | undefined {
  const stats = statOf(path);
  if (!stats?.isFile() || stats.size > maxBytes) return undefined;
  return unlessThrown(() => decodeText(fs.readFileSync(path)).replace(/\r\n?/g, '\n'));
}
