import { groupBy, sumOf } from '../../core/collections.ts';
import type { Delivery } from '../../core/delivery.ts';
import type { Insights, Share } from '../../core/insights.ts';
import { compareText } from '../../core/text.ts';
import type { History, SummarisedSession } from './history.ts';

const MIN_SESSIONS = 5;
const MIN_TRIES = 10;
const MIN_HOOK_CALLS = 20;
const RECENT_HOOK_CALLS = 1000;
const WELL_USED = 3;
const HINT_AIM = 0.6;
const LESSON_AIM = 0.8;

function shareOf(count: number, total: number, needed: number): Share {
  return { count, total, needed, rate: total < needed ? null : count / total };
}

/** A session whose trace does not tell how it ended counts neither way. */
export function successOf(sessions: SummarisedSession[]): Share {
  const judged = sessions.filter(({ summary }) => summary.outcome !== 'unknown');
  return shareOf(judged.filter(({ summary }) => summary.outcome === 'success').length, judged.length, MIN_SESSIONS);
}

export function successByTaskType(sessions: SummarisedSession[]): Insights['byTaskType'] {
  return [...groupBy(sessions, ({ summary }) => summary.taskType)]
    .map(([taskType, group]) => ({ taskType, sessions: group.length, success: successOf(group) }))
    .sort((a, b) => Number(a.taskType === 'unknown') - Number(b.taskType === 'unknown') || b.sessions - a.sessions);
}

export function successBySubagent(sessions: SummarisedSession[]): Insights['bySubagent'] {
  const uses = sessions.flatMap((session) => session.summary.subagents.map((use) => ({ ...use, session })));
  return [...groupBy(uses, ({ type }) => type)]
    .map(([subagent, group]) => ({
      subagent,
      runs: sumOf(group, ({ runs }) => runs),
      failures: sumOf(group, ({ failures }) => failures),
      success: successOf(group.map(({ session }) => session)),
    }))
    .sort((a, b) => b.runs - a.runs || compareText(a.subagent, b.subagent));
}

/** The trace judges a hint, so one whose call is not in a transcript yet is not counted. */
export function hintRecoveryOf({ sessions, deliveries }: History): Insights['hintRecovery'] {
  const setbacks = new Map(sessions.map(({ id, summary }) => [id, new Map(Object.entries(summary.setbacks))]));
  const verdicts = new Map<string, boolean>();
  for (const { moment, session, callId, tokens } of deliveries) {
    if (moment !== 'after-call' || tokens === 0 || callId === null) continue;
    const recovered = setbacks.get(session)?.get(callId);
    if (recovered !== undefined) verdicts.set(callId, recovered);
  }
  return { ...shareOf(sumOf(verdicts.values(), Number), verdicts.size, MIN_TRIES), aim: HINT_AIM };
}

/**
 * A use counts only in a session that was told the lesson: what held untold owes nothing to it. Retired lessons count
 * too, because leaving out those that failed would flatter the figure.
 */
export function lessonSuccessOf({ lessons, bySession, deliveries }: History): Insights['lessonSuccess'] {
  const deliveriesTo = groupBy(deliveries, ({ session }) => session);
  const used = lessons
    .map(({ id, aliases }) => {
      const tells = ({ lessons: told }: Delivery): boolean =>
        told.some((each) => each === id || aliases.includes(each));
      return Object.entries(bySession.get(id)?.held ?? {}).flatMap(([session, held]) =>
        deliveriesTo.get(session)?.some(tells) ? held : [],
      );
    })
    .filter((uses) => uses.length > WELL_USED);
  const uses = used.flat();
  return { ...shareOf(sumOf(uses, Number), uses.length, MIN_TRIES), aim: LESSON_AIM, lessons: used.length };
}

export function hookLatencyOf({ deliveries }: History): Insights['hookLatency'] {
  return [...groupBy(deliveries, ({ hook }) => hook)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([hook, calls]) => {
      const times = calls.slice(-RECENT_HOOK_CALLS).map(({ milliseconds }) => milliseconds);
      times.sort((a, b) => a - b);
      const percentile = (share: number): number | null =>
        times.length < MIN_HOOK_CALLS ? null : (times[Math.ceil(times.length * share) - 1] ?? null);
      return { hook, calls: times.length, median: percentile(0.5), p95: percentile(0.95) };
    });
}
