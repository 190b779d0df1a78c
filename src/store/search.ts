import QuickLRU from 'quick-lru';
import type { Card } from '../core/lesson.ts';
import { filterValues, type LessonFilter, MATCHES_FILTER } from './lessons.ts';
import { inProject, Subject } from './sql.ts';

/** A lesson's terms, joined by spaces. Those of its own line count for more than those around it. */
export interface SearchTerms {
  text: string;
  context: string;
}

/** Terms come from `termsOf` and are quoted here, so no text that a person types is query syntax. */
const anyOf = (terms: readonly string[]): string => terms.map((term) => `"${term.replaceAll('"', '')}"`).join(' OR ');

export interface LessonMatch {
  card: Card;
  score: number;
  /** The distinct terms of its own line. */
  terms: string[];
  context: string[];
}

const COMMON_LESSONS = 100;
const MAX_COUNTED = 2000;

export class Search extends Subject {
  /** Counting a common term is slow, and a stale count still says that it is common. */
  readonly #commonTerms = new Map<string, number>();
  /** These counts hold until a lesson's terms change. */
  readonly #rareTerms = new QuickLRU<string, number>({ maxSize: MAX_COUNTED });

  indexLesson(id: number, { text, context }: SearchTerms): void {
    if (this.sql.value('SELECT 1 FROM lesson_search WHERE rowid = ? AND text = ? AND context = ?', id, text, context))
      return;
    this.sql.run('REPLACE INTO lesson_search (rowid, text, context) VALUES (?, ?, ?)', id, text, context);
    this.#rareTerms.clear();
  }

  removeLesson(id: number): void {
    this.sql.run('DELETE FROM lesson_search WHERE rowid = ?', id);
    this.#rareTerms.clear();
  }

  /** Each transaction adds a segment to the index, and a search looks every term up in every segment. */
  mergeSegments(): void {
    this.sql.run(`INSERT INTO lesson_search (lesson_search) VALUES ('optimize')`);
  }

  indexSession(number: number, text: string): void {
    if (this.sql.value('SELECT 1 FROM session_search WHERE rowid = ? AND text = ?', number, text)) return;
    this.sql.run('REPLACE INTO session_search (rowid, text) VALUES (?, ?)', number, text);
  }

  /** How many lessons, in all projects, hold a term. */
  lessonsWith(term: string): number {
    const known = this.#commonTerms.get(term) ?? this.#rareTerms.get(term);
    if (known !== undefined) return known;
    const count = this.sql.value<number>('SELECT doc FROM lesson_terms WHERE term = ?', term) ?? 0;
    (count >= COMMON_LESSONS ? this.#commonTerms : this.#rareTerms).set(term, count);
    return count;
  }

  /** The terms of lessons that start so. */
  termsStartingWith(start: string, limit: number): string[] {
    return this.sql.column(
      'SELECT term FROM lesson_terms WHERE term > @start AND term < @start || char(1114111) ORDER BY doc DESC LIMIT @limit',
      { start, limit },
    );
  }

  /** Best first. */
  lessons(terms: readonly string[], filter: LessonFilter, limit: number): LessonMatch[] {
    if (terms.length === 0) return [];
    return this.sql
      .rows<SearchTerms & { card: string; score: number }>(
        `WITH best AS MATERIALIZED (
           SELECT id, -bm25(lesson_search, 3, 1) AS score FROM lesson_search CROSS JOIN lessons ON id = lesson_search.rowid
           WHERE lesson_search MATCH @query AND ${MATCHES_FILTER} ORDER BY score DESC, id LIMIT @limit
         )
         SELECT card, score, text, context
         FROM best CROSS JOIN lessons USING (id) CROSS JOIN lesson_search ON lesson_search.rowid = id ORDER BY score DESC, id`,
        { ...filterValues(filter), query: anyOf(terms), limit },
      )
      .map(({ card, score, text, context }) => ({
        card: JSON.parse(card),
        score,
        terms: text.split(' '),
        context: context.split(' '),
      }));
  }

  sessions(terms: readonly string[], project: string, limit: number): { id: string; score: number; terms: string[] }[] {
    if (terms.length === 0) return [];
    return this.sql
      .rows<{ id: string; score: number; text: string }>(
        `SELECT id, -bm25(session_search) AS score, text FROM session_search CROSS JOIN sessions ON number = session_search.rowid
         WHERE session_search MATCH @query AND ${inProject('folder')} ORDER BY score DESC, id LIMIT @limit`,
        { project, query: anyOf(terms), limit },
      )
      .map(({ id, score, text }) => ({ id, score, terms: text.split(' ') }));
  }
}
