import { closeSync, constants, existsSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { decompress } from 'fzstd';
import QuickLRU from 'quick-lru';
import type { FileStamp } from '../../../store/files.ts';
import { PACKED } from '../../sources.ts';

export const CHUNK_BYTES = 256 * 1024;

/** A transcript's bytes, whether or not its file is compressed. */
export interface Contents {
  size: number;
  /** What it returns holds only until the next call. */
  bytesAt: (position: number, length: number) => Buffer;
  /** Of the file. */
  stamp: FileStamp;
}

const sharedChunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);
/** A long file takes many readings, and is unpacked once for them all. */
const partlyRead = new QuickLRU<string, Buffer>({ maxSize: 2 });

function plainContents(file: number, stamp: FileStamp): Contents {
  function bytesAt(position: number, length: number): Buffer {
    const buffer = length > CHUNK_BYTES ? Buffer.allocUnsafe(length) : sharedChunk;
    return buffer.subarray(0, readSync(file, buffer, 0, length, position));
  }
  return { size: stamp.size, bytesAt, stamp };
}

function unpack(file: number): Buffer {
  const { buffer, byteOffset, length } = decompress(readFileSync(file));
  return Buffer.from(buffer, byteOffset, length);
}

/** `path` is the transcript's plain name. */
export function readContents<Read extends { hasMore: boolean }>(
  path: string,
  read: (contents: Contents) => Read,
): Read {
  const isPacked = !existsSync(path) && existsSync(path + PACKED);
  // Opening a named pipe would otherwise wait for a writer.
  const file = openSync(isPacked ? path + PACKED : path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(file);
    if (!stats.isFile()) throw new Error('it is not a regular file');
    const stamp = { size: stats.size, modifiedAt: stats.mtimeMs };
    if (!isPacked) return read(plainContents(file, stamp));

    const key = `${path} ${stamp.size} ${stamp.modifiedAt}`;
    const bytes = partlyRead.get(key) ?? unpack(file);
    const result = read({ size: bytes.length, bytesAt: (at, length) => bytes.subarray(at, at + length), stamp });
    if (result.hasMore) partlyRead.set(key, bytes);
    else partlyRead.delete(key);
    return result;
  } finally {
    closeSync(file);
  }
}
