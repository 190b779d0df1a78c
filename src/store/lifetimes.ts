import { Subject } from './sql.ts';

/** An agent may write a session's last lines just after its hook has said that it ended. */
const FLUSH_MS = 2000;

/** When sessions were last active and when they became complete, by this machine's clock. */
export class Lifetimes extends Subject {
  touch(session: string, activeAt: number): void {
    this.sql.run(
      `INSERT INTO lifetimes (session, active_at) VALUES (?, ?)
       ON CONFLICT DO UPDATE SET active_at = max(active_at, excluded.active_at), completed_at = NULL`,
      session,
      activeAt,
    );
  }

  /** Null takes the end back, for a session that was resumed. */
  setEnd(session: string, endedAt: number | null): void {
    this.sql.run(
      'INSERT INTO lifetimes (session, ended_at) VALUES (?, ?) ON CONFLICT DO UPDATE SET ended_at = excluded.ended_at',
      session,
      endedAt,
    );
  }

  /** Marks the sessions that have ended or fallen quiet as complete, and returns them. */
  complete(now: number, quietSince: number): string[] {
    return this.sql.column(
      `UPDATE lifetimes SET completed_at = ?
       WHERE completed_at IS NULL AND (active_at < ? OR ended_at >= active_at - ${FLUSH_MS}) RETURNING session`,
      now,
      quietSince,
    );
  }

  isComplete(session: string): boolean {
    return this.sql.value('SELECT 1 FROM lifetimes WHERE session = ? AND completed_at IS NOT NULL', session) === 1;
  }

  open(): string[] {
    return this.sql.column('SELECT session FROM lifetimes WHERE completed_at IS NULL');
  }

  openCount(): number {
    return this.sql.value('SELECT count(*) FROM lifetimes WHERE completed_at IS NULL') ?? 0;
  }
}
