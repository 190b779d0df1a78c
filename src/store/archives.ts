import type { Finding, Trials } from '../core/finding.ts';
import type { SessionSummary } from '../core/summary.ts';
import { Subject } from './sql.ts';

/** What a thinned session can no longer be asked. */
export interface Archive {
  findings: Finding[];
  trials: Trials;
  summary: SessionSummary;
  /** The calls that ended each error, by the ids of their events. */
  recoveries?: Record<string, string[]>;
  startedAt: string;
  endedAt: string;
}

export class Archives extends Subject {
  of(session: string): Archive | undefined {
    return this.sql.documents<Archive>('SELECT body FROM archives WHERE session = ?', session)[0];
  }

  isThinned(session: string): boolean {
    return this.sql.value('SELECT 1 FROM archives WHERE session = ? AND NOT reopened', session) === 1;
  }

  /** It counts as open until `close`, so a session whose thinning was cut short is thinned again. */
  save(session: string, archive: Archive): void {
    this.sql.run('REPLACE INTO archives (session, reopened, body) VALUES (?, 1, ?)', session, JSON.stringify(archive));
  }

  close(session: string, hasPassages: boolean): void {
    this.sql.run('UPDATE archives SET reopened = 0, has_passages = ? WHERE session = ?', Number(hasPassages), session);
  }

  /** Thinned sessions that lost the text of their passages, and that ended at `since` or later. */
  withoutPassages(since: string): string[] {
    return this.sql.column(
      'SELECT session FROM archives JOIN sessions ON id = session WHERE NOT has_passages AND ended_at >= ?',
      since,
    );
  }

  /** Thinned sessions that still hold that text, and that ended earlier. */
  withPassages(before: string): string[] {
    return this.sql.column(
      'SELECT session FROM archives JOIN sessions ON id = session WHERE has_passages AND NOT reopened AND ended_at < ?',
      before,
    );
  }

  /** True the first time that an archived session is wanted whole again. */
  reopen(session: string): boolean {
    return this.sql.run('UPDATE archives SET reopened = 1 WHERE session = ? AND NOT reopened', session).changes > 0;
  }

  /** Sessions completed before `completedBefore` that ended over `days` before their project's latest activity. */
  due(days: number, completedBefore: number, limit: number): string[] {
    return this.sql.column(
      `WITH latest AS (
         SELECT project, max(ended_at) AS at FROM sessions JOIN folders ON path = folder GROUP BY project
       )
       SELECT id FROM sessions
       JOIN folders ON path = folder JOIN latest USING (project) JOIN lifetimes ON session = id
       WHERE julianday(latest.at) - julianday(sessions.ended_at) > ? AND completed_at < ?
         AND id NOT IN (SELECT session FROM archives WHERE NOT reopened)
         AND id NOT IN (SELECT subject FROM jobs WHERE type != 'index')
       LIMIT ?`,
      days,
      completedBefore,
      limit,
    );
  }
}
