import { Subject } from './sql.ts';

/** What `forget` needs of every table that holds text. */
export class Erasure extends Subject {
  eventIdsOf(session: string): string[] {
    return this.sql.column('SELECT events.id FROM files JOIN events ON file = files.id WHERE session = ?', session);
  }

  /** Whether a session had records, and all of them were erased. */
  isForgotten(session: string): boolean {
    const events = 'SELECT 1 FROM files JOIN events ON file = files.id WHERE session = @session';
    const query = `SELECT EXISTS (${events}) AND NOT EXISTS (${events} AND (form != 'erased' OR place IS NOT NULL))`;
    return this.sql.value(query, { session }) === 1;
  }

  /** Keeps a session from giving, out of what it held by `until`, the finding that `seal` names. */
  bury(session: string, seal: string, until: string): void {
    this.sql.run('REPLACE INTO tombstones (session, seal, until) VALUES (?, ?, ?)', session, seal, until);
  }

  tombstonesOf(session: string): { seal: string; until: string }[] {
    return this.sql.rows('SELECT seal, until FROM tombstones WHERE session = ?', session);
  }

  archivedSessions(): string[] {
    return this.sql.column('SELECT session FROM archives');
  }

  replaceArchive(session: string, body: string): void {
    this.sql.run('UPDATE archives SET body = ? WHERE session = ?', body, session);
  }

  dropSession(session: string): void {
    this.sql.run('DELETE FROM archives WHERE session = ?', session);
    this.sql.run('DELETE FROM deliveries WHERE session = ?', session);
    this.sql.run('DELETE FROM lifetimes WHERE session = ?', session);
  }

  /** A finding's id may name a command or a path, and work for a model goes by such ids. */
  dropFinding(id: string): void {
    this.sql.run('DELETE FROM anchors WHERE finding = ?', id);
    this.sql.run(`DELETE FROM answered WHERE work = 'explain' AND item = ?`, id);
    this.sql.run(`DELETE FROM requests WHERE work = 'explain' AND instr(body, json_quote(?))`, id);
    this.sql.run(`DELETE FROM jobs WHERE type = 'explain' AND instr(subject, ?)`, id);
  }

  journal(): { id: number; body: string }[] {
    return this.sql.rows('SELECT id, body FROM journal');
  }

  /** Null removes the entry. */
  replaceEntry(id: number, body: string | null): void {
    if (body === null) this.sql.run('DELETE FROM journal WHERE id = ?', id);
    else this.sql.run('UPDATE journal SET body = ? WHERE id = ?', body, id);
  }

  /** What the user did to a lesson, what an upgrade kept of it, and its claim on its id. */
  dropLesson(id: number): void {
    this.sql.run('DELETE FROM journal WHERE lesson = ?', id);
    this.sql.run('DELETE FROM legacies WHERE lesson = ?', id);
    this.sql.run('DELETE FROM anchors WHERE lesson = ?', id);
  }

  /** Deleted text lingers in the search indexes until they are merged, and in the write-ahead log until it is emptied. */
  scrub(): void {
    this.sql.run(`INSERT INTO lesson_search (lesson_search) VALUES ('optimize')`);
    this.sql.run(`INSERT INTO session_search (session_search) VALUES ('optimize')`);
    this.sql.run(`INSERT INTO passage_search (passage_search) VALUES ('optimize')`);
    this.sql.rows('PRAGMA wal_checkpoint(TRUNCATE)');
  }
}
