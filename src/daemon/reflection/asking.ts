/** Puts requests to the model that the user turned on. */

import type { ModelTrial, Verdict } from '../../core/api/model.ts';
import { Problem } from '../../core/errors.ts';
import type { ModelFailure } from '../../reflect/failure.ts';
import type { LearningEngine } from '../learning/learner.ts';
import { failJob } from '../learning/retry.ts';
import type { Runtime } from '../runtime.ts';
import { callModel } from './call.ts';
import { closeRequest, sendSettingsOf, takeReply } from './queue.ts';
import { reflectionTasks } from './tasks.ts';
import type { Request } from './worker/requests.ts';

export type CallOutcome = { request: Request; cost: number } & ({ verdicts: Verdict[] } | { failure: ModelFailure });

/** Undefined when there was nothing to send. */
export async function sendRequest(
  engine: LearningEngine,
  request: Request,
  signal: AbortSignal,
): Promise<CallOutcome | undefined> {
  const { ticket, prompt, session } = request;
  if (!prompt) {
    closeRequest(engine, ticket);
    return undefined;
  }
  const asked = await callModel(engine, { session, prompt, signal }, async (reply) => {
    const taken = await takeReply(engine, () => ticket, reply);
    return 'invalid' in taken ? undefined : taken.verdicts;
  });
  const { cost } = asked;
  if ('used' in asked) return { request, cost, verdicts: asked.used };
  if (asked.failure.kind !== 'stopped')
    failJob(engine, engine.store.jobs.ensure(ticket.work, ticket.subject), asked.failure.message);
  return { request, cost, failure: asked.failure };
}

/** Asks all that would be asked of a whole session, and stores nothing but what that cost. */
export async function tryOn(runtime: Runtime, session: string, signal: AbortSignal): Promise<ModelTrial> {
  const { tasks } = runtime;
  const requests = await tasks.run(reflectionTasks.sessionRequests, {
    ...sendSettingsOf(runtime),
    session,
    anew: true,
  });
  if (!requests.some(({ prompt }) => prompt))
    throw new Problem(
      'nothing_to_send',
      `Session ${session} is headless, excluded, or too old for its trace to have been kept.`,
      409,
    );
  const trial: ModelTrial = { session, summary: '', cost: 0, verdicts: [] };
  for (const { ticket, prompt } of requests) {
    if (!prompt) continue;
    const asked = await callModel(runtime, { session, prompt, signal }, async (reply) => {
      const judged = await tasks.run(reflectionTasks.rulings, { ...sendSettingsOf(runtime), ticket, reply });
      return 'invalid' in judged ? undefined : judged;
    });
    if ('failure' in asked) throw new Problem('model_failed', asked.failure.message, 502);
    trial.summary = asked.used.summary ?? trial.summary;
    trial.cost += asked.cost;
    trial.verdicts.push(...asked.used.rulings.map(({ verdict }) => verdict));
  }
  return trial;
}
