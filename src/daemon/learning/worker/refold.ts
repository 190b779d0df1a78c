import type { Finding } from '../../../core/finding.ts';
import { hashOf } from '../../../core/hash.ts';
import { EVERYWHERE } from '../../../core/project.ts';
import type { Settings } from '../../../core/settings.ts';
import { type Fold, type FoldInput, fold } from '../../../memory/fold.ts';
import type { FoldedLesson } from '../../../memory/lesson.ts';
import { circlesOf, seniorityOf } from '../../../memory/links.ts';
import { rankerOver, weighed } from '../../../memory/ranks.ts';
import { lessonTerms } from '../../../recall/index-terms.ts';
import type { Change } from '../../../store/changes.ts';
import type { Digest, LessonRow } from '../../../store/lessons.ts';
import type { ScoreSheet } from '../../../store/scores.ts';
import type { SearchTerms } from '../../../store/search.ts';
import type { Store } from '../../../store/store.ts';
import { Part } from './part.ts';
import { type Retying, retying } from './pieces.ts';
import { Scorer } from './scores.ts';

interface RefoldRequest {
  project: string;
  /** Without them, the whole project is folded. */
  changes?: Change[];
  settings: Settings;
}

/** How what is stored of one project differs from what its past now gives. */
export interface Refold {
  changed: (LessonRow & { terms: SearchTerms })[];
  removed: number[];
  /** The new ranks of lessons that have only aged. */
  ranks: [lesson: number, rank: number][];
  anchors: [string, number][];
  sheets: ScoreSheet[];
  pieces: Retying;
}

/** Nothing that was over before a lesson's first session bears on it, but a workflow is ranked among all sessions. */
function beginningOf(store: Store, findings: Finding[]): string {
  if (findings.some(({ detail }) => detail.kind === 'procedural')) return '';
  const firstStart = store.sessions.firstStartOf(findings.map(({ evidence }) => evidence.session));
  return findings.reduce((first, { evidence }) => (evidence.at < first ? evidence.at : first), firstStart);
}

function pastOf(store: Store, part: Part, { project, changes, settings }: RefoldRequest): Omit<FoldInput, 'scores'> {
  const findings = part.found().flatMap((found) => found.findings);
  const legacies = part.legacies();
  const since = changes ? beginningOf(store, [...findings, ...legacies.flatMap((legacy) => legacy.findings)]) : '';
  const anchored = new Map<string, number | undefined>(changes ? [] : store.anchors.ofFold(project));
  function anchoredId(anchor: string): number | undefined {
    if (!anchored.has(anchor)) anchored.set(anchor, store.anchors.lessonOf(anchor, project));
    return anchored.get(anchor);
  }
  return {
    findings,
    sessions: store.sessions.past(project, since),
    trials: (signatures) => store.sessions.trialsOf(project, signatures),
    journal: store.journal.aboutLessons(),
    legacies,
    promptMatches: store.deliveries.promptMatches(since),
    anchoredId,
    lastId: store.anchors.lastId(),
    settings,
  };
}

/** A fold may show new ties, such as a reworded rule's, so a part is folded until none leads out of it. */
function foldClosed(store: Store, part: Part, request: RefoldRequest, scorer: Scorer): Fold {
  const scores: FoldInput['scores'] = (rules) => scorer.score(request.project, rules);
  if (!request.changes) return fold({ ...pastOf(store, part, request), scores });
  for (;;) {
    const past = pastOf(store, part, request);
    // Scores may cost the reading of every trace, and tie nothing together, so they wait until the part is closed.
    let needsScores = false;
    const folded = fold({
      ...past,
      scores: () => {
        needsScores = true;
        return [];
      },
    });
    const { findings, lessons } = folded.ties;
    if (!part.reach([...findings.values(), ...lessons.values()]))
      return needsScores ? fold({ ...past, scores }) : folded;
  }
}

/** A global lesson remembers where it was first seen, which is where it goes if the user narrows it. */
function homeOf(store: Store, part: Part, { id, evidence }: Finding): string | null {
  if (part.project !== EVERYWHERE) return part.project;
  const folder = part.folderOfFinding.get(id) || store.sessions.folderOf(evidence.session ?? '');
  return (folder === undefined ? undefined : store.folders.find(folder)?.project) ?? null;
}

/** Undefined when it is stored as it is. */
function rowOf(
  project: string,
  home: string | null,
  { lesson, card, bySession, undo, halfLife, ranking, firstFinding }: FoldedLesson,
  stored: Digest | undefined,
): Refold['changed'][number] | undefined {
  const seniority = seniorityOf(firstFinding);
  const json = {
    undo: JSON.stringify(undo),
    body: JSON.stringify(lesson),
    bySession: JSON.stringify(bySession),
    ranking: ranking && JSON.stringify(ranking),
  };
  const rankless = JSON.stringify({ ...card, rank: 0 });
  const digest = hashOf([home, halfLife, seniority, rankless, ...Object.values(json)].join(' '));
  if (digest === stored?.digest && card.rank === stored.rank) return undefined;
  const { id, kind, origin, status, rank, keys } = card;
  const place = { fold: project, project: home, audience: lesson.scope === 'global' ? EVERYWHERE : home };
  const indexed = { id, kind, origin, status, rank, keys, aliases: lesson.aliases, terms: lessonTerms(lesson, card) };
  const circles = JSON.stringify(circlesOf(project, lesson));
  return { ...indexed, ...place, ...json, card: JSON.stringify(card), halfLife, circles, seniority, digest };
}

function ranksIn(store: Store, project: string, folded: Set<number>): Refold['ranks'] {
  const ageing = store.lessons.ageingIn(project).filter(({ id }) => !folded.has(id));
  const prospects = ageing.map(({ ranking }) => ranking.prospect);
  const met = prospects.flatMap((prospect) => (prospect.of === 'pitfall' ? prospect.met : []));
  const since = prospects.some(({ of }) => of === 'workflow') ? '' : store.sessions.firstStartOf(met);
  const rankOf = rankerOver(store.sessions.past(project, since));
  return ageing.flatMap(({ id, rank, ranking }): Refold['ranks'] => {
    const now = weighed(rankOf(ranking.prospect), ranking);
    return now === rank ? [] : [[id, now]];
  });
}

export function refold(store: Store, request: RefoldRequest): Refold {
  const { project, changes } = request;
  const part = new Part(store, project, changes);
  const scorer = new Scorer(store);
  const { lessons, anchors, ties } = foldClosed(store, part, request, scorer);

  const stored = store.lessons.digestsIn(project, part.lessonIds());
  const changed = lessons.flatMap((folded) => {
    const row = rowOf(project, homeOf(store, part, folded.firstFinding), folded, stored.get(folded.lesson.id));
    stored.delete(folded.lesson.id);
    return row ?? [];
  });
  const hasAged = changes?.some(({ type }) => type === 'arrival');
  const ranks = hasAged ? ranksIn(store, project, new Set(lessons.map(({ lesson }) => lesson.id))) : [];
  return {
    changed,
    removed: [...stored.keys()],
    ranks,
    anchors,
    sheets: scorer.fresh,
    pieces: retying(store, part, ties),
  };
}
