import { Subject } from './sql.ts';

/** When projects are parted, an id goes with its legacy, whichever of them is folded first. */
const NO_OTHERS_LEGACY = `NOT EXISTS (
  SELECT 1 FROM legacies JOIN folders ON path = folder
  WHERE legacies.lesson = anchors.lesson AND scope = 'project' AND folders.project != @fold)`;

/** Which lesson each finding was last part of. This is how a lesson keeps its id through a refold. */
export class Anchors extends Subject {
  /** An id that another fold's lesson holds is not on offer. */
  lessonOf(finding: string, fold: string): number | undefined {
    return this.sql.value(
      `SELECT lesson FROM anchors
       WHERE finding = @finding AND NOT EXISTS (SELECT 1 FROM lessons WHERE id = lesson AND fold != @fold)
         AND ${NO_OTHERS_LEGACY}`,
      { finding, fold },
    );
  }

  /** The anchors of the lessons that a fold makes now. Most of what it asks is answered by these. */
  ofFold(fold: string): Map<string, number> {
    const pairs = this.sql.documents<[string, number][]>(
      `SELECT json_group_array(json_array(finding, lesson)) FROM lessons JOIN anchors ON lesson = id
       WHERE fold = @fold AND ${NO_OTHERS_LEGACY}`,
      { fold },
    );
    return new Map(pairs.flat());
  }

  /** The lesson that holds a finding now. */
  holderOf(finding: string): number | undefined {
    return this.sql.value(
      `SELECT coalesce((SELECT lesson FROM aliases WHERE alias = anchors.lesson), lesson) FROM anchors WHERE finding = ?`,
      finding,
    );
  }

  findingsOf(lesson: number): string[] {
    return this.sql.column('SELECT finding FROM anchors WHERE lesson = ?', lesson);
  }

  /** The highest id ever given. It is kept apart from the anchors, which `forget` removes. */
  lastId(): number {
    return Number(this.sql.value(`SELECT value FROM meta WHERE name = 'lastLessonId'`) ?? 0);
  }

  setLastId(id: number): void {
    this.sql.run(`REPLACE INTO meta (name, value) VALUES ('lastLessonId', ?)`, String(id));
  }

  set(finding: string, lesson: number): void {
    this.sql.run('REPLACE INTO anchors (finding, lesson) VALUES (?, ?)', finding, lesson);
  }
}
