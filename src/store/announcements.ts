import type { Card } from '../core/lesson.ts';
import type { Sql } from './sql.ts';

const RECENT = `lessons INDEXED BY lessons_by_activation
  WHERE audience IN (@project, '*') AND status = 'active' AND rank > 0 AND active_since > @after`;
const UNANNOUNCED = `${RECENT} AND kind = 'semantic' AND id NOT IN (SELECT lesson FROM announcements)`;

/** Which rules the user has had their chance to hear of. */
export class Announcements {
  readonly #sql: Sql;
  /** By project, the latest activation that is settled. It spares each session start a look at every rule. */
  readonly #settledUntil = new Map<string, string>();

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /**
   * Settles a project's active rules, and the global ones. Returns those, newest first, that a session taught after
   * `since` and that `undo` would reject, which leaves out what the user added, imported or kept in review.
   */
  takeNew(project: string, since: string): Card[] {
    const recent = { project, after: this.#settledUntil.get(project) ?? '' };
    const latest = this.#sql.value<string | null>(`SELECT max(active_since) FROM ${RECENT}`, recent);
    if (!latest) return [];
    const cards = this.#sql.documents<Card>(
      `SELECT card FROM ${UNANNOUNCED} AND body ->> 'firstSeen' > @since
         AND body ->> '$.evidence[0].session' IS NOT NULL AND undo ->> '$.edit.status' = 'rejected'
       ORDER BY id DESC`,
      { ...recent, since },
    );
    this.#sql.run(`INSERT INTO announcements (lesson) SELECT id FROM ${UNANNOUNCED}`, recent);
    this.#settledUntil.set(project, latest);
    return cards;
  }
}
