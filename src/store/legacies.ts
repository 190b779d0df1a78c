import type { Legacy } from '../core/legacy.ts';
import type { Scope } from '../core/lesson.ts';
import { inProject, Subject } from './sql.ts';

export interface LegacyRow {
  lesson: number;
  /** Of the fold that makes it, whatever the user has made of it since. */
  scope: Scope;
  folder: string | null;
  /** As JSON. */
  body: string;
}

export class Legacies extends Subject {
  save(row: LegacyRow): void {
    this.sql.run('REPLACE INTO legacies (lesson, scope, folder, body) VALUES (@lesson, @scope, @folder, @body)', row);
  }

  remove(lesson: number): void {
    this.sql.run('DELETE FROM legacies WHERE lesson = ?', lesson);
  }

  of(lesson: number): Legacy | undefined {
    return this.sql.documents<Legacy>('SELECT body FROM legacies WHERE lesson = ?', lesson)[0];
  }

  all(): LegacyRow[] {
    return this.sql.rows('SELECT lesson, scope, folder, body FROM legacies');
  }

  /** Those that one fold answers for, in order of id: all of them, or those among `lessons`. */
  in(project: string, scope: Scope, lessons?: number[]): Legacy[] {
    return this.sql.documents(
      `SELECT body FROM ${lessons ? 'json_each(@lessons) CROSS JOIN legacies ON lesson = value' : 'legacies'}
       WHERE scope = @scope AND (${inProject('folder')} OR (@project = '*' AND folder IS NULL)) ORDER BY lesson`,
      { project, scope, lessons: JSON.stringify(lessons ?? []) },
    );
  }
}
