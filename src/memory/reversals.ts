import { lastOf } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import type { Edit } from '../core/journal.ts';
import type { Rule } from '../core/lesson.ts';
import { compareText } from '../core/text.ts';
import { offers, seeks, type Tie } from '../core/ties.ts';
import { abandons, relate, sidesOf, suspectsAmong } from '../language/relations.ts';
import type { Conflict, Draft } from './draft.ts';
import type { Happening } from './happenings.ts';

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

/** A rule can be contradicted only by one that holds all of some marks, so any one of them will do. A long one is rare. */
function tiesOfStance(text: string): Tie[] {
  const { holds, opposes } = sidesOf(text);
  const opposed = opposes.map((marks) => marks.reduce((a, b) => (b.length > a.length ? b : a)));
  return [...holds.map((mark) => offers(`mark ${mark}`)), ...opposed.map((mark) => seeks(`mark ${mark}`))];
}

/** A lesson with what has happened to it so far. */
export interface Timeline {
  id: number;
  aliases: number[];
  draft: Draft;
  happenings: Happening[];
  /** What that depends on, besides its findings. */
  ties: Tie[];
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
    timeline.ties.push(...tiesOfStance(text ?? draft.text));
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
