import { Subject } from './sql.ts';

export type EventRow = [id: string, position: number, body: string];

export interface StoredEvent {
  id: string;
  /** A thinned event keeps only what a backtest or a search needs; an erased one has lost what was forgotten. */
  form: 'whole' | 'thinned' | 'erased';
  body: string | null;
}

export class Events extends Subject {
  /** What was forgotten stays so, even in a new copy of its record. */
  add(file: number, rows: EventRow[]): void {
    const isAnyErased = this.sql.value(`SELECT 1 FROM events INDEXED BY erased_events WHERE form = 'erased' LIMIT 1`);
    for (const [id, position, body] of rows) {
      const erased = isAnyErased
        ? this.sql.row<StoredEvent>(`SELECT body FROM events WHERE id = ? AND form = 'erased'`, id)
        : undefined;
      if (isAnyErased && !erased && this.#isErasedUnderAnotherId(file, position, body)) continue;
      this.sql.run(
        `INSERT INTO events (file, id, position, form, body) VALUES (?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET position = excluded.position, form = excluded.form, body = excluded.body`,
        file,
        id,
        position,
        erased ? 'erased' : 'whole',
        erased ? erased.body : body,
      );
    }
  }

  /** Keeps only the ids of those that are new, as if they had been erased. */
  addErased(file: number, rows: EventRow[]): void {
    for (const [id, position] of rows)
      this.sql.run(
        `INSERT OR IGNORE INTO events (file, id, position, form) VALUES (?, ?, ?, 'erased')`,
        file,
        id,
        position,
      );
  }

  /** A record without a uuid is known by its redacted words, which a later version may redact otherwise. */
  #isErasedUnderAnotherId(file: number, position: number, body: string): boolean {
    return Boolean(
      this.sql.value(
        `SELECT 1 FROM events WHERE file = ? AND position = ? AND form = 'erased'
           AND @body ->> 'uuid' IS NULL AND @body ->> 'kind' != 'usage'`,
        file,
        position,
        { body },
      ),
    );
  }

  /** Drops the words that were read from these bytes. `since` spares those of a file that the present one replaced. */
  dropWords(file: number, from: number, to: number, since: string): void {
    this.sql.run(
      `DELETE FROM events WHERE file = ? AND position >= ? AND position < ? AND form = 'whole'
         AND body ->> 'kind' = 'words' AND body ->> 'at' >= ?`,
      file,
      from,
      to,
      since,
    );
  }

  /** Drops what was read from these bytes, which belong to a later stay of the file's session. */
  dropAll(file: number, from: number, to: number): void {
    this.sql.run(
      `DELETE FROM events WHERE file = ? AND position >= ? AND position < ? AND form != 'erased'`,
      file,
      from,
      to,
    );
  }

  ofFile(file: number): StoredEvent[] {
    return this.sql.rows('SELECT id, form, body FROM events WHERE file = ? ORDER BY position, rowid', file);
  }

  /** The session's events that other sessions hold too. */
  copiesOf(session: string): { id: string; session: string }[] {
    return this.sql.rows(
      `SELECT copy.id, holder.session FROM files own
       JOIN events event ON event.file = own.id
       JOIN events copy ON copy.id = event.id AND copy.file != own.id
       JOIN files holder ON holder.id = copy.file
       WHERE own.session = ? AND holder.session != own.session`,
      session,
    );
  }

  thin(file: number, id: string, body: string | null): void {
    this.sql.run(
      `UPDATE events SET form = 'thinned', body = ? WHERE id = ? AND file = ? AND form != 'erased'`,
      body,
      id,
      file,
    );
  }
}
