import { lastOf } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import type { Rule } from '../core/lesson.ts';
import { compareText } from '../core/text.ts';
import { abandons, relate, suspectsAmong } from '../language/relations.ts';
import type { Conflict, Draft } from './draft.ts';

/** Bounds the comparisons for a rule whose every word is common. */
const MAX_COMPARED = 16;
const MAX_DOUBTFUL_PER_RULE = 3;

const lastStatementOf = ({ findings }: Draft): Finding =>
  findings.findLast(({ trusted }) => trusted) ?? lastOf(findings);

/** Whether the later of two opposites may replace the earlier without asking. */
function overrules(later: Draft, earlier: Draft): boolean {
  const [said, saidBefore] = [lastStatementOf(later), lastStatementOf(earlier)];
  return (
    later.trusted &&
    earlier.trusted &&
    (later.origin === 'user' || earlier.origin !== 'user') &&
    // One project's exception leaves the rule standing in the others, and a file goes on saying what it says.
    (later.scope === 'global' || earlier.scope === 'project') &&
    !said.source &&
    !saidBefore.source &&
    said.evidence.at !== saidBefore.evidence.at
  );
}

function conflictOf(pair: [Draft, Draft]): Conflict | [] {
  const [earlier, later] = pair.sort((a, b) =>
    compareText(lastStatementOf(a).evidence.at, lastStatementOf(b).evidence.at),
  );
  const relation = abandons(later.text, earlier.text) ? 'opposite' : relate(earlier.text, later.text);
  const isWorthAsking = relation === 'opposite' || (relation === 'tension' && (earlier.trusted || later.trusted));
  return isWorthAsking
    ? { between: [earlier, later], clear: relation === 'opposite' && overrules(later, earlier) }
    : [];
}

/** The pairs of rules that contradict each other, the one that was stated last coming second. */
export function conflictsAmong(drafts: Draft<Rule>[]): Conflict[] {
  const compared = new Map<Draft, Set<Draft>>();
  return suspectsAmong(drafts, MAX_COMPARED).flatMap(([draft, others]) => {
    compared.set(draft, new Set(others));
    const conflicts = others.flatMap((other) => (compared.get(other)?.has(draft) ? [] : conflictOf([draft, other])));
    return [
      ...conflicts.filter(({ clear }) => clear),
      ...conflicts.filter(({ clear }) => !clear).slice(0, MAX_DOUBTFUL_PER_RULE),
    ];
  });
}
