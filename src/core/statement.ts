import { similarity, termsOf } from './terms.ts';

export type Relation = 'same' | 'opposite' | 'tension' | 'unrelated';

/** What a rule asks for and what it refuses, as terms. */
export interface Stance {
  wanted: Set<string>;
  refused: Set<string>;
}

const NEGATION = /\b(?:never|not|no|do ?n[o'’]?t|avoid|stop|instead of|rather than)\b/i;
const FILLER = new Set(termsOf('always use run make sure remember repo project prefer must going forward'));
const ONE_OFF = /\b(?:for now|this time|this once|for this one|just for this|temporarily|for the moment|right now)\b/i;

const meaningOf = (text: string): string[] => termsOf(text).filter((term) => !FILLER.has(term));

export function stanceOf(text: string): Stance {
  const parts = text.split(/[,;]|\bbut\b/).map((part) => part.split(NEGATION));
  return {
    wanted: new Set(parts.flatMap(([before = '']) => meaningOf(before))),
    refused: new Set(parts.flatMap(([, ...after]) => after.flatMap(meaningOf))),
  };
}

export function ruleKey(text: string): string {
  const { wanted, refused } = stanceOf(text);
  return [...wanted, ...[...refused].map((term) => `-${term}`)].sort().join(' ') || text.toLowerCase();
}

export function relate(a: string, b: string): Relation {
  if (ruleKey(a) === ruleKey(b)) return 'same';
  const [first, second] = [stanceOf(a), stanceOf(b)];
  const clash = Math.max(similarity(first.wanted, second.refused), similarity(first.refused, second.wanted));
  if (clash === 1) return 'opposite';
  return clash >= 0.5 ? 'tension' : 'unrelated';
}

/** An order for this occasion only, which is an exception to rules and never one itself. */
export const isOneOff = (message: string): boolean => ONE_OFF.test(message);
