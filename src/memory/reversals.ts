import type { Edit } from '../core/journal.ts';
import type { Rule } from '../core/lesson.ts';
import { conflictsAmong } from './conflicts.ts';
import type { Draft } from './draft.ts';
import type { Happening } from './happenings.ts';

/** A lesson with what has happened to it so far. */
export interface Timeline {
  id: number;
  aliases: number[];
  draft: Draft;
  happenings: Happening[];
}

/** The user's edits that still stand, oldest first. */
export function editsOf({ happenings }: Timeline): (Edit & { at: string })[] {
  return happenings.flatMap((happening) =>
    happening.type === 'entry' && happening.entry.type === 'edit' && !happening.undoneAt
      ? { ...happening.entry.edit, at: happening.at }
      : [],
  );
}

const timesKept = (timeline: Timeline): string[] =>
  editsOf(timeline).flatMap(({ status, at }) => (status === 'active' ? at : []));

/** The times at which the user put a rule in force, by stating it clearly or by keeping it. */
function timesAsserted(timeline: Timeline): string[] {
  if (editsOf(timeline).findLast(({ status }) => status)?.status === 'rejected') return [];
  const stated = timeline.happenings.flatMap((happening) => {
    const isStated =
      happening.type === 'evidence' && happening.findings.some(({ origin, trusted }) => origin === 'user' && trusted);
    return isStated && !happening.overLimit && timeline.draft.trusted ? happening.at : [];
  });
  return [...stated, ...timesKept(timeline)];
}

/**
 * Lets each rule supersede those that it clearly contradicts, by adding to their happenings.
 * Returns the pairs of ids that the user may have to decide between.
 */
export function settleConflicts(timelines: Timeline[]): [number, number][] {
  const rules = new Map<Draft, Timeline>();
  for (const timeline of timelines) {
    const { draft } = timeline;
    // What the user's own files say is theirs to change; the audit points out contradictions there.
    if (draft.detail.kind !== 'semantic' || draft.findings[0].source) continue;
    const text = editsOf(timeline).findLast((edit) => edit.text)?.text;
    // A candidate that the user kept is in force, and ends like any other rule.
    const trusted = draft.trusted || timesKept(timeline).length > 0;
    rules.set({ ...draft, text: text ?? draft.text, trusted }, timeline);
  }

  return conflictsAmong([...rules.keys()] as Draft<Rule>[]).flatMap(({ between, clear }): [number, number][] => {
    const [a, b] = between.map((draft) => rules.get(draft));
    if (!a || !b) return [];
    if (clear) {
      for (const at of timesAsserted(a)) b.happenings.push({ type: 'reversal', at, by: a.id });
      for (const at of timesAsserted(b)) a.happenings.push({ type: 'reversal', at, by: b.id });
    }
    const metAt = [a, b].map(({ draft }) => draft.findings[0].evidence.at).sort()[1] ?? '';
    const keptBoth = !clear && [a, b].every((timeline) => timesKept(timeline).some((at) => at >= metAt));
    return keptBoth ? [] : [[a.id, b.id]];
  });
}
