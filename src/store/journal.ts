import type { Action, Entry, EntryOf } from '../core/journal.ts';
import { inProject, Subject } from './sql.ts';

const ENTRY = `json_set(body, '$.id', id, '$.at', at)`;
const BRINGS_FINDINGS = `lesson IS NULL AND (${inProject('folder')} OR (@project = '*' AND folder IS NULL))`;

export class Journal extends Subject {
  append(action: Action, at: string): number {
    const [lesson, folder] = action.type === 'findings' ? [null, action.folder] : [action.lesson, null];
    const { lastInsertRowid } = this.sql.run(
      'INSERT INTO journal (at, lesson, folder, body) VALUES (?, ?, ?, ?)',
      at,
      lesson,
      folder,
      JSON.stringify(action),
    );
    return Number(lastInsertRowid);
  }

  /** Every entry that is about one lesson or another, oldest first. */
  aboutLessons(): Entry[] {
    return this.sql.documents(`SELECT ${ENTRY} FROM journal WHERE lesson IS NOT NULL ORDER BY id`);
  }

  /** The entries that bring findings into a project. For `EVERYWHERE`, into any project or none. */
  findingsIn(project: string): EntryOf<'findings'>[] {
    return this.sql.documents(`SELECT ${ENTRY} FROM journal WHERE ${BRINGS_FINDINGS} ORDER BY id`, { project });
  }

  idsOfFindingsIn(project: string): number[] {
    return this.sql.column(`SELECT id FROM journal WHERE ${BRINGS_FINDINGS}`, { project });
  }

  idsIn(folder: string): number[] {
    return this.sql.column('SELECT id FROM journal WHERE folder = ?', folder);
  }

  findingsOf(id: number): Extract<Action, { type: 'findings' }> | undefined {
    return this.sql.documents<Extract<Action, { type: 'findings' }>>('SELECT body FROM journal WHERE id = ?', id)[0];
  }
}
