import type { ModelBacklog, ModelReport, ModelStatus } from '../../core/api/model.ts';
import { sumOf } from '../../core/collections.ts';
import { EVERYWHERE } from '../../core/project.ts';
import { dayOf } from '../../core/text.ts';
import type { Unheard } from '../../core/unheard.ts';
import { costOf, knownPricesOf } from '../../reflect/budget.ts';
import { usageToHear } from '../../reflect/listen/batches.ts';
import { bytesOf } from '../../reflect/prompt.ts';
import type { Totals } from '../../store/messages.ts';
import { isoNow, type Runtime } from '../runtime.ts';
import { pausedUntil } from './call.ts';
import { sendSettingsOf } from './queue.ts';
import type { ReflectionEngine } from './reflector.ts';
import { reflectionTasks } from './tasks.ts';

const DAYS_SHOWN = 14;
const CALLS_SHOWN = 10;
const REQUESTS_SAMPLED = 20;

export function modelStatusOf(engine: ReflectionEngine): ModelStatus | null {
  const { store } = engine;
  const { enabled, name, dailyCap } = engine.settings().model;
  if (!enabled) return null;
  const [failed] = store.ledger.failuresInARow(1);
  return {
    enabled,
    name,
    spentToday: store.ledger.spentOn(dayOf(isoNow(engine))),
    dailyCap,
    capReached: engine.reflector.obstacle?.code === 'cap_reached',
    queued: store.jobs.count('reflect'),
    lastFailure: failed ? { at: failed.at, message: failed.failure ?? '' } : null,
  };
}

export function unheardOf({ settings }: Runtime, totals: Totals[]): Unheard {
  const { model } = settings();
  const prices = knownPricesOf(model);
  return {
    messages: sumOf(totals, ({ messages }) => messages),
    cost: prices ? costOf(usageToHear(totals), prices) : null,
    model: !model.enabled ? 'off' : model.automatic ? 'automatic' : 'manual',
  };
}

function whyWaiting({ store, reflector, servingSince, now }: ReflectionEngine): string | null {
  if (servingSince === undefined)
    return 'No daemon is running, so sessions are sent only by commands such as `saidonce extract-all`.';
  if (reflector.obstacle) return reflector.obstacle.message;
  const until = pausedUntil(store);
  if (until <= now()) return null;
  return `Calls are paused until ${new Date(until).toISOString().slice(11, 16)} UTC after a failure.`;
}

export function modelReportOf(engine: ReflectionEngine): ModelReport {
  const { ledger } = engine.store;
  const status = modelStatusOf(engine);
  return {
    status,
    settings: engine.settings().model,
    waiting: status && engine.store.jobs.isModelDue(Infinity) ? whyWaiting(engine) : null,
    days: ledger.days(DAYS_SHOWN),
    calls: ledger.latest(CALLS_SHOWN),
  };
}

/** The size of each work is estimated from a sample of its requests. */
export async function backlogOf(runtime: Runtime): Promise<ModelBacklog> {
  const { store, tasks } = runtime;
  const messages = sumOf(store.messages.unheardTotals(EVERYWHERE), (totals) => totals.messages);
  const backlog: ModelBacklog = { sessions: 0, messages, requests: 0, inputTokens: 0, sample: null };
  const owed = await tasks.run(reflectionTasks.owed, { ...sendSettingsOf(runtime), project: EVERYWHERE });
  for (const { work, subjects } of owed) {
    const stride = Math.ceil(subjects.length / REQUESTS_SAMPLED);
    const sampled = subjects.filter((_, index) => index % stride === 0);
    if (work === 'reflect') backlog.sessions = subjects.length;
    backlog.requests += subjects.length;
    for (const [index, subject] of sampled.entries()) {
      const { prompt, session = '' } =
        (await tasks.run(reflectionTasks.request, { ...sendSettingsOf(runtime), work, subject })) ?? {};
      if (!prompt) continue;
      backlog.inputTokens += Math.round((bytesOf(prompt) * subjects.length) / sampled.length / 4);
      // A digest shows the most of what leaves the machine.
      if (!backlog.sample || (work === 'reflect' && index === 0)) backlog.sample = { session, text: prompt.user };
    }
  }
  return backlog;
}
