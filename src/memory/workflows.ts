import { groupBy, sumOf } from '../core/collections.ts';
import type { Workflow } from '../core/kinds/workflow.ts';
import type { Consolidator } from './draft.ts';
import { draftOfLatest } from './latest.ts';

const MIN_SESSIONS = 3;

/** Sequences that several sessions ran. */
export const consolidateWorkflows: Consolidator<Workflow> = (findings) =>
  [...groupBy(findings, ({ key }) => key).values()]
    .filter((group) => group.length >= MIN_SESSIONS || group.some(({ origin }) => origin !== 'observed'))
    .map((group) => {
      const draft = draftOfLatest(group);
      const runs = sumOf(group, ({ detail }) => detail.runs);
      const successes = sumOf(group, ({ detail }) => detail.successes);
      return { ...draft, detail: { ...draft.detail, runs, successes } };
    });
