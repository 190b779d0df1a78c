import type { Sql } from './sql.ts';

export type EventRow = [id: string, position: number, body: string];

export interface StoredEvent {
  id: string;
  /** A thinned event keeps only what a backtest needs; an erased one only its id, so that it stays forgotten. */
  form: 'whole' | 'thinned' | 'erased';
  body: string | null;
}

export class Events {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  add(file: number, rows: EventRow[]): void {
    for (const [id, position, body] of rows) {
      this.#sql.run(
        `INSERT INTO events (file, id, position, body) VALUES (?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET position = excluded.position, form = 'whole', body = excluded.body WHERE form != 'erased'`,
        file,
        id,
        position,
        body,
      );
    }
  }

  ofFile(file: number): StoredEvent[] {
    return this.#sql.rows('SELECT id, form, body FROM events WHERE file = ? ORDER BY position, rowid', file);
  }

  /** The session's events that other sessions hold too. */
  copiesOf(session: string): { id: string; session: string; form: StoredEvent['form'] }[] {
    return this.#sql.rows(
      `SELECT copy.id, holder.session, copy.form FROM files own
       JOIN events event ON event.file = own.id
       JOIN events copy ON copy.id = event.id AND copy.file != own.id
       JOIN files holder ON holder.id = copy.file
       WHERE own.session = ? AND holder.session != own.session`,
      session,
    );
  }

  thin(file: number, id: string, body: string | null): void {
    this.#sql.run(
      `UPDATE events SET form = 'thinned', body = ? WHERE id = ? AND file = ? AND form = 'whole'`,
      body,
      id,
      file,
    );
  }
}
