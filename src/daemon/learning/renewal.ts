import { EVERYWHERE } from '../../core/project.ts';
import { VERSION } from '../../home/package.ts';
import type { Workshop } from '../workshop.ts';
import { reopen } from './ingest.ts';

/** Has everything derived made again from the truth. */
export function deriveAgain({ store }: Workshop): void {
  for (const session of store.files.sessions()) if (session) store.jobs.add('extract', session);
  store.jobs.add('regroup', '');
  for (const { id } of store.folders.projects()) store.jobs.add('fold', id);
  store.jobs.add('fold', EVERYWHERE);
}

/** Notices a new version, whose detectors may find more in old history, or settings that lessons follow from. */
export function renewIfOutdated(workshop: Workshop): void {
  const { store } = workshop;
  const { agentNotes, exclude, rulesPerSession, fadeAfterSessions, halfLifeDays, evidenceToJudge } =
    workshop.settings();
  const premises = JSON.stringify([
    agentNotes,
    exclude,
    rulesPerSession,
    fadeAfterSessions,
    halfLifeDays,
    evidenceToJudge,
  ]);
  const isNewVersion = store.meta.get('version') !== VERSION;
  if (!isNewVersion && store.meta.get('premises') === premises) return;

  store.transaction(() => {
    if (isNewVersion) for (const session of store.files.sessions()) reopen(workshop, session);
    store.files.reconsiderUnread();
    deriveAgain(workshop);
    store.meta.set('version', VERSION);
    store.meta.set('premises', premises);
  });
}
