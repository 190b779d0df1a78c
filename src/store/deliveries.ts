import type { Delivery } from '../core/delivery.ts';
import { inProject, type Sql } from './sql.ts';

const DELIVERY = `json_object(
  'at', at, 'session', session, 'agent', agent, 'hook', hook, 'fresh', json(iif(fresh, 'true', 'false')), 'callId', call_id,
  'lessons', json(lessons), 'remarks', json(remarks), 'tokens', tokens, 'milliseconds', milliseconds)`;

export class Deliveries {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  add(delivery: Delivery): void {
    this.#sql.run(
      `INSERT INTO deliveries (at, session, agent, hook, fresh, call_id, lessons, remarks, tokens, milliseconds)
       VALUES (@at, @session, @agent, @hook, @fresh, @callId, @lessons, @remarks, @tokens, @milliseconds)`,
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
    return this.#sql.documents(`SELECT ${DELIVERY} FROM deliveries WHERE session = ? ORDER BY id`, session);
  }

  /** Oldest first. `EVERYWHERE` includes those to sessions that have not been read yet. */
  toProject(project: string): Delivery[] {
    return this.#sql.documents(
      `SELECT ${DELIVERY} FROM deliveries
       WHERE @project = '*' OR session IN (SELECT id FROM sessions WHERE ${inProject('folder')}) ORDER BY id`,
      { project },
    );
  }

  /** A lesson's id for each time that its guard stopped a call. */
  stoppedBy(): number[] {
    return this.#sql.column(`SELECT value FROM deliveries, json_each(lessons) WHERE hook = 'PreToolUse'`);
  }

  /** When each lesson matched a prompt, oldest first. */
  promptMatches(): { lesson: number; at: string }[] {
    return this.#sql.rows(
      `SELECT value AS lesson, at FROM deliveries, json_each(lessons) WHERE hook = 'UserPromptSubmit' ORDER BY at`,
    );
  }
}
