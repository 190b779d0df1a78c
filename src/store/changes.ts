import { Subject } from './sql.ts';

/** What a fold has yet to take in. */
export interface Change {
  /**
   * `findings`: those of the subject, a source, differ. `arrival`: the subject is a new session. `progress`: the subject
   * is a session that went on. `tie`: the subject is the code of a name whose meaning has changed.
   */
  type: 'findings' | 'arrival' | 'progress' | 'tie';
  subject: string;
}

/** A journal entry as a source of findings. A session goes by its id, which is a file's name and so has no slash. */
export const sourceOfEntry = (id: number): string => `/${id}`;
export const entryOfSource = (source: string): number | undefined =>
  source.startsWith('/') ? Number(source.slice(1)) : undefined;

/** Like a job, a change is added in the transaction that makes it. */
export class Changes extends Subject {
  /** One that is already owed keeps the earlier time. */
  add(fold: string, { type, subject }: Change, dueAt = 0): void {
    this.sql.run(
      `INSERT INTO changes (fold, type, subject, due_at) VALUES (?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET due_at = excluded.due_at WHERE excluded.due_at < due_at`,
      fold,
      type,
      subject,
      dueAt,
    );
  }

  /** Makes what is owed for a session's coming and going on due at once. */
  hasten(fold: string, session: string): void {
    this.sql.run(
      `UPDATE changes SET due_at = 0 WHERE fold = ? AND type IN ('arrival', 'progress') AND subject = ?`,
      fold,
      session,
    );
  }

  foldsDue(by: number): string[] {
    return this.sql.column('SELECT DISTINCT fold FROM changes WHERE due_at <= ?', by);
  }

  /** Removes those that are due, and returns them. */
  take(fold: string, by: number): Change[] {
    return this.sql.rows('DELETE FROM changes WHERE fold = ? AND due_at <= ? RETURNING type, subject', fold, by);
  }
}
