import type { ReflectionCounts } from '../../core/api/model.ts';
import { countOf } from '../../core/text.ts';
import { wrap, yellow } from '../terminal.ts';

/** Nothing while no model is on. */
export function reflectionLines(counts: ReflectionCounts): string[] {
  const { enabled, sessions, messages, added, updated, deleted, failed, cost, stopped } = counts;
  if (!enabled) return [];
  const done = `${countOf(sessions, 'session')} and heard ${countOf(messages, 'message')} for $${cost.toFixed(4)}: ${added} added, ${updated} updated, ${deleted} taken away`;
  const troubles = [failed > 0 && `It failed on ${countOf(failed, 'request')}; \`saidonce status\` says why.`, stopped];
  return [
    sessions + messages + deleted > 0 ? `The model reflected on ${done}.` : 'The model reflected on nothing new.',
    ...troubles.flatMap((trouble) => (trouble ? wrap(`${yellow('!')} `, trouble) : [])),
  ];
}
