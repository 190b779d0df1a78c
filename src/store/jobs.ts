import { Subject } from './sql.ts';

/** A step of learning, or the name of a work for a model. */
export type JobType = 'extract' | 'regroup' | 'fold' | 'index' | (string & {});

export interface Job {
  type: JobType;
  subject: string;
  attempts: number;
  error: string | null;
}

const FOR_A_MODEL = `type NOT IN ('extract', 'regroup', 'fold', 'index')`;

/** Work that is owed. A job is added in the transaction that causes it, and removed in the one that finishes it. */
export class Jobs extends Subject {
  /** The jobs that were begun, each with whether it has been added again since. */
  readonly #begun = new Map<string, boolean>();

  /** A job that is already owed keeps the earlier time, and gets a fresh start if it had failed. */
  add(type: JobType, subject: string, dueAt = 0): void {
    if (this.#begun.has(`${type} ${subject}`)) this.#begun.set(`${type} ${subject}`, true);
    this.sql.run(
      `INSERT INTO jobs (type, subject, due_at) VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET due_at = min(due_at, excluded.due_at), attempts = 0`,
      type,
      subject,
      dueAt,
    );
  }

  due(type: JobType, by: number, limit = -1): Job[] {
    return this.sql.rows(
      'SELECT type, subject, attempts, error FROM jobs WHERE type = ? AND due_at <= ? ORDER BY due_at, subject LIMIT ?',
      type,
      by,
      limit,
    );
  }

  /** For work that runs while the store changes: if the job is added again meanwhile, finishing leaves it owed. */
  begin({ type, subject }: Job): void {
    this.#begun.set(`${type} ${subject}`, false);
  }

  finish(type: JobType, subject: string): void {
    const isOwedAgain = this.#begun.get(`${type} ${subject}`);
    this.#begun.delete(`${type} ${subject}`);
    if (!isOwedAgain) this.sql.run('DELETE FROM jobs WHERE type = ? AND subject = ?', type, subject);
  }

  /** `retryAt` may be Infinity: the job then waits until it is added again. */
  fail({ type, subject }: Job, error: string, retryAt: number): void {
    this.sql.run(
      'UPDATE jobs SET attempts = attempts + 1, error = ?, due_at = ? WHERE type = ? AND subject = ?',
      error,
      retryAt,
      type,
      subject,
    );
  }

  /** Adds a job if it is not owed yet, and leaves its record of failures alone. */
  ensure(type: JobType, subject: string): Job {
    return this.sql.row(
      `INSERT INTO jobs (type, subject, due_at) VALUES (?, ?, 0)
       ON CONFLICT DO UPDATE SET attempts = attempts RETURNING type, subject, attempts, error`,
      type,
      subject,
    ) as Job;
  }

  /** Makes these the subjects that are owed. A job that has failed keeps its record. */
  replace(type: JobType, subjects: string[]): void {
    const values = { type, subjects: JSON.stringify(subjects) };
    this.sql.run(
      'DELETE FROM jobs WHERE type = @type AND subject NOT IN (SELECT value FROM json_each(@subjects))',
      values,
    );
    this.sql.run(
      'INSERT OR IGNORE INTO jobs (type, subject, due_at) SELECT @type, value, 0 FROM json_each(@subjects)',
      values,
    );
  }

  isDue(type: JobType, subject: string, by: number): boolean {
    return this.sql.value('SELECT 1 FROM jobs WHERE type = ? AND subject = ? AND due_at <= ?', type, subject, by) === 1;
  }

  /** Whether any work for a model may be tried by then. */
  isModelDue(by: number): boolean {
    return this.sql.value(`SELECT 1 FROM jobs WHERE ${FOR_A_MODEL} AND due_at <= ? LIMIT 1`, by) === 1;
  }

  dropModelWork(): void {
    this.sql.run(`DELETE FROM jobs WHERE ${FOR_A_MODEL}`);
  }

  count(type: JobType): number {
    return this.sql.value('SELECT count(*) FROM jobs WHERE type = ?', type) ?? 0;
  }

  countUntried(type: JobType): number {
    return this.sql.value('SELECT count(*) FROM jobs WHERE type = ? AND attempts = 0', type) ?? 0;
  }

  failed(): Job[] {
    return this.sql.rows('SELECT type, subject, attempts, error FROM jobs WHERE error IS NOT NULL');
  }
}
