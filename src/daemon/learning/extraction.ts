import { batchesOf } from '../../core/collections.ts';
import type { Scope } from '../../core/lesson.ts';
import type { Job } from '../../store/jobs.ts';
import type { Store } from '../../store/store.ts';
import type { Runtime } from '../runtime.ts';
import { inLanes } from '../tasks/turns.ts';
import { foldsOfFolder, noteSession, type SessionChange, UNHURRIED_MS } from './changes.ts';
import { reopen } from './ingest.ts';
import { failJob } from './retry.ts';
import { learningTasks } from './tasks.ts';
import type { Extraction, ExtractOutcome } from './worker/extract.ts';

const BATCH_SESSIONS = 8;
/** The longer a session, the more it costs to start again, and the longer a pause that the worker waits out for it. */
const PATIENCE_MS_PER_STEP = 50;

/** Stores what was derived from one session. */
export function saveExtraction(store: Store, extraction: Extraction): SessionChange {
  const { record, receipt, findings, trials, messages, unsaid, terms } = extraction;
  const before = store.sessions.placeOf(record.id);
  const number = store.sessions.save(record, receipt);
  const changedTrials = store.sessions.saveTrials(number, trials.json, trials.isAll);
  if (messages !== undefined) store.messages.save(record.id, messages);
  store.scores.drop(record.id);
  store.search.indexSession(number, terms);
  const losesRules = store.messages.unsay(unsaid);
  function save(scope: Scope): boolean {
    const body = findings[scope];
    return body !== undefined && store.sessions.saveFindings(record.id, scope, body);
  }
  return { before, findings: { project: save('project'), global: save('global') }, trials: changedTrials, losesRules };
}

function keep(runtime: Runtime, extraction: Extraction): void {
  const { store, projects } = runtime;
  const { folders, jobs } = store;
  const { record, kinship } = extraction;
  if (!folders.find(record.folder)) projects.notice(record.folder);
  noteSession(runtime, record, saveExtraction(store, extraction));

  const news = [
    ...kinship.marks.map((mark) => folders.mark(record.folder, mark)),
    ...kinship.pairs.map(([folder, other]) => folders.addKinship(folder, other)),
  ];
  if (news.includes(true)) jobs.add('regroup', '');
  // A session that goes on is indexed now and then, or as soon as someone searches.
  const isComplete = store.lifetimes.isComplete(record.id);
  jobs.add('index', record.id, isComplete ? 0 : runtime.now() + UNHURRIED_MS);
  jobs.finish('extract', record.id);
  runtime.tasks.stayFor?.(record.id, isComplete ? 0 : extraction.heldSteps * PATIENCE_MS_PER_STEP);
}

/** For a daemon that starts: has the sessions that go on read and scored now, and not when their next line is waited for. */
export function readyOpenSessions({ store }: Runtime): void {
  for (const subject of store.lifetimes.open().filter((session) => store.sessions.receiptOf(session))) {
    store.jobs.add('extract', subject);
    for (const fold of foldsOfFolder(store, store.sessions.folderOf(subject) ?? ''))
      store.changes.add(fold, { type: 'progress', subject });
  }
}

/** Stores a batch's outcomes. Returns the paths of transcripts to read again. */
function keepAll(runtime: Runtime, jobs: Job[], outcomes: ExtractOutcome[], current: ReadonlySet<string>): string[] {
  return outcomes.flatMap((outcome, index) => {
    if ('error' in outcome) {
      failJob(runtime, jobs[index] as Job, outcome.error);
      return [];
    }
    keep(runtime, outcome.extraction);
    // Which session a shared record counts for may have changed.
    const stale = outcome.extraction.relatives.filter((id) => !current.has(id));
    for (const relative of stale) runtime.store.jobs.add('extract', relative);
    return stale.flatMap((relative) => reopen(runtime, relative));
  });
}

/**
 * Runs the detectors on the sessions of these jobs. Returns the paths of transcripts to read again.
 * `current` gains them: it holds the sessions whose extraction sees all that was stored before this call.
 */
export async function extractAll(runtime: Runtime, jobs: Job[], current: Set<string>): Promise<string[]> {
  const { store, tasks } = runtime;
  const reopened: string[] = [];
  for (const job of jobs) {
    store.jobs.begin(job);
    current.add(job.subject);
  }
  await inLanes(tasks.lanes, batchesOf(jobs, BATCH_SESSIONS), async (batch) => {
    const outcomes = await tasks.run(learningTasks.extract, {
      sessions: batch.map(({ subject }) => subject),
      settings: runtime.settings(),
    });
    reopened.push(...store.transaction(() => keepAll(runtime, batch, outcomes, current)));
  });
  return reopened;
}
