import { groupBy } from '../core/collections.ts';
import type { Rule } from '../core/kinds/rule.ts';
import { relate, stanceOf } from '../core/statement.ts';
import type { Conflict, Draft } from './draft.ts';

function topicOf({ text }: Draft): string {
  const { wanted, refused } = stanceOf(text);
  return [...wanted, ...refused].sort().join(' ');
}

export function conflictsAmong(drafts: Draft<Rule>[]): Conflict[] {
  return [...groupBy(drafts, topicOf).values()].flatMap(([first, ...others]) =>
    others
      .filter((other) => relate(first.text, other.text) === 'opposite')
      .map((other): Conflict => ({ between: [first, other], clear: first.trusted && other.trusted })),
  );
}
