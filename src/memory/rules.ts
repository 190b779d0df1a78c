import { groupBy } from '../core/collections.ts';
import type { Rule } from '../core/kinds/rule.ts';
import type { Consolidator, Draft } from './draft.ts';

const HABIT_SESSIONS = 3;

export const consolidateRules: Consolidator<Rule> = (findings) =>
  [...groupBy(findings, ({ key, source = '' }) => `${source}\n${key}`).values()].flatMap((group): Draft<Rule> | [] => {
    const { origin, scope, text, trusted, confidence, detail } = group.find((one) => one.trusted) ?? group[0];
    const sessions = new Set(group.map(({ evidence }) => evidence.session)).size;
    if (origin === 'observed' && sessions < HABIT_SESSIONS) return [];
    return { findings: group, origin, scope, text, trusted, confidence, detail, rank: 1 + Math.log2(sessions) / 10 };
  });
