import type Sqlite from 'better-sqlite3';
import type { Database } from '../home/sqlite.ts';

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
}

export function createSql(db: Database): Sql {
  const prepared = new Map<string, Sqlite.Statement>();
  const statement = (text: string): Sqlite.Statement =>
    prepared.get(text) ?? (prepared.set(text, db.prepare(text)).get(text) as Sqlite.Statement);
  const column = <Value>(text: string, ...values: unknown[]): Value[] =>
    statement(text)
      .pluck()
      .all(...values) as Value[];

  return {
    run: (text, ...values) => statement(text).run(...values),
    row: <Row>(text: string, ...values: unknown[]) => statement(text).get(...values) as Row | undefined,
    rows: <Row>(text: string, ...values: unknown[]) => statement(text).all(...values) as Row[],
    value: <Value>(text: string, ...values: unknown[]) =>
      statement(text)
        .pluck()
        .get(...values) as Value | undefined,
    column,
    documents: (text, ...values) => column<string>(text, ...values).map((json) => JSON.parse(json)),
  };
}

/** A condition on `column`, a folder, that holds within the project `@project`, or everywhere when that is `*`. */
export const inProject = (column: string): string =>
  `${column} IN (SELECT path FROM folders WHERE project = @project OR (@project = '*' AND project IS NOT NULL))`;
