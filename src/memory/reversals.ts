import type { Edit } from '../core/journal.ts';
import type { Rule } from '../core/kinds/rule.ts';
import { conflictsAmong } from './conflicts.ts';
import type { Draft } from './draft.ts';
import type { Moment } from './moments.ts';

/** A lesson with what has happened to it so far. */
export interface Contender {
  id: number;
  aliases: number[];
  draft: Draft;
  moments: Moment[];
}

/** The user's edits that still stand, oldest first. */
export function editsOf({ moments }: Contender): (Edit & { at: string })[] {
  return moments.flatMap((moment) =>
    moment.type === 'entry' && moment.entry.type === 'edit' && !moment.undoneAt
      ? { ...moment.entry.edit, at: moment.at }
      : [],
  );
}

const timesKept = (contender: Contender): string[] =>
  editsOf(contender).flatMap(({ status, at }) => (status === 'active' ? at : []));

/** The times at which the user put a rule in force, by stating it clearly or by keeping it. */
function timesAsserted(contender: Contender): string[] {
  if (editsOf(contender).findLast(({ status }) => status)?.status === 'rejected') return [];
  const stated = contender.moments.flatMap((moment) => {
    const isStated =
      moment.type === 'evidence' && moment.findings.some(({ origin, trusted }) => origin === 'user' && trusted);
    return isStated && !moment.overLimit && contender.draft.trusted ? moment.at : [];
  });
  return [...stated, ...timesKept(contender)];
}

/**
 * Lets each rule supersede those that it clearly contradicts, by adding to their moments.
 * Returns the pairs of ids that the user may have to decide between.
 */
export function settleConflicts(contenders: Contender[]): [number, number][] {
  const rules = new Map<Draft, Contender>();
  for (const contender of contenders) {
    const { draft } = contender;
    // What the user's own files say is theirs to change; the audit points out contradictions there.
    if (draft.detail.kind !== 'semantic' || draft.findings[0].source) continue;
    const text = editsOf(contender).findLast((edit) => edit.text)?.text;
    // A candidate that the user kept is in force, and ends like any other rule.
    const trusted = draft.trusted || timesKept(contender).length > 0;
    rules.set({ ...draft, text: text ?? draft.text, trusted }, contender);
  }

  return conflictsAmong([...rules.keys()] as Draft<Rule>[]).flatMap(({ between, clear }): [number, number][] => {
    const [a, b] = between.map((draft) => rules.get(draft));
    if (!a || !b) return [];
    if (clear) {
      for (const at of timesAsserted(a)) b.moments.push({ type: 'reversal', at, by: a.id });
      for (const at of timesAsserted(b)) a.moments.push({ type: 'reversal', at, by: b.id });
    }
    const metAt = [a, b].map(({ draft }) => draft.findings[0].evidence.at).sort()[1] ?? '';
    const keptBoth = !clear && [a, b].every((contender) => timesKept(contender).some((at) => at >= metAt));
    return keptBoth ? [] : [[a.id, b.id]];
  });
}
