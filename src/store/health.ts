import type { Sql } from './sql.ts';

export class Health {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /** Reads every page, so it takes a while. */
  damage(): string | null {
    const verdict = this.#sql.value<string>('PRAGMA quick_check(1)') ?? 'ok';
    return verdict === 'ok' ? null : verdict;
  }

  /**
   * For each of the latest deliveries of lessons, whether its transcript holds a receipt for it. Only those count whose
   * transcript has been read well past them and is still whole. A guard's answer leaves no receipt.
   */
  arrivals(limit: number): boolean[] {
    const found = this.#sql.column<number>(
      `SELECT EXISTS (
         SELECT 1 FROM events, json_each(body, '$.lessons') AS received
         WHERE file = files.id AND body ->> 'kind' = 'receipt' AND received.value = deliveries.lessons ->> 0)
       FROM deliveries CROSS JOIN files ON files.session = deliveries.session AND thread = ''
       WHERE agent = '' AND hook != 'PreToolUse' AND lessons != '[]'
         AND unixepoch(last_at, 'subsec') > unixepoch(at, 'subsec') + 1
         AND NOT EXISTS (SELECT 1 FROM events WHERE file = files.id AND form != 'whole')
       ORDER BY deliveries.id DESC LIMIT ?`,
      limit,
    );
    return found.map(Boolean);
  }
}
