import type { Delivery } from '../core/delivery.ts';
import { inProject, Subject } from './sql.ts';

const DELIVERY = `json_object(
  'at', at, 'session', session, 'subagent', subagent, 'hook', hook, 'moment', moment,
  'fresh', json(iif(fresh, 'true', 'false')), 'callId', call_id,
  'lessons', json(lessons), 'remarks', json(remarks), 'tokens', tokens, 'milliseconds', milliseconds)`;

export class Deliveries extends Subject {
  add(delivery: Delivery): void {
    this.sql.run(
      `INSERT INTO deliveries (at, session, subagent, hook, moment, fresh, call_id, lessons, remarks, tokens, milliseconds)
       VALUES (@at, @session, @subagent, @hook, @moment, @fresh, @callId, @lessons, @remarks, @tokens, @milliseconds)`,
      {
        ...delivery,
        fresh: Number(delivery.fresh),
        lessons: JSON.stringify(delivery.lessons),
        remarks: JSON.stringify(delivery.remarks),
      },
    );
  }

  /** Oldest first, subagents' too. */
  toSession(session: string): Delivery[] {
    return this.sql.documents(`SELECT ${DELIVERY} FROM deliveries WHERE session = ? ORDER BY id`, session);
  }

  /** Oldest first. `EVERYWHERE` includes those to sessions that have not been read yet. */
  toProject(project: string): Delivery[] {
    return this.sql.documents(
      `SELECT ${DELIVERY} FROM deliveries
       WHERE @project = '*' OR session IN (SELECT id FROM sessions WHERE ${inProject('folder')}) ORDER BY id`,
      { project },
    );
  }

  /** A lesson's id for each time that its guard stopped a call. */
  stoppedBy(): number[] {
    return this.sql.column(`SELECT value FROM deliveries, json_each(lessons) WHERE moment = 'before-call'`);
  }

  /** When each lesson matched a prompt, oldest first. */
  promptMatches(since: string): { lesson: number; at: string }[] {
    return this.sql.rows(
      `SELECT value AS lesson, at FROM deliveries, json_each(lessons) WHERE moment = 'prompt' AND at >= ? ORDER BY at`,
      since,
    );
  }

  /**
   * The latest deliveries whose transcripts should hold a receipt, each with its first lesson. Only those count whose
   * transcript has been read well past them and is still whole. A guard's answer leaves no receipt.
   */
  owedReceipts(limit: number): { file: number; lesson: number }[] {
    return this.sql.rows(
      `SELECT files.id AS file, lessons ->> 0 AS lesson
       FROM deliveries CROSS JOIN files ON files.session = deliveries.session AND thread = ''
       WHERE subagent = '' AND moment != 'before-call' AND lessons != '[]'
         AND unixepoch(last_at, 'subsec') > unixepoch(at, 'subsec') + 1
         AND NOT EXISTS (SELECT 1 FROM events WHERE file = files.id AND form != 'whole')
       ORDER BY deliveries.id DESC LIMIT ?`,
      limit,
    );
  }
}
