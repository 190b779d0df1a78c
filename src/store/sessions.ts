import type { AgentName } from '../core/agents.ts';
import type { Finding, Trial } from '../core/finding.ts';
import type { Scope } from '../core/lesson.ts';
import { EVERYWHERE } from '../core/project.ts';
import type { SessionSummary } from '../core/summary.ts';
import { END_OF_TIME } from '../core/time.ts';
import type { PastSession } from '../memory/draft.ts';
import { inProject, Subject } from './sql.ts';

export interface SessionCounts {
  /** One when it has a transcript of its own: not a later stay, nor when only a subagent's was found. */
  files: number;
  userMessages: number;
  toolCalls: number;
}

export interface SessionRecord extends Omit<PastSession, 'agent'>, SessionCounts {
  folder: string;
  summary: SessionSummary;
}

/** What gives a session its place among the others of a fold. */
export type SessionPlace = Pick<SessionRecord, 'folder' | 'startedAt' | 'headless'>;

export interface StoredSession extends SessionRecord, PastSession {
  project: string;
  complete: boolean;
}

type SessionRow = Omit<StoredSession, 'headless' | 'complete' | 'summary'> & {
  headless: number;
  complete: number;
  summary: string;
};

const AGENT = '(SELECT agent FROM files WHERE files.session = sessions.id) AS agent';

const SELECT_SESSION = `
  SELECT id, ${AGENT}, folder, project, headless, started_at AS startedAt, sessions.ended_at AS endedAt, files,
    user_messages AS userMessages, tool_calls AS toolCalls, summary, completed_at IS NOT NULL AS complete
  FROM sessions JOIN folders ON path = folder AND project IS NOT NULL LEFT JOIN lifetimes ON session = id`;

function toSession(row: SessionRow): StoredSession {
  return { ...row, headless: row.headless === 1, complete: row.complete === 1, summary: JSON.parse(row.summary) };
}

/** What extraction derives from each session's trace. `project` is a project's id, or `EVERYWHERE`. */
export class Sessions extends Subject {
  /** Returns the session's number, which its trials and search terms go by. */
  save(session: SessionRecord, receipt: string | null): number {
    return Number(
      this.sql.value(
        `INSERT INTO sessions (id, folder, headless, started_at, ended_at, files, user_messages, tool_calls, summary, receipt)
         VALUES (@id, @folder, @headless, @startedAt, @endedAt, @files, @userMessages, @toolCalls, @summary, @receipt)
         ON CONFLICT (id) DO UPDATE SET folder = @folder, headless = @headless, started_at = @startedAt, ended_at = @endedAt,
           files = @files, user_messages = @userMessages, tool_calls = @toolCalls, summary = @summary, receipt = @receipt
         RETURNING number`,
        { ...session, receipt, headless: Number(session.headless), summary: JSON.stringify(session.summary) },
      ),
    );
  }

  /** Takes the findings as a JSON array. True when they differ from those stored. */
  saveFindings(session: string, scope: Scope, body: string): boolean {
    const { changes } =
      body === '[]'
        ? this.sql.run('DELETE FROM findings WHERE scope = ? AND session = ?', scope, session)
        : this.sql.run(
            `INSERT INTO findings (scope, session, body) VALUES (?, ?, ?)
             ON CONFLICT DO UPDATE SET body = excluded.body WHERE body != excluded.body`,
            scope,
            session,
            body,
          );
    return changes > 0;
  }

  /**
   * Takes trials as a JSON object, in which null drops one. With `isAll`, those that it lacks are dropped too.
   * Returns the signatures of those that are new, changed or gone.
   */
  saveTrials(number: number, trials: string, isAll: boolean): string[] {
    const unwanted = isAll
      ? 'NOT IN (SELECT key FROM json_each(?))'
      : `IN (SELECT key FROM json_each(?) WHERE type = 'null')`;
    const gone = this.sql.column<string>(
      `DELETE FROM trials WHERE session = ? AND signature ${unwanted} RETURNING signature`,
      number,
      trials,
    );
    const changed = this.sql.column<string>(
      `INSERT INTO trials SELECT ?, key, value ->> 'worked', value ->> 'at' FROM json_each(?) WHERE type != 'null'
       ON CONFLICT DO UPDATE SET worked = excluded.worked, at = excluded.at WHERE (worked, at) != (excluded.worked, excluded.at)
       RETURNING signature`,
      number,
      trials,
    );
    return [...gone, ...changed];
  }

  /** Undefined until it holds something of its own. */
  placeOf(id: string): SessionPlace | undefined {
    const row = this.sql.row<Omit<SessionPlace, 'headless'> & { headless: number }>(
      `SELECT folder, started_at AS startedAt, headless FROM sessions WHERE id = ? AND started_at != ''`,
      id,
    );
    return row && { ...row, headless: row.headless === 1 };
  }

  /** That of the extraction which was stored last. */
  receiptOf(id: string): string | null | undefined {
    return this.sql.value('SELECT receipt FROM sessions WHERE id = ?', id);
  }

  find(id: string): StoredSession | undefined {
    return this.sql.rows<SessionRow>(`${SELECT_SESSION} WHERE id = ?`, id).map(toSession)[0];
  }

  folderOf(id: string): string | undefined {
    return this.sql.value('SELECT folder FROM sessions WHERE id = ?', id);
  }

  idsStartingWith(prefix: string): string[] {
    return this.sql.column(`SELECT id FROM sessions WHERE id >= @prefix AND id < @prefix || char(1114111) LIMIT 10`, {
      prefix,
    });
  }

  idsIn(folder: string): string[] {
    return this.sql.column('SELECT id FROM sessions WHERE folder = ?', folder);
  }

  /** Latest first, without those that hold nothing of their own. `span` keeps to those that went on during it. */
  latest(project: string, limit = -1, offset = 0, span: { since?: string; until?: string } = {}): StoredSession[] {
    return this.sql
      .rows<SessionRow>(
        `${SELECT_SESSION} WHERE number IN (
           SELECT number FROM sessions WHERE ${inProject('folder')} AND started_at != ''
             AND (@since IS NULL OR unixepoch(ended_at, 'subsec') >= unixepoch(@since, 'subsec'))
             AND (@until IS NULL OR unixepoch(started_at, 'subsec') <= unixepoch(@until, 'subsec'))
           ORDER BY ended_at DESC, id LIMIT @limit OFFSET @offset
         ) ORDER BY sessions.ended_at DESC, id`,
        { project, limit, offset, since: span.since ?? null, until: span.until ?? null },
      )
      .map(toSession);
  }

  /** The latest sessions that a person drove and that are complete. Each is loaded only when it is asked for. */
  *finished(project: string, limit: number, except = ''): Iterable<StoredSession> {
    const ids = this.sql.column<string>(
      `SELECT found.id FROM folders own, sessions found
       WHERE own.project = @project AND found.number IN (
         SELECT number FROM sessions WHERE folder = own.path AND NOT headless AND id != @except
           AND id NOT IN (SELECT session FROM lifetimes WHERE completed_at IS NULL)
         ORDER BY ended_at DESC LIMIT @limit
       )
       ORDER BY found.ended_at DESC, found.id LIMIT @limit`,
      { project, limit, except },
    );
    for (const id of ids) {
      const session = this.find(id);
      if (session) yield session;
    }
  }

  /** Oldest first, as the fold needs them, without those that were over before `since`. */
  past(project: string, since = ''): (PastSession & { project: string })[] {
    // One document is read several times faster than thousands of rows.
    return this.sql
      .documents<(PastSession & { project: string })[]>(
        `SELECT json_group_array(json_object('id', id, 'agent', agent, 'project', project, 'startedAt', started_at,
           'endedAt', ended_at, 'headless', json(iif(headless, 'true', 'false'))) ORDER BY started_at, id)
         FROM (
           SELECT id, ${AGENT}, project, headless, started_at, ended_at FROM sessions JOIN folders ON path = folder
           WHERE ${inProject('folder')} AND started_at != '' AND ended_at >= @since
         )`,
        { project, since },
      )
      .flat();
  }

  /** When the first of some sessions began. If none has, the end of time. */
  firstStartOf(ids: (string | null)[]): string {
    const query = `SELECT min(started_at) FROM sessions WHERE id IN (SELECT value FROM json_each(?)) AND started_at != ''`;
    return this.sql.value<string | null>(query, JSON.stringify(ids)) ?? END_OF_TIME;
  }

  /** The ids of the sessions that have findings of a scope. */
  withFindings(project: string, scope: Scope): string[] {
    return this.sql.column(
      `SELECT id FROM sessions CROSS JOIN findings ON scope = @scope AND session = id WHERE ${inProject('folder')}`,
      { project, scope },
    );
  }

  findings(project: string, scope: Scope): Finding[] {
    return this.sql
      .documents<Finding[]>(
        `SELECT body FROM sessions CROSS JOIN findings ON scope = @scope AND session = id WHERE ${inProject('folder')}`,
        { project, scope },
      )
      .flat();
  }

  /** Of one scope, or of both. */
  findingsOf(session: string, scope?: Scope): Finding[] {
    const scopes = [scope ?? 'project', scope ?? 'global'];
    return this.sql
      .documents<Finding[]>('SELECT body FROM findings WHERE scope IN (?, ?) AND session = ?', ...scopes, session)
      .flat();
  }

  /** Those of a session's trials. */
  signaturesOf(id: string): string[] {
    return this.sql.column('SELECT signature FROM sessions JOIN trials ON session = number WHERE id = ?', id);
  }

  /** Every time that a session tried one of these things. */
  trialsOf(project: string, signatures: string[]): Trial[] {
    return this.sql
      .documents<Trial[]>(
        `SELECT json_group_array(json_object('signature', signature, 'session', sessions.id, 'worked', json(iif(worked, 'true', 'false')), 'at', at))
         FROM json_each(@signatures) CROSS JOIN trials ON signature = value CROSS JOIN sessions ON number = session
         WHERE ${inProject('folder')}`,
        { project, signatures: JSON.stringify(signatures) },
      )
      .flat();
  }

  agentOf(id: string): AgentName | undefined {
    return this.sql.value('SELECT agent FROM files WHERE session = ? LIMIT 1', id);
  }

  /** As `counts` counts sessions, across all projects. */
  countsByAgent(): Map<AgentName, number> {
    const rows = this.sql.rows<{ agent: AgentName; count: number }>(
      `SELECT ${AGENT}, total(files) AS count FROM sessions WHERE ${inProject('folder')} GROUP BY 1`,
      { project: EVERYWHERE },
    );
    return new Map(rows.map(({ agent, count }) => [agent, count]));
  }

  counts(project: string): SessionCounts {
    const counts = this.sql.row<SessionCounts>(
      `SELECT total(files) AS files, total(user_messages) AS userMessages, total(tool_calls) AS toolCalls
       FROM sessions WHERE ${inProject('folder')}`,
      { project },
    );
    return counts ?? { files: 0, userMessages: 0, toolCalls: 0 };
  }
}
