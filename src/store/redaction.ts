import { rmSync, statSync, utimesSync } from 'node:fs';
import { Problem, unlessThrown } from '../core/errors.ts';
import { redact } from '../core/redact.ts';
import { type Redactor, redactorOf, safeId } from '../core/secrets/stored.ts';
import { putInPlace } from '../home/files.ts';
import { type Database, openSqlite } from '../home/sqlite.ts';
import { backupsOf, compress, expand, isCompressed, removeBackupDrafts, using, withDraft } from './backup.ts';
import { isDamage } from './damage.ts';
import { Events } from './events.ts';
import { createSql } from './sql.ts';

/** The JSON columns that hold anybody's words, by table. The first is the record from which the others were made. */
const DOCUMENTS = {
  events: ['body'],
  archives: ['body'],
  journal: ['body'],
  legacies: ['body'],
  deliveries: ['remarks'],
  findings: ['body'],
  sessions: ['summary'],
  scores: ['body'],
  lessons: ['body', 'card', 'undo'],
};
/** The plain columns that do, each with its safe value. */
const TEXTS = {
  anchors: ['finding', 'safe_id(finding)'],
  trials: ['signature', 'safe_id(safe_text(signature))'],
  lesson_keys: ['key', 'safe_id(safe_text(key))'],
  jobs: ['error', 'safe_text(error)'],
  model_calls: ['failure', 'safe_text(failure)'],
};
const INDEXES = {
  lesson_search: { columns: ['text', 'context'], records: 'SELECT id, body AS record FROM lessons' },
  session_search: { columns: ['text'], records: 'SELECT number AS id, summary AS record FROM sessions' },
};

/** Returns what redacts a record that is out of their reach. */
function defineFunctions(db: Database): (record: string) => string {
  let latest: { json: string; redactor?: Redactor } = { json: '' };
  const outlines = new Set<string>();
  function redactorFor(json: string): Redactor | undefined {
    if (json !== latest.json) latest = { json, redactor: redactorOf(JSON.parse(json)) };
    for (const outline of latest.redactor?.outlines ?? []) outlines.add(outline);
    return latest.redactor;
  }
  db.function('holds_secret', (record: string | null) => Number(record !== null && redactorFor(record) !== undefined));
  db.function('safe_json', (json: string, record: string) =>
    JSON.stringify(redactorFor(record)?.data(JSON.parse(json))),
  );
  db.function('safe_terms', (terms: string, record: string) => redactorFor(record)?.terms(terms));
  db.function('safe_id', (id: string) => safeId(outlines, id));
  db.function('safe_text', (text: string | null) => text && redact(text));
  return (record) => {
    const data: unknown = unlessThrown(() => JSON.parse(record));
    const redactor = data === undefined ? undefined : redactorFor(record);
    return redactor ? JSON.stringify(redactor.data(data)) : record;
  };
}

function rewrite(db: Database, safeRecord: (record: string) => string): void {
  // A backup may be of an earlier format, with fewer tables.
  const tables = new Set(db.prepare('SELECT name FROM sqlite_schema').pluck().all());
  // The indexes go first, while the records still show which of their terms are secrets.
  for (const [index, { columns, records }] of Object.entries(INDEXES)) {
    const changes = columns.map((column) => `${column} = safe_terms(${column}, record)`);
    db.exec(
      `UPDATE ${index} SET ${changes.join()} FROM (${records}) WHERE id = ${index}.rowid AND holds_secret(record)`,
    );
    db.exec(`INSERT INTO ${index} (${index}) VALUES ('rebuild')`);
  }
  if (tables.has('packs')) {
    new Events(createSql(db)).rewrite(safeRecord);
    tables.delete('events');
  }
  for (const [table, columns] of Object.entries(DOCUMENTS).filter(([name]) => tables.has(name))) {
    const changes = columns.map((column) => `${column} = safe_json(${column}, ${columns[0]})`);
    db.exec(
      `UPDATE ${table} SET ${changes.join()} WHERE iif(json_valid(${columns[0]}), holds_secret(${columns[0]}), 0)`,
    );
  }
  // A changed event has lost its passages, but their terms stay in the index until it is merged.
  if (tables.has('passage_search')) db.exec(`INSERT INTO passage_search (passage_search) VALUES ('optimize')`);
  // These go last, because only the records show which words of a signature are secrets.
  for (const [table, [column, safe]] of Object.entries(TEXTS))
    db.exec(`UPDATE OR REPLACE ${table} SET ${column} = ${safe} WHERE ${column} != ${safe}`);
}

/** All rows change or none does. Doing it again changes nothing more. */
export function redactDatabase(db: Database): void {
  const safeRecord = defineFunctions(db);
  db.transaction(() => rewrite(db, safeRecord)).immediate();
  // Pages keep pieces of rows that were moved or deleted, until the file is written anew.
  db.exec('VACUUM');
  if (db.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) !== 0)
    throw new Problem('database_in_use', `Another program is reading ${db.name}. Close it.`);
}

function redactBackup(path: string): void {
  const { atime, mtime } = statSync(path);
  function replaceWith(draft: string): void {
    // Its time says how old its content is.
    utimesSync(draft, atime, mtime);
    putInPlace(draft, path);
  }
  try {
    withDraft(`${path}-whole`, (copy) => {
      expand(path, copy);
      using(openSqlite(copy), redactDatabase);
      if (!isCompressed(path)) return replaceWith(copy);
      withDraft(path, (draft) => {
        compress(copy, draft);
        replaceWith(draft);
      });
    });
  } catch (error) {
    if (!isDamage(error)) throw error;
    // It could restore nothing, and may hold anything.
    rmSync(path);
  }
}

/** Each keeps its format, so that the release that made it can still open it. */
export function redactBackups(database: string): void {
  removeBackupDrafts(database);
  for (const path of backupsOf(database)) redactBackup(path);
}
