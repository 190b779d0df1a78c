import { AGENTS } from '../../agents/index.ts';
import { EVERYWHERE } from '../../core/project.ts';
import { BUILD } from '../../home/package.ts';
import { isoNow, type Runtime } from '../runtime.ts';
import { inTurns } from '../tasks/turns.ts';
import { reopen } from './ingest.ts';
import { retentionOf, sparedSince } from './retention.ts';
import { learningTasks } from './tasks.ts';

/** Has everything derived made again from the truth. */
export function deriveAgain({ store }: Runtime): void {
  for (const session of store.files.sessions()) if (session) store.jobs.add('extract', session);
  store.jobs.add('regroup', '');
  for (const { id } of store.folders.projects()) store.jobs.add('fold', id);
  store.jobs.add('fold', EVERYWHERE);
}

/** Keeps the lessons as they stand. Until the new version is noted nothing is derived, so a crash only repeats this. */
async function keepLegacies(runtime: Runtime): Promise<void> {
  const { store, tasks } = runtime;
  if (store.anchors.lastId() === 0) return;
  await inTurns(store, await tasks.run(learningTasks.legaciesToKeep, { at: isoNow(runtime) }), (row) =>
    store.legacies.save(row),
  );
}

export const isUpgraded = ({ store }: Runtime): boolean => store.meta.get('version') !== BUILD;

/** The number of jobs that an upgrade began with, until they are done. */
const UPGRADE_JOBS = 'upgradeJobs';

/** One that has failed is reported as such, and holds up nothing. */
const jobsLeft = ({ store }: Runtime): number => store.jobs.countUntried('extract') + store.jobs.countUntried('fold');

/** The share of an upgrade that is done, or undefined when none is owed. */
export function upgradeProgress(runtime: Runtime): number | undefined {
  if (isUpgraded(runtime)) return runtime.store.meta.get('version') === undefined ? undefined : 0;
  const jobs = runtime.store.meta.get(UPGRADE_JOBS);
  return jobs === undefined ? undefined : Math.max(0, 1 - jobsLeft(runtime) / Number(jobs));
}

export function endUpgradeIfDone(runtime: Runtime): void {
  if (upgradeProgress(runtime) === 1) runtime.store.meta.remove(UPGRADE_JOBS);
}

/** Notices a new version, whose detectors may read differently the old history, or settings that lessons or passages follow from. */
export async function renewIfOutdated(runtime: Runtime): Promise<void> {
  const { store } = runtime;
  const { agentNotes, exclude, rulesPerSession, fadeAfterSessions, halfLifeDays, evidenceToJudge } = runtime.settings();
  const followed = [agentNotes, exclude, rulesPerSession, fadeAfterSessions, halfLifeDays, evidenceToJudge];
  const premises = JSON.stringify([...followed, retentionOf(runtime)]);
  const isNewVersion = isUpgraded(runtime);
  if (!isNewVersion && store.meta.get('premises') === premises) return;

  if (isNewVersion) await keepLegacies(runtime);
  store.transaction(() => {
    if (isNewVersion) for (const session of store.files.sessions()) reopen(runtime, session);
    for (const session of store.archives.withoutPassages(sparedSince(runtime))) reopen(runtime, session);
    for (const { name, transcripts } of AGENTS) store.files.reconsiderUnread(name, transcripts.edition);
    deriveAgain(runtime);
    if (upgradeProgress(runtime) !== undefined) store.meta.set(UPGRADE_JOBS, String(jobsLeft(runtime)));
    store.meta.set('version', BUILD);
    store.meta.set('premises', premises);
  });
}
