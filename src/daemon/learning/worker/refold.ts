import type { Finding } from '../../../core/finding.ts';
import { hashOf } from '../../../core/hash.ts';
import { EVERYWHERE } from '../../../core/project.ts';
import type { Settings } from '../../../core/settings.ts';
import { fold } from '../../../memory/fold.ts';
import { lessonTerms } from '../../../recall/index-terms.ts';
import type { LessonRow } from '../../../store/lessons.ts';
import type { ScoreSheet } from '../../../store/scores.ts';
import type { SearchTerms } from '../../../store/search.ts';
import type { Store } from '../../../store/store.ts';
import { Scorer } from './scores.ts';

/** How the stored lessons of one project differ from those that its past now gives. */
export interface Refold {
  changed: (LessonRow & { terms: SearchTerms })[];
  removed: number[];
  anchors: [string, number][];
  sheets: ScoreSheet[];
}

export function refold(store: Store, { project, settings }: { project: string; settings: Settings }): Refold {
  const scope = project === EVERYWHERE ? 'global' : 'project';
  const sessions = store.sessions.past(project);
  const projectOfSession = new Map(sessions.map((session) => [session.id, session.project]));
  const entries = store.journal.findingsIn(project);
  const folderOfFinding = new Map(entries.flatMap(({ folder, findings }) => findings.map(({ id }) => [id, folder])));

  /** A global lesson remembers where it was first seen, which is where it goes if the user narrows it. */
  function homeOf({ id, evidence }: Finding): string | null {
    if (project !== EVERYWHERE) return project;
    const folder = folderOfFinding.get(id);
    return (folder ? store.folders.find(folder)?.project : projectOfSession.get(evidence.session ?? '')) ?? null;
  }

  const isStillSaid = ({ heard, events }: Finding): boolean =>
    !heard || !events.some((id) => store.messages.isUnsaid(id));
  const anchored = store.anchors.ofFold(project);
  const scorer = new Scorer(store);
  const { lessons, anchors } = fold({
    findings: [
      ...store.sessions.findings(project, scope),
      ...entries
        .flatMap(({ findings }) => findings)
        .filter((finding) => finding.scope === scope && isStillSaid(finding)),
    ],
    sessions,
    trials: (signatures) => store.sessions.trialsOf(project, signatures),
    scores: (rules) => scorer.score(project, rules),
    journal: store.journal.aboutLessons(),
    legacies: store.legacies.in(project, scope),
    promptMatches: store.deliveries.promptMatches(),
    anchoredId: (anchor) => anchored.get(anchor) ?? store.anchors.lessonOf(anchor, project),
    lastId: store.anchors.lastId(),
    settings,
  });

  const stored = store.lessons.digestsIn(project);
  const changed = lessons.flatMap(({ lesson, card, bySession, undo, firstFinding }) => {
    const home = homeOf(firstFinding);
    const json = {
      card: JSON.stringify(card),
      undo: JSON.stringify(undo),
      body: JSON.stringify(lesson),
      bySession: JSON.stringify(bySession),
    };
    const digest = hashOf(`${home} ${json.card} ${json.undo} ${json.body} ${json.bySession}`);
    const isUnchanged = stored.get(lesson.id) === digest;
    stored.delete(lesson.id);
    if (isUnchanged) return [];
    const { id, kind, origin, status, rank, keys } = card;
    const place = { fold: project, project: home, audience: lesson.scope === 'global' ? EVERYWHERE : home };
    const indexed = { id, kind, origin, status, rank, keys, aliases: lesson.aliases, terms: lessonTerms(lesson, card) };
    return { ...indexed, ...place, ...json, digest };
  });
  return { changed, removed: [...stored.keys()], anchors, sheets: scorer.fresh };
}
