import { Subject } from './sql.ts';

/** The part of a session that follows a move to another folder. It counts as a session of its own: `2~ID`, `3~ID`. */
export interface Stay {
  session: string;
  folder: string;
  firstAt: string | null;
}

export const stayId = (session: string, moves = 0): string => (moves === 0 ? session : `${moves + 1}~${session}`);
export const firstStayOf = (id: string): string => id.replace(/^\d+~/, '');

/** A stay's events hang on a row of `files` whose path no file can have. */
const PATH_START = '//';
export const IS_STAY = `path LIKE '${PATH_START}%'`;

export class Stays extends Subject {
  /** The stays after a session's first, in order. */
  after(session: string): Stay[] {
    const stays: Stay[] = [];
    for (;;) {
      const stay = this.sql.row<Stay>(
        `SELECT session, checkpoint ->> 'folder' AS folder, first_at AS firstAt FROM files WHERE path = ?`,
        PATH_START + stayId(session, stays.length + 1),
      );
      if (!stay) return stays;
      stays.push(stay);
    }
  }

  /** Returns the id that its events go by. Only hooks learn of the folder of one that is excluded. */
  save(stay: Stay & { agent: string; lastAt: string | null }, isExcluded: boolean): number {
    return Number(
      this.sql.value(
        `INSERT INTO files (path, agent, session, thread, folder, first_at, last_at, size, modified_at, checkpoint, skipped, torn)
         VALUES (@path, @agent, @session, '', @shown, @firstAt, @lastAt, 0, 0, json_object('folder', @folder), 0, 0)
         ON CONFLICT (path) DO UPDATE SET folder = coalesce(folder, @shown), first_at = coalesce(first_at, @firstAt),
           last_at = @lastAt, checkpoint = excluded.checkpoint
         RETURNING id`,
        { ...stay, path: PATH_START + stay.session, shown: isExcluded ? null : stay.folder },
      ),
    );
  }

  /** Gives each subagent to the stay in which it began. Returns the sessions that gained or lost one. */
  placeSubagents(session: string): string[] {
    return this.after(session).flatMap(({ session: stay, firstAt }, moves) => {
      const earlier = stayId(session, moves);
      const { changes } = this.sql.run(
        `UPDATE files SET session = ? WHERE session = ? AND thread != '' AND first_at >= ?`,
        stay,
        earlier,
        firstAt,
      );
      return changes > 0 ? [earlier, stay] : [];
    });
  }
}
