import { inProject, Subject } from './sql.ts';

/** A message, a session or a lesson that a request covers, with a mark of the state that it was in. */
export type Covered = [item: string, mark: string];

/** All that is needed to judge the reply to a request. It holds ids, and nobody's words. */
export interface Ticket<Shown = unknown> {
  work: string;
  subject: string;
  shown: Shown;
  covers: Covered[];
}

export interface UnreadSession {
  id: string;
  userMessages: number;
  corrections: number;
  folder: string;
}

/** What was asked of a model, and what it has answered. */
export class Requests extends Subject {
  issue(id: string, ticket: Ticket, now: number): void {
    this.sql.run(
      'REPLACE INTO requests (id, work, subject, issued_at, body) VALUES (?, ?, ?, ?, ?)',
      id,
      ticket.work,
      ticket.subject,
      now,
      JSON.stringify(ticket),
    );
  }

  find(id: string): Ticket | undefined {
    return this.sql.documents<Ticket>('SELECT body FROM requests WHERE id = ?', id)[0];
  }

  expire(issuedBefore: number): void {
    this.sql.run('DELETE FROM requests WHERE issued_at < ?', issuedBefore);
  }

  /** Whoever else holds a request for the same subject is too late. */
  close({ work, subject, covers }: Ticket): void {
    for (const [item, mark] of covers)
      this.sql.run('REPLACE INTO answered (work, item, mark) VALUES (?, ?, ?)', work, item, mark);
    this.sql.run('DELETE FROM requests WHERE work = ? AND subject = ?', work, subject);
  }

  /** Undefined for an item that no reply has covered. */
  markOf(work: string, item: string): string | undefined {
    return this.sql.value('SELECT mark FROM answered WHERE work = ? AND item = ?', work, item);
  }

  /** The complete sessions that a person drove and that hold something new to reflect on, the latest first. */
  unreadSessions(project: string): UnreadSession[] {
    return this.sql.rows(
      `SELECT id, folder, user_messages AS userMessages, summary ->> '$.corrections.count' AS corrections
       FROM sessions JOIN lifetimes ON lifetimes.session = id LEFT JOIN answered ON work = 'reflect' AND item = id
       WHERE ${inProject('folder')} AND NOT headless AND completed_at IS NOT NULL AND sessions.ended_at > coalesce(mark, '')
       ORDER BY sessions.ended_at DESC, id`,
      { project },
    );
  }
}
