import type { Speaker, Turn } from '../core/passage.ts';
import { STRESSES, type StressedTerm } from '../core/terms.ts';
import { END_OF_TIME } from '../core/time.ts';
import { inProject, Subject } from './sql.ts';

/** A passage's id holds its session's number, so that the index alone says which sessions have a term. */
export const PER_SESSION = 2 ** 20;
const OF_SESSION = `BETWEEN number * ${PER_SESSION} AND (number + 1) * ${PER_SESSION} - 1`;
const PASSAGE = 'passages.id, file, events.id AS event, at, speaker, kind, length, edition, recovery';

export interface PassageRow extends Pick<Turn, 'at' | 'speaker' | 'kind'> {
  id: number;
  file: number;
  event: string;
  length: number;
  edition: number;
  /** As JSON: the ids of the edits that ended an error, and last that of the call that worked. */
  recovery: string | null;
}

export interface IndexedSession {
  number: number;
  id: string;
  folder: string;
  passages: number;
  /** The sum of its passages' lengths. */
  length: number;
}

export interface PassageFilter {
  speaker?: Speaker;
  /** From this time, and before that one. */
  from?: string;
  before?: string;
}

/** The index holds each passage's speaker as a term that no text can yield. */
const termFor = (speaker: Speaker): string => `§${speaker}`;
const quoted = (term: string): string => `"${term.replaceAll('"', '')}"`;
/** A term is indexed with its stress, so that a search ranks passages without reading them. */
const stressed = (term: string, stress: number | ''): string => `${term}§${stress}`;
const atAnyStress = (term: string): string => `${quoted(stressed(term, ''))}*`;

export const indexText = (terms: StressedTerm[]): string =>
  terms.map(({ term, stress }) => stressed(term, stress)).join(' ');

/** The index of the history. `project` is a project's id, or `EVERYWHERE`. */
export class Passages extends Subject {
  /** `terms` come from `indexText`. */
  add(passages: (PassageRow & { terms: string })[]): void {
    for (const passage of passages)
      this.sql.run(
        `INSERT INTO passages (id, row, at, speaker, kind, length, edition, recovery)
         VALUES (@id, (SELECT row FROM events WHERE id = @event AND file = @file), @at, @speaker, @kind, @length, @edition, @recovery)`,
        passage,
      );
    // Apart, because FTS5 writes a segment of all that it has gathered before each statement that has a trigger.
    for (const { id, terms, speaker } of passages)
      this.sql.run('INSERT INTO passage_search (rowid, terms) VALUES (?, ?)', id, `${terms} ${termFor(speaker)}`);
  }

  remove(id: number): void {
    this.sql.run('DELETE FROM passages WHERE id = ?', id);
  }

  /** Undefined for a session that was never extracted. */
  numberOf(session: string): number | undefined {
    return this.sql.value('SELECT number FROM sessions WHERE id = ?', session);
  }

  /** Without the first `skipped` of them. */
  ofSession(number: number, skipped = 0): PassageRow[] {
    return this.sql.rows(
      `SELECT ${PASSAGE} FROM passages CROSS JOIN events USING (row) WHERE passages.id > ? AND passages.id < ? ORDER BY 1`,
      number * PER_SESSION + skipped,
      (number + 1) * PER_SESSION,
    );
  }

  withIds(ids: number[]): PassageRow[] {
    return this.sql.rows(
      `SELECT ${PASSAGE} FROM json_each(?) CROSS JOIN passages ON passages.id = value CROSS JOIN events USING (row)`,
      JSON.stringify(ids),
    );
  }

  endedBefore(time: string): number[] {
    return this.sql.column(
      `SELECT passages.id FROM sessions CROSS JOIN passages ON passages.id ${OF_SESSION} WHERE ended_at < ?`,
      time,
    );
  }

  /** By number, those that have passages, that ended at `since` or later, and that went on within the filter's times. */
  sessions(project: string, since: string, { from = '', before = END_OF_TIME }: PassageFilter = {}): IndexedSession[] {
    const [sessions = []] = this.sql.documents<IndexedSession[]>(
      `SELECT json_group_array(
         json_object('number', number, 'id', id, 'folder', folder, 'passages', passages, 'length', length))
       FROM indexed_sessions CROSS JOIN sessions USING (number)
       WHERE ${inProject('+folder')} AND ended_at >= max(@since, @from) AND started_at < @before`,
      { project, since, from, before },
    );
    return sessions.sort((a, b) => a.number - b.number);
  }

  /** The passages that lie outside the filter's times, of sessions that lie partly within them. */
  untimely({ from = '', before = END_OF_TIME }: PassageFilter): number[] {
    return this.sql.column(
      `SELECT passages.id FROM sessions CROSS JOIN passages ON passages.id ${OF_SESSION}
       WHERE ended_at >= @from AND started_at < @before AND (started_at < @from OR ended_at >= @before)
         AND (at < @from OR at >= @before)`,
      { from, before },
    );
  }

  /** In order, the ids of the passages that hold any of the terms, or with `asPrefix`, one that starts so. */
  holding(terms: string[], { speaker, asPrefix }: { speaker?: Speaker; asPrefix?: boolean } = {}): number[] {
    if (terms.length === 0) return [];
    return this.#matching(
      terms.map((term) => (asPrefix ? `${quoted(term)}*` : atAnyStress(term))).join(' OR '),
      speaker,
    );
  }

  /** For each stress, in order, the ids of the passages that give it to the term. */
  stressing(term: string, speaker?: Speaker): { stress: number; passages: number[] }[] {
    return STRESSES.map((stress) => ({ stress, passages: this.#matching(quoted(stressed(term, stress)), speaker) }));
  }

  #matching(query: string, speaker?: Speaker): number[] {
    // One array crosses from SQLite many times faster than as many rows.
    const [ids = []] = this.sql.documents<number[]>(
      'SELECT json_group_array(rowid) FROM passage_search WHERE passage_search MATCH ?',
      speaker ? `(${query}) AND ${quoted(termFor(speaker))}` : query,
    );
    return ids;
  }

  /** Those of the terms that any passage holds. */
  known(terms: string[]): string[] {
    return this.sql.column(
      `SELECT key FROM json_each(?) WHERE EXISTS (SELECT 1 FROM passage_search WHERE passage_search MATCH value)`,
      JSON.stringify(Object.fromEntries(terms.map((term) => [term, atAnyStress(term)]))),
    );
  }
}
