import { chmodSync } from 'node:fs';
import { unlessThrown } from '../core/errors.ts';
import { type Database, openSqlite } from '../home/sqlite.ts';
import { Anchors } from './anchors.ts';
import { Announcements } from './announcements.ts';
import { Archives } from './archives.ts';
import { restoreIndexes } from './backup.ts';
import { Changes } from './changes.ts';
import { Deliveries } from './deliveries.ts';
import { Erasure } from './erasure.ts';
import { Events } from './events.ts';
import { Files } from './files.ts';
import { Folders } from './folders.ts';
import { Jobs } from './jobs.ts';
import { Journal } from './journal.ts';
import { Ledger } from './ledger.ts';
import { Legacies } from './legacies.ts';
import { Lessons } from './lessons.ts';
import { Lifetimes } from './lifetimes.ts';
import { Messages } from './messages.ts';
import { Meta } from './meta.ts';
import { MIGRATIONS, migrate } from './migrate.ts';
import { Packs } from './packs.ts';
import { Passages } from './passages.ts';
import { Pieces } from './pieces.ts';
import { redactDatabase } from './redaction.ts';
import { Reported } from './reported.ts';
import { Requests } from './requests.ts';
import { Scores } from './scores.ts';
import { Search } from './search.ts';
import { Sessions } from './sessions.ts';
import { createSql, type Sql } from './sql.ts';
import { Stays } from './stays.ts';

const LEAST_FREE_PAGES = 256;

const SUBJECTS = {
  anchors: Anchors,
  announcements: Announcements,
  archives: Archives,
  changes: Changes,
  deliveries: Deliveries,
  erasure: Erasure,
  events: Events,
  files: Files,
  folders: Folders,
  jobs: Jobs,
  journal: Journal,
  ledger: Ledger,
  legacies: Legacies,
  lessons: Lessons,
  lifetimes: Lifetimes,
  messages: Messages,
  meta: Meta,
  packs: Packs,
  passages: Passages,
  pieces: Pieces,
  reported: Reported,
  scores: Scores,
  requests: Requests,
  search: Search,
  sessions: Sessions,
  stays: Stays,
} satisfies Record<string, new (sql: Sql) => unknown>;

type Subjects = { [Name in keyof typeof SUBJECTS]: InstanceType<(typeof SUBJECTS)[Name]> };

export interface Store extends Subjects {
  transaction<Result>(work: () => Result): Result;
  /** A transaction that survives a power cut too, for what no transcript could give back. */
  durably<Result>(work: () => Result): Result;
  /** Redacts all that is stored, and leaves no earlier copy in the database's own files. */
  redactAgain(): void;
  close(): void;
}

function storeOn(db: Database, sql = createSql(db)): Store {
  const subjects = Object.fromEntries(Object.entries(SUBJECTS).map(([name, Subject]) => [name, new Subject(sql)]));
  const inTransaction = db.transaction((work: () => unknown) => work());
  // One that reads before it writes could not wait for another program's writer, and would fail at once.
  const begin = db.readonly ? 'deferred' : 'immediate';
  const transaction = <Result>(work: () => Result): Result => inTransaction[begin](work) as Result;
  return {
    ...(subjects as Subjects),
    transaction,
    durably(work) {
      db.pragma('synchronous = FULL');
      try {
        return transaction(work);
      } finally {
        db.pragma('synchronous = NORMAL');
      }
    },
    redactAgain: () => redactDatabase(db),
    close: () => db.close(),
  };
}

/** SQLite uses freed pages again, but keeps them. A migration or a `forget` can free more than will ever be needed. */
function shrinkIfHollow(db: Database): void {
  const pages = (name: string): number => Number(db.pragma(name, { simple: true }));
  if (pages('freelist_count') < Math.max(LEAST_FREE_PAGES, pages('page_count') / 2)) return;
  // On a full disk the database is still good to use, and the next start tries again.
  unlessThrown(() => db.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)'));
}

/** For the holder of the lock. */
export function openStore(path: string, onUpgrade?: () => void): Store {
  const db = openSqlite(path);
  try {
    chmodSync(path, 0o600);
    db.pragma('journal_mode = WAL');
    db.pragma('synchronous = NORMAL');
    // On macOS a plain sync leaves the data in the drive's own cache.
    db.pragma('fullfsync = ON');
    db.pragma('secure_delete = ON');
    // A checkpoint holds hooks up, so the learner has them made on another thread. This is only the backstop.
    db.pragma('wal_autocheckpoint = 20000');
    db.pragma('journal_size_limit = 1000000');
    restoreIndexes(db);
    migrate(db, MIGRATIONS, onUpgrade);
    shrinkIfHollow(db);
    // Only now, or those two would hold the whole database in memory.
    db.pragma('cache_spill = OFF');
    return storeOn(db);
  } catch (error) {
    db.close();
    throw error;
  }
}

/** For the worker thread, which computes but never writes. */
export const openReadOnlyStore = (path: string): Store => storeOn(openSqlite(path, { readonly: true }));

/** A copy in memory, without the search indexes, in which anything can be tried out. */
export function openScratchCopy(path: string): Store {
  const db = openSqlite(':memory:');
  migrate(db);
  db.prepare('ATTACH ? AS original').run(path);
  const tables = db
    .prepare<[], string>(
      `SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name != 'sqlite_schema'
       ORDER BY name = 'sqlite_sequence'`,
    )
    .pluck()
    .all();
  db.transaction(() => {
    for (const table of tables)
      db.exec(`DELETE FROM main.${table}; INSERT INTO main.${table} SELECT * FROM original.${table}`);
  })();
  db.exec('DETACH original');
  return storeOn(db, createSql(db, path));
}

/** Moves the write-ahead log into the database, without waiting for the writer or making it wait. */
export function checkpointLog(path: string): void {
  const db = openSqlite(path);
  try {
    db.pragma('wal_checkpoint(PASSIVE)');
  } finally {
    db.close();
  }
}
