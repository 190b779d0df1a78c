import { groupBy } from '../core/collections.ts';
import type { Finding, TrialLookup } from '../core/finding.ts';
import type { Entry } from '../core/journal.ts';
import type { Legacy } from '../core/legacy.ts';
import { isOpen, type Lesson } from '../core/lesson.ts';
import type { Settings } from '../core/settings.ts';
import { NAMES, seeks, shares, type Tie } from '../core/ties.ts';
import { consolidate, inRecordOrder, tiesOfFinding } from './consolidate.ts';
import { dismissalHappenings } from './dismissals.ts';
import { agentsOf, type PastSession, usesAmong } from './draft.ts';
import { judgeByChecks, type ScoreLookup } from './guards.ts';
import {
  entryHappenings,
  evidenceHappenings,
  type Happening,
  limitedBy,
  overTheLimit,
  proposalHappenings,
  retractionHappenings,
  undoneIn,
} from './happenings.ts';
import { withHeardWordings } from './heard.ts';
import { type Identified, identify } from './identity.ts';
import { carry, inheritanceOf, tiesOfLegacy, withLegacies } from './legacy.ts';
import { type FoldedLesson, lessonOf } from './lesson.ts';
import { type Standing, standingOf } from './lifecycle.ts';
import { ownerOf } from './ownership.ts';
import { settleConflicts, type Timeline } from './reversals.ts';

/** All that one project's lessons follow from, or a part of it from which no tie leads out. */
export interface FoldInput {
  findings: Finding[];
  /** Oldest first. */
  sessions: PastSession[];
  trials: TrialLookup;
  scores: ScoreLookup;
  /** The entries about lessons, oldest first. */
  journal: Entry[];
  legacies: Legacy[];
  promptMatches: { lesson: number; at: string }[];
  anchoredId: (anchor: string) => number | undefined;
  lastId: number;
  settings: Settings;
}

export interface Fold {
  lessons: FoldedLesson[];
  anchors: [string, number][];
  /** What each finding depends on, and each lesson or legacy by its id. */
  ties: { findings: Map<Finding, Tie[]>; lessons: Map<number, Tie[]> };
}

function happeningsFrom(
  past: FoldInput,
  identified: Identified[],
  undone: Map<number, string>,
): (lesson: Identified) => Happening[] {
  const drafts = identified.map(({ draft }) => draft);
  const usesOf = usesAmong(drafts, past.sessions, past.trials);
  const entries = groupBy(past.journal, (entry) => ('lesson' in entry ? entry.lesson : undefined));
  const matches = groupBy(past.promptMatches, ({ lesson }) => lesson);
  const waiting = overTheLimit(drafts, past.settings.rulesPerSession);

  return ({ id, aliases, draft }) => {
    const happenings = evidenceHappenings(draft, waiting.has(draft));
    for (const use of usesOf(draft)) happenings.push({ type: 'use', at: use.at, use });
    for (const at of draft.disprovedAt ?? []) happenings.push({ type: 'disproof', at });
    const ids = [id, ...aliases];
    if (!ids.some((each) => matches.has(each) || entries.has(each))) return happenings;
    const ownEntries = ids.flatMap((each) => entries.get(each) ?? []);
    return [
      ...happenings,
      ...ids.flatMap((each) => matches.get(each) ?? []).map(({ at }): Happening => ({ type: 'match', at })),
      ...retractionHappenings(ownEntries),
      ...dismissalHappenings(ownEntries, undone, draft),
      ...proposalHappenings(ownEntries, draft.findings[0].evidence.at),
      ...entryHappenings(ownEntries, undone, draft.findings[0].evidence.at),
    ];
  };
}

function connect(lessons: Lesson[], conflicts: [number, number][]): void {
  const open = new Map(lessons.filter(({ status }) => isOpen(status)).map((lesson) => [lesson.id, lesson]));
  for (const pair of conflicts) {
    const [a, b] = pair.map((id) => open.get(id));
    if (!a || !b) continue;
    a.conflicts.push(b.id);
    b.conflicts.push(a.id);
  }
}

function tiesOfLesson({ id, aliases, draft, ties }: Timeline, { fadesBy }: Standing): Tie[] {
  const session = limitedBy(draft);
  return [
    ...[id, ...aliases].map((each) => shares(NAMES.lesson(each))),
    ...(session === null ? [] : [shares(`limit ${session}`)]),
    ...[...fadesBy].map(seeks),
    ...ties,
  ];
}

/** A finding is also tied to the lesson that it was last part of, and to any that it was split off. */
function tiesOfFindings(past: FoldInput, anchors: [string, number][]): Map<Finding, Tie[]> {
  const moved = new Map(anchors);
  const splits = past.journal.flatMap((entry) =>
    entry.type === 'split' ? entry.findings.map((id) => ({ id, lesson: entry.lesson })) : [],
  );
  const splitsOf = groupBy(splits, ({ id }) => id);
  return new Map(
    past.findings.map((finding) => {
      const ties = tiesOfFinding(finding);
      const anchored = moved.get(finding.id) ?? past.anchoredId(finding.id);
      if (anchored !== undefined) ties.push(shares(NAMES.lesson(anchored)));
      for (const { lesson } of splitsOf.get(finding.id) ?? []) ties.push(shares(NAMES.lesson(lesson)));
      return [finding, ties];
    }),
  );
}

/** Derives lessons from their past. The same past always gives the same lessons, ids apart. */
export function fold(past: FoldInput): Fold {
  const { settings, sessions } = past;
  const undone = undoneIn(past.journal);
  const splits = past.journal.filter((entry) => entry.type === 'split').filter(({ id }) => !undone.has(id));
  const edited = new Set(past.journal.flatMap((entry) => (entry.type === 'edit' ? entry.lesson : [])));
  const isSteered = ({ id }: Finding): boolean => edited.size > 0 && edited.has(past.anchoredId(id) ?? 0);
  const findings = withHeardWordings(past.findings.toSorted(inRecordOrder));
  const drafts = consolidate(findings, sessions, past.trials, splits, isSteered);
  const carried = carry(past.legacies, past.journal, undone);
  const identities = identify(drafts, past.anchoredId, past.lastId, inheritanceOf(carried, drafts));
  const identified = withLegacies(identities, carried, past.findings);
  const agentOf = agentsOf(sessions);
  for (const { draft } of identified) if (!draft.claim) draft.agent = ownerOf(draft.text, draft.findings, agentOf);

  const happeningsOf = happeningsFrom(past, identified, undone);
  const timelines = identified.map((lesson) => Object.assign(lesson, { happenings: happeningsOf(lesson), ties: [] }));
  judgeByChecks(timelines, sessions, past.scores);
  const conflicts = settleConflicts(timelines);

  const interactive = sessions.filter(({ headless }) => !headless);
  const lessonTies = new Map(past.legacies.map((legacy) => [legacy.lesson.id, tiesOfLegacy(legacy)]));
  const lessons = timelines.map((timeline) => {
    const standing = standingOf(timeline, interactive, settings);
    lessonTies.set(timeline.id, [...(lessonTies.get(timeline.id) ?? []), ...tiesOfLesson(timeline, standing)]);
    return lessonOf(timeline, standing, settings.halfLifeDays);
  });
  connect(
    lessons.map(({ lesson }) => lesson),
    conflicts,
  );
  const { anchors } = identities;
  return { lessons, anchors, ties: { findings: tiesOfFindings(past, anchors), lessons: lessonTies } };
}
