import type { LedgerDay, ModelCall } from '../core/api/model.ts';
import { Subject } from './sql.ts';

const SELECT_CALL = `
  SELECT at, session, model, cost, input_tokens AS inputTokens, output_tokens AS outputTokens, outcome, failure
  FROM model_calls`;
const SPENT_ON_DAY = `SELECT total(cost) FROM model_calls WHERE at >= @day AND at < @day || 'U'`;

export type Settlement = Pick<ModelCall, 'cost' | 'inputTokens' | 'outputTokens' | 'outcome' | 'failure'>;

/** What was spent on models. It holds no text of a session or a reply. */
export class Ledger extends Subject {
  /** Books a call at the most that it can cost, unless that would take its day past the cap. Returns its id. */
  reserve(call: Pick<ModelCall, 'at' | 'session' | 'model' | 'cost'>, cap: number): number | undefined {
    return this.sql.value(
      `INSERT INTO model_calls (at, session, model, cost) SELECT @at, @session, @model, @cost
       WHERE (${SPENT_ON_DAY}) + @cost <= @cap RETURNING id`,
      { ...call, cap, day: call.at.slice(0, 10) },
    );
  }

  settle(id: number, settlement: Settlement): void {
    this.sql.run(
      `UPDATE model_calls SET cost = @cost, input_tokens = @inputTokens, output_tokens = @outputTokens,
         outcome = @outcome, failure = @failure WHERE id = @id`,
      { ...settlement, id },
    );
  }

  spentOn(day: string): number {
    return this.sql.value(SPENT_ON_DAY, { day }) ?? 0;
  }

  latest(limit: number): ModelCall[] {
    return this.sql.rows(`${SELECT_CALL} ORDER BY id DESC LIMIT ?`, limit);
  }

  /** The calls that failed since one last worked, and since the model was turned on. The latest first. */
  failuresInARow(limit: number): ModelCall[] {
    const ended = this.sql.rows<ModelCall>(
      `${SELECT_CALL} WHERE outcome NOT IN ('unsettled', 'stopped')
         AND id > coalesce((SELECT CAST(value AS INTEGER) FROM meta WHERE name = 'lastForgivenCall'), 0)
       ORDER BY id DESC LIMIT ?`,
      limit,
    );
    const worked = ended.findIndex(({ failure }) => failure === null);
    return worked < 0 ? ended : ended.slice(0, worked);
  }

  /** The time before which the server asked for no further call, or zero. */
  heldUntil(): number {
    return Number(this.sql.value(`SELECT value FROM meta WHERE name = 'callsHeldUntil'`) ?? 0);
  }

  holdUntil(time: number): void {
    this.sql.run(`REPLACE INTO meta (name, value) VALUES ('callsHeldUntil', ?)`, String(time));
  }

  forgiveFailures(): void {
    this.holdUntil(0);
    this.sql.run(`REPLACE INTO meta (name, value) SELECT 'lastForgivenCall', coalesce(max(id), 0) FROM model_calls`);
  }

  days(limit: number): LedgerDay[] {
    return this.sql.rows(
      `SELECT substr(at, 1, 10) AS day, count(*) AS calls, total(input_tokens) AS inputTokens,
         total(output_tokens) AS outputTokens, total(cost) AS cost
       FROM model_calls GROUP BY day ORDER BY day DESC LIMIT ?`,
      limit,
    );
  }
}
