import { groupBy } from '../core/collections.ts';
import type { Decision } from '../core/kinds/decision.ts';
import type { Consolidator } from './draft.ts';
import { draftOfLatest } from './latest.ts';

/** One lesson for each question, with its latest answer. */
export const consolidateDecisions: Consolidator<Decision> = (findings) =>
  [...groupBy(findings, ({ key }) => key).values()].map(draftOfLatest);
