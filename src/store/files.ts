import type { ReaderState } from '../agents/agent.ts';
import { Subject } from './sql.ts';
import { firstStayOf, IS_STAY } from './stays.ts';

/** How far a transcript has been read. */
export interface Checkpoint {
  offset: number;
  /** Line ends before the offset. */
  lines: number;
  /** A hash of the first bytes and of those before the offset, which tells an append from a rewrite. */
  seal: string;
  /** The offset is inside a line that was too long. */
  skipping: boolean;
  skipped: number;
  firstSkip?: string;
  /** The first time in the present stay. */
  firstAt?: string;
  /** How often the session has been moved to another folder. */
  moves?: number;
  /** Some of what lies before the offset was not stored, because its folder is excluded. */
  isWithheld?: true;
  reader: ReaderState;
  /** Of the reader that wrote it. */
  edition?: number;
  /** How far an earlier edition had read these same bytes. */
  rereadsTo?: number;
}

export interface FileStamp {
  size: number;
  modifiedAt: number;
}

export interface FileState extends FileStamp {
  path: string;
  agent: string;
  thread: string;
  /** Null while it is unknown or excluded. */
  folder: string | null;
  torn: boolean;
  checkpoint: Checkpoint;
}

export interface SessionFile {
  id: number;
  path: string;
  agent: string;
  thread: string;
  folder: string | null;
  firstAt: string | null;
  lastAt: string | null;
}

export interface SkippedLines {
  path: string;
  count: number;
  reason: string;
}

export class Files extends Subject {
  /** Of the files whose paths begin so. */
  stampsFrom(prefix: string): Map<string, FileStamp> {
    const rows = this.sql.rows<FileStamp & { path: string }>(
      `SELECT path, size, modified_at AS modifiedAt FROM files WHERE path > @prefix AND path < @prefix || char(1114111)`,
      { prefix },
    );
    return new Map(rows.map((row) => [row.path, row]));
  }

  checkpointOf(path: string): Checkpoint | undefined {
    return this.sql.documents<Checkpoint>(
      'SELECT checkpoint FROM files WHERE path = ? AND checkpoint IS NOT NULL',
      path,
    )[0];
  }

  /** When the file was changed and when its last record was dated, as of its last reading. */
  timesOf(path: string): { modifiedAt: number; lastAt: string } | undefined {
    return this.sql.row(
      'SELECT modified_at AS modifiedAt, last_at AS lastAt FROM files WHERE path = ? AND last_at IS NOT NULL',
      path,
    );
  }

  ofSession(session: string): SessionFile[] {
    return this.sql.rows(
      'SELECT id, path, agent, thread, folder, first_at AS firstAt, last_at AS lastAt FROM files WHERE session = ? ORDER BY thread, path',
      session,
    );
  }

  sessions(): string[] {
    return this.sql.column('SELECT DISTINCT session FROM files');
  }

  /** Returns the file's id. */
  save({ checkpoint, torn, ...file }: FileState): number {
    const { reader, firstAt = null, firstSkip = null, skipped } = checkpoint;
    return Number(
      this.sql.value(
        `INSERT INTO files (path, agent, session, thread, folder, first_at, last_at, size, modified_at, checkpoint, skipped, first_skip, torn)
         VALUES (@path, @agent, @session, @thread, @folder, @firstAt, @lastAt, @size, @modifiedAt, @checkpoint, @skipped, @firstSkip, @torn)
         ON CONFLICT (path) DO UPDATE SET
           session = iif(@session = '', session, @session), thread = iif(@thread = '', thread, @thread),
           folder = coalesce(folder, @folder),
           first_at = coalesce(first_at, @firstAt), last_at = coalesce(@lastAt, last_at), size = @size,
           modified_at = @modifiedAt, checkpoint = @checkpoint, skipped = @skipped, first_skip = @firstSkip, torn = @torn
         RETURNING id`,
        {
          ...file,
          session: reader.session,
          lastAt: reader.lastAt ?? null,
          checkpoint: JSON.stringify(checkpoint),
          firstAt,
          firstSkip,
          skipped,
          torn: Number(torn),
        },
      ),
    );
  }

  /** Keeps what was read of a file for its new path. */
  move(from: string, to: string): void {
    this.sql.run('UPDATE OR IGNORE files SET path = ? WHERE path = ?', to, from);
  }

  /** Has the session's files read again from the start. Returns their paths. */
  rewind(session: string): string[] {
    return this.sql.column(
      `UPDATE files SET checkpoint = NULL, size = -1 WHERE session IN (?, ?) AND NOT ${IS_STAY} RETURNING path`,
      session,
      firstStayOf(session),
    );
  }

  /** Has every file of an agent that was left unread, or read by another edition of the reader, looked at again. */
  reconsiderUnread(agent: string, edition: number): void {
    this.sql.run(
      `UPDATE files SET checkpoint = NULL, size = -1 WHERE agent = ? AND checkpoint ->> 'isWithheld'`,
      agent,
    );
    this.sql.run(
      `UPDATE files SET size = -1 WHERE agent = ? AND (checkpoint ->> 'offset' < size OR checkpoint ->> 'edition' IS NOT ?)`,
      agent,
      edition,
    );
  }

  /** An unfinished last line counts as skipped once its file has been still since `quietSince`. */
  skippedLines(quietSince: number): SkippedLines[] {
    return this.sql.rows(
      `SELECT path, skipped + (torn AND modified_at < @quietSince) AS count,
         coalesce(first_skip, 'the last line is cut short') AS reason
       FROM files WHERE (skipped > 0 OR torn) AND count > 0 ORDER BY path`,
      { quietSince },
    );
  }
}
