import type { ReflectionCounts } from '../../core/api/model.ts';
import { countOf } from '../../core/text.ts';
import { wrap, yellow } from '../terminal.ts';

/** Nothing while no model is on. */
export function reflectionLines(counts: ReflectionCounts): string[] {
  const { enabled, sessions, added, updated, deleted, failed, cost, stopped } = counts;
  if (!enabled) return [];
  const done = `${countOf(sessions, 'session')} for $${cost.toFixed(4)}: ${added} added, ${updated} updated, ${deleted} superseded`;
  const troubles = [failed > 0 && `It failed on ${countOf(failed, 'session')}; \`saidonce status\` says why.`, stopped];
  return [
    sessions > 0 ? `The model reflected on ${done}.` : 'The model reflected on nothing new.',
    ...troubles.flatMap((trouble) => (trouble ? wrap(`${yellow('!')} `, trouble) : [])),
  ];
}
