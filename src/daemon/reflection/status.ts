import type { Backlog, ModelReport, ModelStatus } from '../../core/api/model.ts';
import { sumOf } from '../../core/collections.ts';
import { dayOf } from '../../core/text.ts';
import type { Store } from '../../store/store.ts';
import type { Engine } from '../engine.ts';
import { isoNow, type Workshop } from '../workshop.ts';

/** After one failure in a row, after two, and so on. The whole queue waits, so an outage costs few sessions a try. */
const PAUSE_MINUTES = [1, 4, 16, 60];
const DAYS_SHOWN = 14;
const CALLS_SHOWN = 10;
const SESSIONS_SAMPLED = 40;

/** Zero unless the latest call failed. */
export function pausedUntil({ ledger }: Store): number {
  const failures = ledger.failuresInARow(PAUSE_MINUTES.length);
  const pause = failures[0] ? Date.parse(failures[0].at) + (PAUSE_MINUTES[failures.length - 1] ?? 0) * 60_000 : 0;
  return Math.max(pause, ledger.heldUntil());
}

export function modelStatusOf(engine: Engine): ModelStatus | null {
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

function whyWaiting({ store, reflector, servingSince, now }: Engine): string | null {
  if (servingSince === undefined)
    return 'No daemon is running, so sessions are sent only by commands such as `saidonce extract-all`.';
  const until = pausedUntil(store);
  return (
    reflector.obstacle?.message ??
    (until > now()
      ? `Calls are paused until ${new Date(until).toISOString().slice(11, 16)} UTC after a failure.`
      : null)
  );
}

export function modelReportOf(engine: Engine): ModelReport {
  const { ledger } = engine.store;
  const status = modelStatusOf(engine);
  return {
    status,
    settings: engine.settings().model,
    waiting: status?.queued ? whyWaiting(engine) : null,
    days: ledger.days(DAYS_SHOWN),
    calls: ledger.latest(CALLS_SHOWN),
  };
}

export async function backlogOf({ store, tasks, settings }: Workshop): Promise<Backlog> {
  const sessions = await tasks.run('backlog', settings().model.minMessages);
  const stride = Math.ceil(sessions.length / SESSIONS_SAMPLED);
  const digests = [];
  for (const id of sessions.filter((_, index) => index % stride === 0))
    digests.push({ id, ...(await tasks.run('digest', { id, since: store.reflections.throughOf(id) })) });
  const meanBytes = sumOf(digests, ({ request }) => request?.bytes ?? 0) / (digests.length || 1);
  const [sample = null] = digests.flatMap(({ id, request }) =>
    request ? { session: id, text: request.prompt.user } : [],
  );
  return { sessions: sessions.length, inputTokens: Math.round((meanBytes * sessions.length) / 4), sample };
}
