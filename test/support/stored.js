// What the files of a home hold, for anyone who would go looking, through any compression.
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { constants, gunzipSync, inflateSync } from 'node:zlib';
import { unlessThrown } from '../../src/core/errors.ts';
import { openSqlite } from '../../src/home/sqlite.ts';

/** zlib's header, at the level of packs. */
const PACK_START = Buffer.from([0x78, 0x5e]);
/** So much of a row is always on its first page. */
const FIRST_PIECE_BYTES = 450;

/** Packs that no row holds any more, in a free page or the log: whole, or else as far as their first piece goes. */
function strayPacksIn(bytes) {
  const found = [];
  for (let at = bytes.indexOf(PACK_START); at >= 0; at = bytes.indexOf(PACK_START, at + 1)) {
    const piece = bytes.subarray(at, at + FIRST_PIECE_BYTES);
    found.push(
      unlessThrown(() => inflateSync(bytes.subarray(at))) ??
        unlessThrown(() => inflateSync(piece, { finishFlush: constants.Z_SYNC_FLUSH })),
    );
  }
  return found.filter(Boolean);
}

/** A large pack lies on several pages, which only SQLite can join. */
function packsIn(bytes) {
  if (!bytes.toString('latin1', 0, 16).startsWith('SQLite format') || !bytes.includes('TABLE packs')) return [];
  const folder = mkdtempSync(join(tmpdir(), 'so-stored-'));
  writeFileSync(join(folder, 'copy'), bytes);
  const db = openSqlite(join(folder, 'copy'));
  const packs = unlessThrown(() => db.prepare('SELECT lines FROM packs').pluck().all()) ?? [];
  db.close();
  rmSync(folder, { recursive: true });
  return packs.map((pack) => inflateSync(pack));
}

export function contentOf(path) {
  const stored = readFileSync(path);
  const bytes = unlessThrown(() => gunzipSync(stored, { finishFlush: constants.Z_SYNC_FLUSH })) ?? stored;
  return Buffer.concat([bytes, ...strayPacksIn(bytes), ...packsIn(bytes)]);
}

/** The files under `folder` that hold a text, or a match of a pattern. */
export const filesHolding = (folder, wanted) =>
  readdirSync(folder, { recursive: true }).filter((name) => {
    if (!statSync(join(folder, name)).isFile()) return false;
    const content = contentOf(join(folder, name));
    return wanted instanceof RegExp ? wanted.test(content.toString('latin1')) : content.includes(wanted);
  });
