import { groupBy, lastOf, unique } from '../core/collections.ts';
import type { Gotcha } from '../core/kinds/gotcha.ts';
import type { Consolidator } from './draft.ts';

export const consolidatePitfalls: Consolidator<Gotcha> = (findings, sessions) =>
  [...groupBy(findings, ({ key }) => key)].map(([key, group]) => {
    const { origin, scope, text, trusted, confidence, detail } = lastOf(group);
    const seen = unique(group.map(({ evidence }) => evidence.session)).length;
    const rank = seen / (sessions.length + 1);
    return { findings: group, origin, scope, text, trusted, confidence, detail, rank, keys: [key] };
  });
