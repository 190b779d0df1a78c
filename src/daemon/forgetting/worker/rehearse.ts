/**
 * What an erasure does to the lessons follows from every detector and the whole fold, so it is tried out on a copy of
 * the database. Whatever it would spoil or bring about there is made up for by further edits.
 */
import type { Forgetting } from '../../../core/api/steering.ts';
import { groupBy, unique } from '../../../core/collections.ts';
import { Problem } from '../../../core/errors.ts';
import type { Finding } from '../../../core/finding.ts';
import { hashOf } from '../../../core/hash.ts';
import type { Action } from '../../../core/journal.ts';
import { isInUse, isOpen, type Lesson } from '../../../core/lesson.ts';
import { EVERYWHERE } from '../../../core/project.ts';
import type { Settings } from '../../../core/settings.ts';
import { ownSealOf, patternOf, sealOf } from '../../../memory/blanking.ts';
import { openScratchCopy, type Store } from '../../../store/store.ts';
import { saveExtraction } from '../../learning/extraction.ts';
import { extractOne } from '../../learning/worker/extract.ts';
import { refold } from '../../learning/worker/refold.ts';
import { type Edits, erase } from '../erase.ts';
import { changed, taken } from './listing.ts';
import { type Remains, remainsOf, sweep, sweptEntries } from './sweep.ts';
import { findingsOfFold, lessonHolding, type Named, type Target, targetOf } from './target.ts';

/** Each round takes findings away or holds a lesson, and nearly always the second finds nothing to do. */
const MAX_ROUNDS = 25;

export interface Rehearsal {
  listing: Forgetting;
  /** To be made in this order. */
  edits: Edits[];
  texts: string[];
}

/** The database as it stands, its copy, and the edits that lead from one to the other. */
interface Stage {
  store: Store;
  copy: Store;
  settings: Settings;
  /** Makes edits in the copy, and returns the sessions that it then read again. */
  make(edits: Edits): string[];
}

const foldFindings = (store: Store, fold: string): Finding[] =>
  findingsOfFold(store, fold, fold === EVERYWHERE ? 'global' : 'project');

function tombstonesFor(store: Store, findings: Finding[], seal: (finding: Finding) => string): Edits['tombstones'] {
  return findings.flatMap((finding): [string, string, string][] => {
    const { session, at } = finding.evidence;
    const endedAt = store.sessions.find(session ?? '')?.endedAt ?? at;
    return session ? [[session, seal(finding), endedAt > at ? endedAt : at]] : [];
  });
}

/** The lessons that an exclusion hides are in no list, but what the user did to them is still kept. */
const hiddenLessons = (store: Store, findings: Finding[]): number[] =>
  unique(findings.flatMap(({ id }) => store.anchors.holderOf(id) ?? [])).filter((id) => !store.lessons.placeOf(id));

/** Other sightings of the same thing, too few or too unlike to have counted, would teach it again at once or later. */
function burialOf({ store }: Stage, { lesson, findings, folders }: Target): Edits {
  if (!lesson) return { lessons: folders.length > 0 ? hiddenLessons(store, findings) : [] };
  const seals = new Set(findings.map(sealOf));
  const kin = foldFindings(store, store.lessons.placeOf(lesson.id)?.fold ?? EVERYWHERE).filter(
    (finding) => seals.has(sealOf(finding)) && lessonHolding(store, finding) === undefined,
  );
  return {
    tombstones: tombstonesFor(store, [...findings, ...kin], sealOf),
    lessons: [lesson.id, ...lesson.aliases],
  };
}

/**
 * An erased message or call may have taught other lessons too, and the detectors may make something new of what is
 * left. The journal takes over the findings that must stay as they are, and tombstones keep out the rest.
 */
function amendsFor({ store, copy }: Stage, { lesson }: Target, remains: Remains, sessions: string[]): Edits {
  const kept: Finding[] = [];
  const unwanted: Finding[] = [];
  for (const session of sessions) {
    const [before, after] = [store.sessions.findingsOf(session), copy.sessions.findingsOf(session)];
    const wanted = new Map(before.map((finding) => [finding.id, remains(finding)]));
    const found = new Set(after.map((finding) => JSON.stringify(finding)));
    unwanted.push(...after.filter(({ id }) => !wanted.get(id)));
    if (!lesson) continue;
    for (const finding of wanted.values())
      if (finding && lessonHolding(store, finding) !== undefined && !found.has(JSON.stringify(finding)))
        kept.push(finding);
  }
  const byFolder = groupBy(kept, ({ evidence }) => store.sessions.folderOf(evidence.session ?? '') ?? null);
  return {
    tombstones: tombstonesFor(store, [...kept, ...unwanted], ownSealOf),
    actions: [...byFolder].map(([folder, findings]) => ({ type: 'findings', folder, findings })),
  };
}

interface Outcome {
  /** By id and by alias, the lessons that there were before and still are. */
  survivors: Map<number, Lesson>;
  newcomers: { id: number; findings: Finding[] }[];
}

function outcomeIn({ store, copy, settings }: Stage): Outcome {
  const survivors = new Map(copy.lessons.list({ project: EVERYWHERE }).map((lesson) => [lesson.id, lesson]));
  const newcomers: Outcome['newcomers'] = [];
  for (const project of [...copy.folders.projects().map(({ id }) => id), EVERYWHERE]) {
    const { changed: rows, removed, anchors } = refold(copy, { project, settings });
    const moved = new Map(anchors);
    for (const id of removed) survivors.delete(id);
    for (const { id, aliases, body } of rows) {
      if (copy.lessons.placeOf(id)) {
        for (const each of [id, ...aliases]) survivors.set(each, JSON.parse(body));
        continue;
      }
      const isOwn = (finding: Finding): boolean =>
        [id, ...aliases].includes(moved.get(finding.id) ?? copy.anchors.lessonOf(finding.id, project) ?? 0);
      newcomers.push({ id, findings: foldFindings(store, project).filter(isOwn) });
    }
  }
  return { survivors, newcomers };
}

/** It would be told, or offered for review, only because what kept it from that is erased. */
const wouldReturn = ({ status: before }: Lesson, { status: after }: Lesson): boolean =>
  (isOpen(after) && !isOpen(before)) || (isInUse(after) && !isInUse(before));

/** Folds the copy until nothing appears or comes back in it. Returns the lessons that go, and those that change. */
function settle(stage: Stage, { texts }: Target): { gone: Lesson[]; others: Forgetting['others'] } {
  const { store, copy } = stage;
  const before = store.lessons.list({ project: EVERYWHERE });
  const held = new Set<number>();

  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const { survivors, newcomers } = outcomeIn(stage);
    // A part of an open lesson, which only the erased evidence had tied to the rest, is nothing new.
    const parentOf = ({ findings }: Outcome['newcomers'][number]): number | undefined =>
      findings
        .flatMap((finding) => survivors.get(lessonHolding(store, finding) ?? 0) ?? [])
        .find(({ status }) => isOpen(status))?.id;
    const strangers = newcomers.filter((newcomer) => parentOf(newcomer) === undefined);
    const unwanted = strangers.flatMap(({ findings }) => findings);
    const unwantedIds = new Set(unwanted.map(({ id }) => id));
    const gone = before.filter(({ id }) => !survivors.has(id));
    const undropped = gone.filter(({ id }) => copy.lessons.placeOf(id));
    const returning = before.filter(
      (lesson) => !held.has(lesson.id) && wouldReturn(lesson, survivors.get(lesson.id) ?? lesson),
    );

    if (strangers.length + undropped.length > 0) {
      stage.make({
        tombstones: tombstonesFor(store, unwanted, ownSealOf),
        entries: sweptEntries(copy, (finding) => (unwantedIds.has(finding.id) ? undefined : finding)),
        legacies: strangers.map(({ id }) => [id, null]),
        lessons: undropped.flatMap(({ id, aliases }) => [id, ...aliases]),
      });
    } else if (returning.length > 0) {
      for (const { id } of returning) held.add(id);
      stage.make({ actions: returning.map(({ id, status }): Action => ({ type: 'hold', lesson: id, status })) });
    } else {
      const [split, pattern] = [new Set(newcomers.map(parentOf)), patternOf(texts)];
      const others = before.flatMap((lesson) => {
        const after = survivors.get(lesson.id);
        return after
          ? changed(lesson, after, { isHeld: held.has(lesson.id), isSplit: split.has(lesson.id), pattern })
          : [];
      });
      return { gone, others };
    }
  }
  throw new Problem('forget_unsettled', 'Nothing was erased, as other lessons keep taking the place of these.');
}

function play(stage: Stage, target: Target): Omit<Forgetting, 'digest'> {
  const { store, copy } = stage;
  const remains = remainsOf(store, target);
  const swept = sweep(store, target, remains);
  const reread = stage.make({ ...swept, ...burialOf(stage, target), findings: target.findings.map(({ id }) => id) });
  stage.make(amendsFor(stage, target, remains, reread));

  // A fork holds copies of all the records of the session that it came from.
  const emptied = unique([...target.sessions, ...reread.filter((id) => copy.erasure.isForgotten(id))])
    .filter((id) => !store.erasure.isForgotten(id))
    .sort();
  stage.make({ sessions: emptied });
  const { gone, others } = settle(stage, target);
  return {
    lessons: gone.map(taken),
    sessions: emptied.map((id) => ({ id, title: store.sessions.find(id)?.summary.title ?? '' })),
    others,
    records: swept.events?.length ?? 0,
  };
}

export function rehearse(
  store: Store,
  { database, named, settings, at }: { database: string; named: Named; settings: Settings; at: string },
): Rehearsal {
  const copy = openScratchCopy(database);
  const edits: Edits[] = [];
  function make(next: Edits): string[] {
    edits.push(next);
    const sessions = erase(copy, next, at);
    for (const session of sessions) saveExtraction(copy, extractOne(copy, session, settings));
    return sessions;
  }
  try {
    const target = targetOf(store, named);
    const listing = copy.transaction(() => play({ store, copy, settings, make }, target));
    const digest = hashOf(JSON.stringify([listing.lessons, listing.sessions.map(({ id }) => id), listing.others]));
    const texts = unique([...target.texts, ...listing.lessons.map(({ text }) => text)]);
    return { listing: { ...listing, digest }, edits, texts };
  } finally {
    copy.close();
  }
}
