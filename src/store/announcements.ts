import type { Card } from '../core/lesson.ts';
import type { Sql } from './sql.ts';

const UNANNOUNCED = `audience IN (?, '*') AND status = 'active' AND kind = 'semantic'
  AND id NOT IN (SELECT lesson FROM announcements)`;

/** Which rules the user has had their chance to hear of. */
export class Announcements {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /**
   * Settles a project's active rules, and the global ones. Returns those, newest first, that a session taught after
   * `since` and that `undo` would reject, which leaves out what the user added, imported or kept in review.
   */
  takeNew(project: string, since: string): Card[] {
    const cards = this.#sql.documents<Card>(
      `SELECT card FROM lessons WHERE ${UNANNOUNCED} AND body ->> 'firstSeen' > ?
         AND body ->> '$.evidence[0].session' IS NOT NULL AND undo ->> '$.edit.status' = 'rejected'
       ORDER BY id DESC`,
      project,
      since,
    );
    this.#sql.run(`INSERT INTO announcements (lesson) SELECT id FROM lessons WHERE ${UNANNOUNCED}`, project);
    return cards;
  }
}
