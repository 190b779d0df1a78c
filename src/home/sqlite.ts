import { createRequire } from 'node:module';
import type Sqlite from 'better-sqlite3';
import { codeOf, messageOf, Problem, unlessThrown } from '../core/errors.ts';

export type Database = Sqlite.Database;

/** Version 13 ships binaries for this Node-API, which came with Node 22.14 and 23.6. They crash an older Node. */
export const PREBUILT_NAPI = 10;

export const IS_PREBUILT = Number(process.versions.napi) >= PREBUILT_NAPI;

/** Version 12 is built as it is installed, for that major version of Node alone. */
export const DRIVER = IS_PREBUILT ? 'better-sqlite3' : 'better-sqlite3-node20';

const REMEDY = IS_PREBUILT
  ? 'Install saidonce again. Its driver has binaries for Linux, macOS and Windows, on x64 and arm64.'
  : 'Use Node 22.14, 23.6 or later, which needs no build, or install saidonce again on this Node with --allow-scripts=better-sqlite3.';

let driver: typeof Sqlite | undefined;

function requireDriver(): typeof Sqlite {
  try {
    const loaded: typeof Sqlite = createRequire(import.meta.url)(DRIVER);
    // The native part loads only with the first database.
    new loaded(':memory:').close();
    return loaded;
  } catch (error) {
    const cause =
      codeOf(error) === 'ERR_DLOPEN_FAILED'
        ? 'it was built for another Node or system'
        : messageOf(error).split('\n')[0];
    throw new Problem(
      'driver_unavailable',
      `The SQLite driver does not load on Node ${process.versions.node} (${cause}). ${REMEDY}`,
    );
  }
}

export const loadDriver = (): typeof Sqlite => (driver ??= requireDriver());

export function openSqlite(path: string, options?: Sqlite.Options): Database {
  const db = new (loadDriver())(path, options);
  // The system caches the file anyway, and unlike SQLite gives the memory back. A failure here meets the first query too.
  unlessThrown(() => db.pragma('cache_size = -2000'));
  return db;
}
