import { groupBy } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import type { Episode } from '../core/kinds/episode.ts';
import type { Consolidator } from './draft.ts';
import { draftOfLatest } from './latest.ts';

const isRoutine = ({ origin, trusted }: Finding): boolean => origin === 'observed' && !trusted;

/** One lesson for each incident, with its latest resolution. A routine one counts once it has come back. */
export const consolidateFixes: Consolidator<Episode> = (findings) =>
  [...groupBy(findings, ({ key }) => key).values()].flatMap((group) => {
    if (!group.every(isRoutine)) return draftOfLatest(group);
    const hasRecurred = group.some(({ evidence }) => evidence.session !== group[0].evidence.session);
    return hasRecurred ? { ...draftOfLatest(group), trusted: true } : [];
  });
