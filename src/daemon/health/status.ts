import type { Checkup, DaemonStatus } from '../../core/api/daemon.ts';
import { sumOf } from '../../core/collections.ts';
import { Status } from '../../core/lesson.ts';
import { EVERYWHERE } from '../../core/project.ts';
import { VERSION } from '../../home/package.ts';
import { experienceOf } from '../../memory/experience.ts';
import { markSuspect } from '../../store/damage.ts';
import { recoveryNotice } from '../../store/recovery.ts';
import type { Engine } from '../engine.ts';
import { retentionOf } from '../learning/retention.ts';
import { surveyAll } from '../learning/scan.ts';
import { modelStatusOf, unheardOf } from '../reflection/status.ts';
import { quietSince } from '../runtime.ts';
import { sourcesOf } from '../sources.ts';
import { agentStatusOf, profileFaults } from './agents.ts';
import { healthTasks } from './tasks.ts';

const MAX_LISTED = 10;
/** Longer than the wait for the rescan that finds what the watcher missed. */
const OVERDUE_MS = 3 * 60_000;

export function statusOf(engine: Engine): DaemonStatus {
  const { store, home, servingSince } = engine;
  const { files: sessions, userMessages, toolCalls } = store.sessions.counts(EVERYWHERE);
  const skipped = store.files.skippedLines(quietSince(engine));
  const counts = store.lessons.counts();
  const withStatus = (status: Status): number => sumOf(counts, (row) => (row.status === status ? row.count : 0));
  const failedJobs = store.jobs
    .failed()
    .map(({ type, subject, error, attempts }) => ({ type, subject, attempts, error: error ?? '' }));

  return {
    version: VERSION,
    daemon: servingSince === undefined ? null : { pid: process.pid, since: new Date(servingSince).toISOString() },
    home: home.folder,
    transcripts: home.projects,
    agents: agentStatusOf(engine),
    lastReadAt: store.meta.get('lastReadAt') ?? null,
    projects: store.folders.listed().length,
    sessions,
    liveSessions: store.lifetimes.openCount(),
    userMessages,
    toolCalls,
    skippedLines: sumOf(skipped, ({ count }) => count),
    skipped: skipped.slice(0, MAX_LISTED),
    lessons: Object.fromEntries(Status.options.map((status) => [status, withStatus(status)])) as Record<Status, number>,
    experience: experienceOf(counts),
    model: modelStatusOf(engine),
    unheard: unheardOf(engine, store.messages.unheardTotals(EVERYWHERE)),
    history: retentionOf(engine),
    failedJobs: failedJobs.length,
    jobFailures: failedJobs.slice(0, MAX_LISTED),
    faults: [recoveryNotice(store) ?? [], profileFaults(engine), engine.faults.all().map(({ message }) => message)]
      .flat()
      .slice(0, MAX_LISTED),
  };
}

export async function checkupOf(engine: Engine): Promise<Checkup> {
  const { home, tasks, now } = engine;
  const { changed } = await surveyAll(engine, sourcesOf(engine));
  const unread = changed.filter(({ modifiedAt }) => modifiedAt < now() - OVERDUE_MS).length;
  const found = await tasks.run(healthTasks.checkup, home.database);
  if (!found.isSound) markSuspect(home.database);
  return { unread, ...found };
}
