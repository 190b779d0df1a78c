import type { SessionScore } from '../guard/scorecard.ts';
import { inProject, Subject } from './sql.ts';

/** How one session went for each check that has been held against it, by the check's key. */
export interface ScoreSheet {
  session: string;
  /** Changes whenever the session would be scored differently. */
  stamp: string;
  scores: Record<string, SessionScore | null>;
}

/** A cache, which spares folds and scorecards reading every trace again. */
export class Scores extends Subject {
  /** One for each session, oldest first. It is empty when the session has changed since it was scored. */
  sheetsIn(project: string): ScoreSheet[] {
    return this.sql.documents(
      `WITH stamped AS (
         SELECT id, started_at, concat_ws(' ', ended_at, tool_calls, user_messages,
           (SELECT reopened FROM archives WHERE session = sessions.id),
           (SELECT count(*) FROM deliveries WHERE session = sessions.id AND moment = 'before-call')) AS stamp
         FROM sessions WHERE ${inProject('folder')} AND tool_calls > 0
       )
       SELECT json_object('session', id, 'stamp', stamped.stamp, 'scores', json(coalesce(body, '{}')))
       FROM stamped LEFT JOIN scores ON session = id AND scores.stamp = stamped.stamp ORDER BY started_at, id`,
      { project },
    );
  }

  save({ session, stamp, scores }: ScoreSheet): void {
    this.sql.run('REPLACE INTO scores (session, stamp, body) VALUES (?, ?, ?)', session, stamp, JSON.stringify(scores));
  }

  drop(session: string): void {
    this.sql.run('DELETE FROM scores WHERE session = ?', session);
  }
}
