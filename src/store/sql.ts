import type Sqlite from 'better-sqlite3';
import { codeOf, Problem } from '../core/errors.ts';
import { remembering } from '../core/remembering.ts';
import type { Database } from '../home/sqlite.ts';
import { isDamage, markSuspect } from './damage.ts';

/** Runs SQL, preparing each statement once and only when it is first needed. Row types are the caller's promise. */
export interface Sql {
  run(text: string, ...values: unknown[]): Sqlite.RunResult;
  row<Row>(text: string, ...values: unknown[]): Row | undefined;
  rows<Row>(text: string, ...values: unknown[]): Row[];
  /** The first column of the first row. */
  value<Value>(text: string, ...values: unknown[]): Value | undefined;
  /** The first column of every row. */
  column<Value>(text: string, ...values: unknown[]): Value[];
  /** The first column of every row, parsed as JSON. */
  documents<Document>(text: string, ...values: unknown[]): Document[];
  /** Runs what decodes stored bytes. If it finds them damaged, so is the database. */
  noticingDamage<Result>(work: () => Result): Result;
}

/** The queries on one subject, such as lessons or jobs. */
export abstract class Subject {
  protected readonly sql: Sql;

  constructor(sql: Sql) {
    this.sql = sql;
  }
}

/** Damage is blamed on `file`, which for a copy is the original. */
export function createSql(db: Database, file = db.name): Sql {
  const prepared = remembering((text): Sqlite.Statement => db.prepare(text));

  function noticingDamage<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!isDamage(error)) throw error;
      markSuspect(file);
      throw new Problem(
        String(codeOf(error)),
        'The database is damaged. Try again: it is then set aside and replaced.',
      );
    }
  }

  const using = <Result>(text: string, use: (statement: Sqlite.Statement) => unknown): Result =>
    noticingDamage(() => use(prepared(text)) as Result);

  const sql: Sql = {
    noticingDamage,
    run: (text, ...values) => using(text, (statement) => statement.run(...values)),
    row: (text, ...values) => using(text, (statement) => statement.get(...values)),
    rows: (text, ...values) => using(text, (statement) => statement.all(...values)),
    value: (text, ...values) => using(text, (statement) => statement.pluck().get(...values)),
    column: (text, ...values) => using(text, (statement) => statement.pluck().all(...values)),
    documents: (text, ...values) => sql.column<string>(text, ...values).map((json) => JSON.parse(json)),
  };
  return sql;
}

/** A condition on `column`, a folder, that holds within the project `@project`, or everywhere when that is `*`. */
export const inProject = (column: string): string =>
  `${column} IN (SELECT path FROM folders WHERE project = @project OR (@project = '*' AND project IS NOT NULL))`;
