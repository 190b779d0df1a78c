import { EVERYWHERE } from '../core/project.ts';
import { inProject, Subject } from './sql.ts';

export interface StoredMessage {
  /** That of its event. */
  id: string;
  session: string;
  folder: string;
  project: string;
  bytes: number;
}

export interface Totals {
  messages: number;
  bytes: number;
}

const TOTALS = 'count(*) AS messages, total(bytes) AS bytes';
/** A session that was thinned has no words left to send. */
const UNHEARD = `messages JOIN sessions ON sessions.id = session JOIN folders ON path = folder
  WHERE ${inProject('folder')} AND session NOT IN (SELECT session FROM archives WHERE NOT reopened)
    AND NOT EXISTS (SELECT 1 FROM answered WHERE work = 'listen' AND item = messages.id)`;

/** The typed messages that a model could hear. Their words are in the trace alone. */
export class Messages extends Subject {
  /** Takes all of a session's messages, as a JSON array of `[id, at, bytes]`. */
  save(session: string, messages: string): void {
    const values = { session, messages };
    this.sql.run(
      'DELETE FROM messages WHERE session = @session AND id NOT IN (SELECT value ->> 0 FROM json_each(@messages))',
      values,
    );
    this.sql.run(
      `INSERT INTO messages SELECT @session, value ->> 0, value ->> 1, value ->> 2 FROM json_each(@messages) WHERE true
       ON CONFLICT DO UPDATE SET bytes = excluded.bytes WHERE bytes != excluded.bytes`,
      values,
    );
  }

  idsIn(session: string): string[] {
    return this.sql.column('SELECT id FROM messages WHERE session = ?', session);
  }

  /** Notes that the person took messages back, as with a rewind. True when a model had heard one. */
  unsay(ids: string[]): boolean {
    const note = `UPDATE answered SET mark = 'unsaid' WHERE work = 'listen' AND item = ?`;
    return ids.filter((id) => this.sql.run(note, id).changes > 0).length > 0;
  }

  isUnsaid(id: string): boolean {
    return this.sql.value(`SELECT mark FROM answered WHERE work = 'listen' AND item = ?`, id) === 'unsaid';
  }

  /** Session by session, the oldest first. */
  unheard(project: string): StoredMessage[] {
    return this.sql.rows(
      `SELECT messages.id, session, folder, project, bytes FROM ${UNHEARD} ORDER BY started_at, session, at, messages.id`,
      { project },
    );
  }

  unheardInSession(session: string): Totals[] {
    return this.sql.rows(`SELECT ${TOTALS} FROM ${UNHEARD} AND session = @session GROUP BY session`, {
      project: EVERYWHERE,
      session,
    });
  }

  /** For each project that has any. */
  unheardTotals(project: string): Totals[] {
    return this.sql.rows(`SELECT ${TOTALS} FROM ${UNHEARD} GROUP BY project`, {
      project,
    });
  }
}
