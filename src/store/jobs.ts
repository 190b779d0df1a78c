import type { Sql } from './sql.ts';

export type JobType = 'extract' | 'regroup' | 'fold' | 'reflect';

export interface Job {
  type: JobType;
  subject: string;
  attempts: number;
  error: string | null;
}

/** Work that is owed. A job is added in the transaction that causes it, and removed in the one that finishes it. */
export class Jobs {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /** A job that is already owed keeps the earlier time, and gets a fresh start if it had failed. */
  add(type: JobType, subject: string, dueAt = 0): void {
    this.#sql.run(
      `INSERT INTO jobs (type, subject, due_at) VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET due_at = min(due_at, excluded.due_at), attempts = 0`,
      type,
      subject,
      dueAt,
    );
  }

  due(type: JobType, by: number, limit = -1): Job[] {
    return this.#sql.rows(
      'SELECT type, subject, attempts, error FROM jobs WHERE type = ? AND due_at <= ? ORDER BY due_at, subject LIMIT ?',
      type,
      by,
      limit,
    );
  }

  finish(type: JobType, subject: string): void {
    this.#sql.run('DELETE FROM jobs WHERE type = ? AND subject = ?', type, subject);
  }

  /** `retryAt` may be Infinity: the job then waits until it is added again. */
  fail({ type, subject }: Job, error: string, retryAt: number): void {
    this.#sql.run(
      'UPDATE jobs SET attempts = attempts + 1, error = ?, due_at = ? WHERE type = ? AND subject = ?',
      error,
      retryAt,
      type,
      subject,
    );
  }

  count(type: JobType): number {
    return this.#sql.value('SELECT count(*) FROM jobs WHERE type = ?', type) ?? 0;
  }

  failed(): Job[] {
    return this.#sql.rows('SELECT type, subject, attempts, error FROM jobs WHERE error IS NOT NULL');
  }
}
