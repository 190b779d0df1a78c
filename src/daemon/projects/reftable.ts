// Reads HEAD from git's reftable format, as its Documentation/technical/reftable describes it.

import { closeSync, openSync, readSync } from 'node:fs';
import { basename, join } from 'node:path';
import { peekText, statOf } from '../../home/files.ts';

/** Names are sorted, and HEAD comes before `refs/`, so it stands at the very start of a table. */
const BYTES_READ = 4096;
const SYMBOLIC = 3;

function startOf(path: string): Buffer {
  const bytes = Buffer.alloc(BYTES_READ);
  if (!statOf(path)?.isFile()) return bytes;
  const file = openSync(path, 'r');
  try {
    readSync(file, bytes);
    return bytes;
  } finally {
    closeSync(file);
  }
}

/** What HEAD points to. Null when it is detached, and undefined when this table does not say. */
function headIn(table: Buffer): string | null | undefined {
  const block = table[4] === 1 ? 24 : 28;
  if (table.toString('latin1', 0, 4) !== 'REFT' || table.toString('latin1', block, block + 1) !== 'r') return undefined;
  const hashBytes = table.toString('latin1', 24, 28) === 's256' ? 32 : 20;
  const length = table.readUIntBE(block + 1, 3);
  // A block ends with three bytes for each of its restart points, and two that count them.
  const end = length > table.length ? table.length : length - 2 - 3 * table.readUInt16BE(length - 2);

  let at = block + 4;
  function number(): number {
    let value = table.readUInt8(at) & 0x7f;
    while (table.readUInt8(at++) & 0x80) value = (value + 1) * 0x80 + (table.readUInt8(at) & 0x7f);
    return value;
  }
  function text(bytes: number): string {
    at += bytes;
    return table.toString('utf8', at - bytes, at);
  }

  for (let name = ''; at < end && name < 'HEAD'; ) {
    const [shared, sizeAndType] = [number(), number()];
    const type = sizeAndType % 8;
    name = name.slice(0, shared) + text(Math.floor(sizeAndType / 8));
    // The number of the update that wrote it.
    number();
    const value = text(type === SYMBOLIC ? number() : type * hashBytes);
    if (name === 'HEAD') return type === SYMBOLIC ? value : null;
  }
  return undefined;
}

/** The ref that HEAD points to, by the newest table that holds it. */
export function reftableHead(gitDir: string): string | undefined {
  const folder = join(gitDir, 'reftable');
  const tables = (peekText(join(folder, 'tables.list')) ?? '').split('\n').filter(Boolean);
  try {
    for (const name of tables.toReversed()) {
      const head = headIn(startOf(join(folder, basename(name))));
      if (head !== undefined) return head ?? undefined;
    }
  } catch {
    // A table that is damaged, or that git has just compacted away, names no branch.
  }
  return undefined;
}
