import { createRequire } from 'node:module';
import type Sqlite from 'better-sqlite3';
import { messageOf, Problem } from '../core/errors.ts';

export type Database = Sqlite.Database;

/** Version 13 ships binaries that work on every Node from 22 on, but crashes Node 20, which needs a build of 12. */
export const DRIVER = Number.parseInt(process.versions.node, 10) >= 22 ? 'better-sqlite3' : 'better-sqlite3-node20';

let driver: typeof Sqlite | undefined;

function loadDriver(): typeof Sqlite {
  try {
    const loaded: typeof Sqlite = createRequire(import.meta.url)(DRIVER);
    // The native part loads only with the first database.
    new loaded(':memory:').close();
    return loaded;
  } catch (error) {
    throw new Problem(
      'driver_unavailable',
      `The SQLite driver does not load on Node ${process.versions.node} (${messageOf(error).split('\n')[0]}). ` +
        'Use Node 22 or later, which needs no build, or install saidonce again with --allow-scripts=better-sqlite3.',
    );
  }
}

export function openSqlite(path: string, options?: Sqlite.Options): Database {
  driver ??= loadDriver();
  return new driver(path, options);
}
