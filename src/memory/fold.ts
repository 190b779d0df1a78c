import { groupBy } from '../core/collections.ts';
import type { Finding, TrialLookup } from '../core/finding.ts';
import type { Entry } from '../core/journal.ts';
import type { Legacy } from '../core/legacy.ts';
import { isOpen, type Lesson } from '../core/lesson.ts';
import type { Settings } from '../core/settings.ts';
import { consolidate } from './consolidate.ts';
import { dismissalHappenings } from './dismissals.ts';
import { type PastSession, usesAmong } from './draft.ts';
import { judgeByChecks, type ScoreLookup } from './guards.ts';
import {
  entryHappenings,
  evidenceHappenings,
  type Happening,
  overTheLimit,
  proposalHappenings,
  retractionHappenings,
  undoneIn,
} from './happenings.ts';
import { withHeardWordings } from './heard.ts';
import { type Identified, identify } from './identity.ts';
import { carry, inheritanceOf, withLegacies } from './legacy.ts';
import { type FoldedLesson, lessonOf } from './lesson.ts';
import { standingOf } from './lifecycle.ts';
import { linksAmong } from './links.ts';
import { settleConflicts } from './reversals.ts';

/** All that one project's lessons follow from. */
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
  const undecided = lessons.filter(({ status }) => isOpen(status));
  for (const [index, links] of linksAmong(undecided).entries()) undecided[index]?.links.push(...links);
  const open = new Map(undecided.map((lesson) => [lesson.id, lesson]));
  for (const pair of conflicts) {
    const [a, b] = pair.map((id) => open.get(id));
    if (!a || !b) continue;
    a.conflicts.push(b.id);
    b.conflicts.push(a.id);
  }
}

/** Derives a project's lessons from its whole past. The same past always gives the same lessons, ids apart. */
export function fold(past: FoldInput): Fold {
  const { settings, sessions } = past;
  const undone = undoneIn(past.journal);
  const splits = past.journal.filter((entry) => entry.type === 'split').filter(({ id }) => !undone.has(id));
  const edited = new Set(past.journal.flatMap((entry) => (entry.type === 'edit' ? entry.lesson : [])));
  const isSteered = ({ id }: Finding): boolean => edited.size > 0 && edited.has(past.anchoredId(id) ?? 0);
  const drafts = consolidate(withHeardWordings(past.findings), sessions, past.trials, splits, isSteered);
  const carried = carry(past.legacies, past.journal, undone);
  const identities = identify(drafts, past.anchoredId, past.lastId, inheritanceOf(carried, drafts));
  const identified = withLegacies(identities, carried, past.findings);

  const happeningsOf = happeningsFrom(past, identified, undone);
  const timelines = identified.map((lesson) => Object.assign(lesson, { happenings: happeningsOf(lesson) }));
  judgeByChecks(timelines, sessions, past.scores);
  const conflicts = settleConflicts(timelines);

  const interactive = sessions.filter(({ headless }) => !headless);
  const latestAt = interactive.reduce((latest, { endedAt }) => (endedAt > latest ? endedAt : latest), '');
  const lessons = timelines.map((timeline) => {
    const standing = standingOf(timeline, interactive, settings);
    return lessonOf(timeline, standing, latestAt, settings.halfLifeDays);
  });
  connect(
    lessons.map(({ lesson }) => lesson),
    conflicts,
  );
  return { lessons, anchors: identities.anchors };
}
