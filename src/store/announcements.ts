import type { Card } from '../core/lesson.ts';
import { Subject } from './sql.ts';

const RECENT = `lessons INDEXED BY lessons_by_activation
  WHERE audience IN (@project, '*') AND status = 'active' AND rank > 0 AND active_since > @after`;
const UNANNOUNCED = `${RECENT} AND kind = 'semantic' AND id NOT IN (SELECT lesson FROM announcements)`;
/** The user knows what they added, imported or kept in review, and `learn` shows what keywords found in old history. */
const IS_NEWS = `body ->> '$.evidence[0].session' IS NOT NULL AND undo ->> '$.type' IS NOT 'undo'
  AND (body ->> 'firstSeen' > @since OR card ->> '$.byModel' IS NOT NULL)`;

export interface NewRule extends Card {
  /** `undo` would reject it, and not just take back a later change. */
  isJustLearned: boolean;
}

/** Which rules the user has had their chance to hear of. */
export class Announcements extends Subject {
  /** By project, the latest activation that is settled. It spares each session start a look at every rule. */
  readonly #settledUntil = new Map<string, string>();

  /**
   * Settles a project's active rules, and the global ones. Returns those, newest first, that a model found or a session
   * taught after `since`. Any beyond `limit` are counted, and wait for the next time.
   */
  takeNew(project: string, since: string, limit: number): { rules: NewRule[]; others: number } {
    const recent = { project, after: this.#settledUntil.get(project) ?? '' };
    const latest = this.sql.value<string | null>(`SELECT max(active_since) FROM ${RECENT}`, recent);
    if (!latest) return { rules: [], others: 0 };
    const news = this.sql.documents<NewRule>(
      `SELECT json_set(card, '$.isJustLearned', json(iif(undo ->> '$.edit.status' = 'rejected', 'true', 'false')))
       FROM ${UNANNOUNCED} AND ${IS_NEWS} ORDER BY id DESC`,
      { ...recent, since },
    );
    const waiting = news.splice(limit).map(({ id }) => id);
    this.sql.run(
      `INSERT INTO announcements (lesson) SELECT id FROM ${UNANNOUNCED} AND id NOT IN (SELECT value FROM json_each(@waiting))`,
      { ...recent, waiting: JSON.stringify(waiting) },
    );
    if (waiting.length === 0) this.#settledUntil.set(project, latest);
    return { rules: news, others: waiting.length };
  }
}
