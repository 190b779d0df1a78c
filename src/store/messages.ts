import { inProject, type Sql } from './sql.ts';

export interface StoredMessage {
  /** That of its event. */
  id: string;
  session: string;
  folder: string;
  project: string;
  bytes: number;
}

/** A session that was thinned has no words left to send. */
const UNHEARD = `messages JOIN sessions ON sessions.id = session JOIN folders ON path = folder
  WHERE ${inProject('folder')} AND session NOT IN (SELECT session FROM archives WHERE NOT reopened)
    AND NOT EXISTS (SELECT 1 FROM answered WHERE work = 'listen' AND item = messages.id)`;

/** The typed messages that a model could hear. Their words are in the trace alone. */
export class Messages {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /** Takes all of a session's messages, as a JSON array of `[id, at, bytes]`. */
  save(session: string, messages: string): void {
    const values = { session, messages };
    this.#sql.run(
      'DELETE FROM messages WHERE session = @session AND id NOT IN (SELECT value ->> 0 FROM json_each(@messages))',
      values,
    );
    this.#sql.run(
      `INSERT INTO messages SELECT @session, value ->> 0, value ->> 1, value ->> 2 FROM json_each(@messages) WHERE true
       ON CONFLICT DO UPDATE SET bytes = excluded.bytes WHERE bytes != excluded.bytes`,
      values,
    );
  }

  /** Session by session, the oldest first. */
  unheard(project: string): StoredMessage[] {
    return this.#sql.rows(
      `SELECT messages.id, session, folder, project, bytes FROM ${UNHEARD} ORDER BY started_at, session, at, messages.id`,
      { project },
    );
  }

  /** For each project that has any. */
  unheardTotals(project: string): { messages: number; bytes: number }[] {
    return this.#sql.rows(`SELECT count(*) AS messages, total(bytes) AS bytes FROM ${UNHEARD} GROUP BY project`, {
      project,
    });
  }
}
