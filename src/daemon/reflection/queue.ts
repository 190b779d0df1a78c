/** The one way in which work reaches a model and its reply reaches the lessons, whoever answers. */

import type { Answered, ModelRequest, ModelTrial, RequestKind, Verdict } from '../../core/api/model.ts';
import { Problem } from '../../core/errors.ts';
import { hashOf } from '../../core/hash.ts';
import type { Action } from '../../core/journal.ts';
import { clip } from '../../core/text.ts';
import { DAY_MS } from '../../core/time.ts';
import type { ModelFailure } from '../../reflect/failure.ts';
import { outcomeInWords, type Ruling } from '../../reflect/ruling.ts';
import type { Ticket } from '../../store/requests.ts';
import { append } from '../learning/journal.ts';
import type { LearningEngine } from '../learning/learner.ts';
import { failJob } from '../learning/retry.ts';
import type { Runtime } from '../runtime.ts';
import { callModel } from './call.ts';
import { reflectionTasks } from './tasks.ts';
import type { Request, SendSettings } from './worker/requests.ts';

const ANSWER_WITHIN_MS = 7 * DAY_MS;

export type Taken = { kind: RequestKind; verdicts: Verdict[]; summary?: string } | { invalid: string };

export const sendSettingsOf = ({ settings, home }: Runtime): SendSettings => ({
  settings: settings(),
  userHome: home.user,
});

/** Ends a request's work, whoever else holds it. */
export function closeRequest({ store }: Runtime, ticket: Ticket): void {
  store.transaction(() => {
    store.requests.close(ticket);
    store.jobs.finish(ticket.work, ticket.subject);
  });
}

/** Each proposal is an entry of its own, so that each can be undone or forgotten alone. */
function actionsFor({ store }: Runtime, { finding, action }: Ruling): Action[] {
  const folder = store.sessions.folderOf(finding?.evidence.session ?? '') ?? '';
  return [finding ? { type: 'findings' as const, folder, findings: [finding] } : [], action ?? []].flat();
}

/** The fold has the last word: it gives a lesson its id, and knows what the user did to the same rule before. */
function asFolded({ store }: Runtime, { verdict, finding }: Ruling): Verdict {
  const lesson = finding && store.lessons.find(store.anchors.holderOf(finding.id) ?? 0);
  if (!lesson) return verdict;
  const { id, status, history } = lesson;
  if (verdict.outcome !== 'active' || status === 'active') return { ...verdict, lesson: id };
  const reason = history.findLast(({ op }) => op !== 'NOOP')?.reason ?? verdict.reason;
  return { ...verdict, lesson: id, reason, outcome: status === 'candidate' ? 'candidate' : 'dropped' };
}

/** Judges a reply and applies what stands. `findTicket` runs in the learner's turn, so no work is answered twice. */
export async function takeReply(engine: LearningEngine, findTicket: () => Ticket, reply: unknown): Promise<Taken> {
  const judged = await engine.learner.change(async () => {
    const ticket = findTicket();
    const outcome = await engine.tasks.run(reflectionTasks.rulings, { ...sendSettingsOf(engine), ticket, reply });
    if ('invalid' in outcome) return outcome;
    const actions = outcome.rulings.flatMap((ruling) => actionsFor(engine, ruling));
    // Together, so that a crash neither loses a reply nor has its work answered twice.
    engine.store.durably(() => {
      append(engine, actions);
      closeRequest(engine, ticket);
    });
    return outcome;
  });
  if ('invalid' in judged) return judged;
  const { kind, summary, rulings } = judged;
  return { kind, summary, verdicts: rulings.map((ruling) => asFolded(engine, ruling)) };
}

/** The same work has the same id, however often it is fetched. */
export async function handOut(
  runtime: Runtime,
  { project, kind, except, limit }: { project: string; kind?: RequestKind; except?: RequestKind; limit: number },
): Promise<{ requests: ModelRequest[]; total: number }> {
  const { store, tasks, now } = runtime;
  const waiting = (await tasks.run(reflectionTasks.owed, { ...sendSettingsOf(runtime), project }))
    .filter((owed) => (kind === undefined || owed.kind === kind) && owed.kind !== except)
    .flatMap(({ work, subjects }) => subjects.map((subject) => ({ work, subject })));
  store.requests.expire(now() - ANSWER_WITHIN_MS);

  const requests: ModelRequest[] = [];
  let total = waiting.length;
  for (const subject of waiting) {
    if (requests.length === limit) break;
    const request = await tasks.run(reflectionTasks.request, { ...sendSettingsOf(runtime), ...subject });
    if (!request?.prompt) {
      if (request) closeRequest(runtime, request.ticket);
      total -= 1;
      continue;
    }
    const { system, user, schema } = request.prompt;
    const id = `${request.kind}-${hashOf(JSON.stringify(request.ticket))}`;
    store.requests.issue(id, request.ticket, now());
    requests.push({ id, kind: request.kind, prompt: `${system}\n${user}`, schema });
  }
  return { requests, total };
}

export async function answerRequest(engine: LearningEngine, id: string, reply: unknown): Promise<Answered> {
  function findTicket(): Ticket {
    const ticket = engine.store.requests.find(id);
    if (ticket) return ticket;
    const message = `No request ${clip(id, 60)} waits: it was answered, or never handed out. Fetch the requests again.`;
    throw new Problem('request_not_found', message, 404);
  }
  const taken = await takeReply(engine, findTicket, reply);
  if ('invalid' in taken)
    throw new Problem(
      'invalid_reply',
      `The reply is off its schema, and the request still waits. ${taken.invalid}`,
      400,
    );
  const { kind, verdicts, summary = null } = taken;
  return { kind, summary: outcomeInWords(verdicts), verdicts, sessionSummary: summary };
}

// Puts requests to the model that the user turned on.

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
