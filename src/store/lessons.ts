import { ENFORCED } from '../core/check.ts';
import type { Action } from '../core/journal.ts';
import { type BySession, type Card, IN_USE, type Kind, type Lesson, type Origin, type Status } from '../core/lesson.ts';
import { remembering } from '../core/remembering.ts';
import { decayed } from '../memory/decay.ts';
import type { Ranking } from '../memory/ranks.ts';
import { inProject, Subject } from './sql.ts';

/** A folded lesson, ready to be written. `card`, `undo`, `body`, `bySession` and `circles` are JSON. */
export interface LessonRow extends Pick<Card, 'id' | 'kind' | 'origin' | 'status' | 'rank' | 'keys'> {
  fold: string;
  project: string | null;
  /** The project that is told of it, or `EVERYWHERE`. */
  audience: string | null;
  aliases: number[];
  /** A hash of the rest but for the rank, which spares a refold writing what did not change. */
  digest: string;
  card: string;
  undo: string;
  body: string;
  bySession: string;
  halfLife: number | null;
  /** As JSON. */
  ranking: string | null;
  circles: string;
  seniority: string;
}

export type Digest = Pick<LessonRow, 'digest' | 'rank'>;

export interface LessonFilter {
  /** A project's id, for its own and the global lessons; or `EVERYWHERE` for all. */
  project: string;
  /** Any, when absent. */
  statuses?: readonly Status[];
  kind?: Kind;
  origin?: Origin;
}

export interface FileLesson extends Pick<Lesson, 'id' | 'evidence'> {
  fold: string;
  source: string;
}

export interface LessonCount {
  kind: Kind;
  origin: Origin;
  status: Status;
  count: number;
}

const MAX_LINKS = 5;
/** What more lessons share, such as `git commit` or one long session, relates none of them. */
const MAX_SHARERS = 12;

/** The lessons with which one shares the most circles, a small circle counting for more. */
const LINKS = `(
  WITH own AS MATERIALIZED (
    SELECT circle, (SELECT count(*) FROM (SELECT 1 FROM circles WHERE circle = mine.circle LIMIT ${MAX_SHARERS + 1})) AS size
    FROM circles AS mine WHERE lesson = lessons.id
  )
  SELECT json_group_array(lesson) FROM (
    SELECT lesson FROM own CROSS JOIN circles USING (circle) WHERE size BETWEEN 2 AND ${MAX_SHARERS} AND lesson != lessons.id
    GROUP BY lesson ORDER BY sum(weight / size) DESC, seniority LIMIT ${MAX_LINKS}
  ))`;

/** What changes while a lesson itself does not is added as it is read: its project's name, its links, and its decay. */
const LESSON = `fold, half_life AS halfLife, body, ${LINKS} AS links, (SELECT name FROM projects WHERE projects.id = project) AS name`;

interface ReadRow extends Pick<LessonRow, 'fold' | 'halfLife' | 'body'> {
  links: string;
  name: string | null;
}

export const MATCHES_FILTER = `(@project = '*' OR audience IN (@project, '*')) AND instr(coalesce(@statuses, status), status)
  AND kind = coalesce(@kind, kind) AND origin = coalesce(@origin, origin)`;

export function filterValues({ project, statuses, kind, origin }: LessonFilter): Record<string, string | null> {
  return { project, statuses: statuses?.join() ?? null, kind: kind ?? null, origin: origin ?? null };
}

export class Lessons extends Subject {
  save(row: LessonRow, now: string): void {
    this.sql.run(
      `INSERT INTO lessons (id, fold, project, audience, kind, origin, status, rank, active_since, digest, card, undo, body, by_session, half_life, ranking)
       VALUES (@id, @fold, @project, @audience, @kind, @origin, @status, @rank, iif(@status = 'active', @now, NULL), @digest, @card, @undo, @body, @bySession, @halfLife, @ranking)
       ON CONFLICT DO UPDATE SET fold = @fold, project = @project, audience = @audience, kind = @kind, origin = @origin,
         status = @status, rank = @rank, digest = @digest, card = @card, undo = @undo, body = @body, by_session = @bySession, half_life = @halfLife, ranking = @ranking,
         active_since = iif(@status = 'active', coalesce(iif(audience IS @audience, active_since, NULL), @now), NULL)`,
      { ...row, now },
    );
    this.#unlink(row.id);
    for (const key of row.keys)
      this.sql.run('INSERT OR IGNORE INTO lesson_keys (key, lesson) VALUES (?, ?)', key, row.id);
    // A legacy remembers aliases that may since have become lessons of another project.
    for (const alias of row.aliases)
      this.sql.run(
        `REPLACE INTO aliases (alias, lesson) SELECT @alias, @id
         WHERE NOT EXISTS (SELECT 1 FROM lessons WHERE id = @alias AND fold != @fold)`,
        { alias, id: row.id, fold: row.fold },
      );
    this.#encircle(row);
  }

  #encircle({ id, circles, seniority }: Pick<LessonRow, 'id' | 'circles' | 'seniority'>): void {
    this.sql.run('DELETE FROM circles WHERE lesson = ? AND circle NOT IN (SELECT key FROM json_each(?))', id, circles);
    this.sql.run(
      `INSERT INTO circles SELECT key, ?, value, ? FROM json_each(?) WHERE true
       ON CONFLICT DO UPDATE SET seniority = excluded.seniority WHERE seniority != excluded.seniority`,
      id,
      seniority,
      circles,
    );
  }

  remove(id: number): void {
    this.sql.run('DELETE FROM lessons WHERE id = ?', id);
    this.sql.run('DELETE FROM circles WHERE lesson = ?', id);
    this.#unlink(id);
  }

  #unlink(id: number): void {
    this.sql.run('DELETE FROM lesson_keys WHERE lesson = ?', id);
    this.sql.run('DELETE FROM aliases WHERE lesson = @id OR alias = @id', { id });
  }

  /** Of all the lessons of a fold, or of those among `ids`. */
  digestsIn(fold: string, ids?: number[]): Map<number, Digest> {
    const rows = this.sql.rows<Digest & { id: number }>(
      `SELECT lessons.id, digest, rank FROM ${ids ? 'json_each(@ids) CROSS JOIN lessons ON lessons.id = value' : 'lessons'} WHERE fold = @fold`,
      { fold, ids: JSON.stringify(ids ?? []) },
    );
    return new Map(rows.map((row) => [row.id, row]));
  }

  /** The lessons of a fold whose ranks can still fall. */
  ageingIn(fold: string): { id: number; rank: number; ranking: Ranking }[] {
    return this.sql.documents(
      `SELECT json_object('id', id, 'rank', rank, 'ranking', json(ranking)) FROM lessons INDEXED BY ageing_lessons
       WHERE fold = ? AND ranking IS NOT NULL AND rank > 0`,
      fold,
    );
  }

  setRank(id: number, rank: number): void {
    this.sql.run(
      `UPDATE lessons SET rank = ?, card = json_set(card, '$.rank', json(?)) WHERE id = ?`,
      rank,
      String(rank),
      id,
    );
  }

  /** When a person last drove a session of a fold. */
  #latestActivityIn(project: string): string {
    const latest = this.sql.value<string | null>(
      `SELECT max((SELECT ended_at FROM sessions WHERE folder = path AND NOT headless ORDER BY ended_at DESC LIMIT 1))
       FROM folders WHERE ${inProject('path')}`,
      { project },
    );
    return latest ?? '';
  }

  #read(condition: string, values: object): Lesson[] {
    const latestActivityIn = remembering((fold) => this.#latestActivityIn(fold));
    return this.sql.rows<ReadRow>(`SELECT ${LESSON} FROM lessons WHERE ${condition}`, values).map((row) => {
      const lesson: Lesson = JSON.parse(row.body);
      const confidence = decayed(lesson, row.halfLife, latestActivityIn(row.fold));
      return Object.assign(lesson, { project: row.name, links: JSON.parse(row.links), confidence });
    });
  }

  /** Finds a lesson by its id or by an alias. */
  find(id: number): Lesson | undefined {
    return this.#read('id = @id', { id: this.standingIdOf(id) })[0];
  }

  /** The id that an alias stands for. Any other stands for itself. */
  standingIdOf(id: number): number {
    return this.sql.value('SELECT lesson FROM aliases WHERE alias = ?', id) ?? id;
  }

  cardOf(id: number): Card | undefined {
    return this.sql.documents<Card>('SELECT card FROM lessons WHERE id = ?', id)[0];
  }

  /** The fold that makes a lesson, and the project that it belongs to. */
  placeOf(id: number): { fold: string; project: string | null; status: Status } | undefined {
    return this.sql.row('SELECT fold, project, status FROM lessons WHERE id = ?', id);
  }

  /** The action that takes back a lesson's latest change. */
  undoOf(id: number): Action | null {
    return this.sql.documents<Action | null>('SELECT undo FROM lessons WHERE id = ?', id)[0] ?? null;
  }

  /** In order of id. */
  list(filter: LessonFilter, afterId = 0, limit = -1): Lesson[] {
    const values = { ...filterValues(filter), afterId, limit };
    return this.#read(`id > @afterId AND ${MATCHES_FILTER} ORDER BY id LIMIT @limit`, values);
  }

  /** Of a project's own lessons and the global ones, by id. */
  bySession(project: string): Map<number, BySession> {
    return new Map(
      this.sql.documents<[number, BySession]>(
        `SELECT json_array(id, json(by_session)) FROM lessons WHERE ${MATCHES_FILTER}`,
        filterValues({ project }),
      ),
    );
  }

  /** The ids of the rules in use that have a guard. */
  guardedIn(project: string): number[] {
    return this.sql.column(
      `SELECT id FROM lessons WHERE ${MATCHES_FILTER} AND body -> '$.guard' IS NOT NULL ORDER BY id`,
      filterValues({ project, statuses: IN_USE, kind: 'semantic' }),
    );
  }

  /** How many guards may stop a call, in all projects. */
  enforcedCount(): number {
    const sql = `SELECT count(*) FROM lesson_keys CROSS JOIN lessons ON id = lesson WHERE key = ? AND status IN ('active', 'dormant')`;
    return this.sql.value<number>(sql, ENFORCED) ?? 0;
  }

  /** The lessons that were read from instruction files, whatever their status. */
  fromFiles(): FileLesson[] {
    return this.sql.documents(
      `SELECT json_object('id', id, 'fold', fold, 'source', card -> '$.source', 'evidence', body -> '$.evidence') FROM lessons
       WHERE id IN (SELECT id FROM lessons WHERE origin = 'imported') AND card -> '$.source' IS NOT NULL`,
    );
  }

  counts(): LessonCount[] {
    return this.sql.rows('SELECT kind, origin, status, count(*) AS count FROM lessons GROUP BY status, kind, origin');
  }

  /** The best active lessons for one audience. */
  bestCards(audience: string, limit: number): Card[] {
    return this.sql.documents(
      `SELECT card FROM lessons WHERE audience = ? AND status = 'active' AND rank > 0 ORDER BY rank DESC, id LIMIT ?`,
      audience,
      limit,
    );
  }

  /** The lessons worth a briefing that became active last. */
  newCards(audience: string, since: string, limit: number): Card[] {
    return this.sql.documents(
      `SELECT card FROM lessons WHERE audience = ? AND status = 'active' AND rank > 0 AND active_since > ?
       ORDER BY active_since DESC LIMIT ?`,
      audience,
      since,
      limit,
    );
  }

  /** The lessons in use that answer a failure. */
  cardsFor(key: string, project: string): Card[] {
    return this.sql.documents(
      `SELECT card FROM lesson_keys CROSS JOIN lessons ON id = lesson
       WHERE key = ? AND audience IN (?, '*') AND status IN ('active', 'dormant') ORDER BY rank DESC, id`,
      key,
      project,
    );
  }
}
