import { groupBy } from '../core/collections.ts';
import type { Episode } from '../core/kinds/episode.ts';
import type { Consolidator } from './draft.ts';
import { draftOfLatest } from './latest.ts';

/** One lesson for each incident, with its latest resolution. */
export const consolidateFixes: Consolidator<Episode> = (findings) =>
  [...groupBy(findings, ({ key }) => key).values()].map(draftOfLatest);
