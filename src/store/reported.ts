import type { ReportedState } from '../memory/news.ts';
import { Subject } from './sql.ts';

/** How each lesson stood when `consolidate` last showed it. */
export class Reported extends Subject {
  all(): ReportedState[] {
    return this.sql.documents('SELECT mark FROM reported ORDER BY lesson');
  }

  save(mark: ReportedState): void {
    this.sql.run('REPLACE INTO reported (lesson, mark) VALUES (?, ?)', mark.lesson, JSON.stringify(mark));
  }

  remove(lesson: number): void {
    this.sql.run('DELETE FROM reported WHERE lesson = ?', lesson);
  }
}
