import type { Job } from './jobs.ts';
import { inProject, type Sql } from './sql.ts';

export interface UnreadSession {
  id: string;
  userMessages: number;
  corrections: number;
}

const IN_PROJECT = `(@project = '*' OR subject IN (SELECT id FROM sessions WHERE ${inProject('folder')}))`;

/** How far a model has read each session, and the `reflect` jobs for the rest. */
export class Reflections {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /** A record time. Empty for a session that no model has read. */
  throughOf(session: string): string {
    return this.#sql.value('SELECT through FROM reflections WHERE session = ?', session) ?? '';
  }

  markRead(session: string, through: string): void {
    this.#sql.run('REPLACE INTO reflections (session, through) VALUES (?, ?)', session, through);
  }

  /** The complete sessions that a person drove and that hold something new, the latest first. */
  unread(): UnreadSession[] {
    return this.#sql.rows(
      `SELECT id, user_messages AS userMessages, summary ->> '$.corrections.count' AS corrections
       FROM sessions JOIN folders ON path = folder AND project IS NOT NULL
         JOIN lifetimes ON lifetimes.session = id LEFT JOIN reflections ON reflections.session = id
       WHERE NOT headless AND completed_at IS NOT NULL AND sessions.ended_at > coalesce(through, '')
       ORDER BY sessions.ended_at DESC, id`,
    );
  }

  /**
   * Makes these the sessions that are owed. A job that has failed keeps its record, and the others are due in the
   * order given, ahead of every retry.
   */
  setQueue(sessions: string[]): void {
    const values = { sessions: JSON.stringify(sessions), count: sessions.length };
    this.#sql.run(
      `DELETE FROM jobs WHERE type = 'reflect' AND subject NOT IN (SELECT value FROM json_each(@sessions))`,
      values,
    );
    this.#sql.run(
      `INSERT INTO jobs (type, subject, due_at) SELECT 'reflect', value, key - @count FROM json_each(@sessions) WHERE true
       ON CONFLICT DO UPDATE SET due_at = excluded.due_at WHERE attempts = 0 AND due_at != excluded.due_at`,
      values,
    );
  }

  nextDue(project: string, by: number): string | undefined {
    return this.#sql.value(
      `SELECT subject FROM jobs WHERE type = 'reflect' AND due_at <= @by AND ${IN_PROJECT} ORDER BY due_at, subject LIMIT 1`,
      { project, by },
    );
  }

  /** Queues a session if it is not queued yet. */
  jobFor(session: string): Job {
    return this.#sql.row(
      `INSERT INTO jobs (type, subject, due_at) VALUES ('reflect', ?, 0)
       ON CONFLICT DO UPDATE SET attempts = attempts RETURNING type, subject, attempts, error`,
      session,
    ) as Job;
  }

  forgiveFailures(): void {
    this.#sql.run(`UPDATE jobs SET attempts = 0, error = NULL, due_at = 0 WHERE type = 'reflect' AND attempts > 0`);
  }
}
