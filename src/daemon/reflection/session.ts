import type { Trial, Verdict } from '../../core/api/model.ts';
import { Problem } from '../../core/errors.ts';
import type { Action } from '../../core/journal.ts';
import type { ModelFailure } from '../../reflect/failure.ts';
import type { Ruling } from '../../reflect/review/index.ts';
import type { Learner } from '../learning/learner.ts';
import { failJob } from '../learning/retry.ts';
import { record } from '../lessons/journal.ts';
import { excluderOf } from '../projects/exclusion.ts';
import type { Workshop } from '../workshop.ts';
import { callModel } from './call.ts';

export type Reflected = { cost: number } & ({ verdicts: Verdict[] } | { failure: ModelFailure });

/** Each proposal is an entry of its own, so that each can be undone or forgotten alone. */
function actionsFor({ finding, retraction }: Ruling, folder: string): Action[] {
  return [finding ? { type: 'findings' as const, folder, findings: [finding] } : [], retraction ?? []].flat();
}

/** By the settings as they are now: the projects follow a change to them only at the next scan. */
function isExcluded({ store, settings, home }: Workshop, id: string): boolean {
  const session = store.sessions.find(id);
  if (!session) return true;
  const folders = [session.folder, store.folders.project(session.project)?.path ?? []].flat();
  return folders.some(excluderOf({ patterns: settings().exclude, userHome: home.user }));
}

/** Has the model read what is new in a session. Undefined when there was nothing to send. */
export async function reflectOn(
  workshop: Workshop,
  learner: Learner,
  id: string,
  signal: AbortSignal,
): Promise<Reflected | undefined> {
  const { store, tasks } = workshop;
  const { request, through } = await tasks.run('digest', { id, since: store.reflections.throughOf(id) });
  if (isExcluded(workshop, id)) {
    store.jobs.finish('reflect', id);
    return undefined;
  }
  function finish(): void {
    store.reflections.markRead(id, through);
    store.jobs.finish('reflect', id);
  }
  if (!request) {
    store.transaction(finish);
    return undefined;
  }

  const asked = await callModel(workshop, id, request, signal);
  if ('failure' in asked) {
    if (asked.failure.kind !== 'stopped') failJob(workshop, store.reflections.jobFor(id), asked.failure.message);
    return asked;
  }
  return learner.change(async () => {
    const rulings = await tasks.run('rulings', { id, reply: asked.reply, shown: request.shown });
    const folder = store.sessions.folderOf(id) ?? '';
    // The journal comes first, so a crash in between costs another call and loses nothing.
    record(workshop, ...rulings.flatMap((ruling) => actionsFor(ruling, folder)));
    store.transaction(finish);
    return { cost: asked.cost, verdicts: rulings.map(({ verdict }) => verdict) };
  });
}

/** Reflects on a whole session, and stores nothing but what that cost. */
export async function tryOn(workshop: Workshop, id: string, signal: AbortSignal): Promise<Trial> {
  const { request } = await workshop.tasks.run('digest', { id, since: '' });
  if (!request || isExcluded(workshop, id))
    throw new Problem(
      'nothing_to_send',
      `Session ${id} is headless, excluded, or too old for its trace to have been kept.`,
      409,
    );
  const asked = await callModel(workshop, id, request, signal);
  if ('failure' in asked) throw new Problem('model_failed', asked.failure.message, 502);
  const rulings = await workshop.tasks.run('rulings', { id, reply: asked.reply, shown: request.shown });
  return {
    session: id,
    summary: asked.reply.session_summary,
    cost: asked.cost,
    verdicts: rulings.map(({ verdict }) => verdict),
  };
}
