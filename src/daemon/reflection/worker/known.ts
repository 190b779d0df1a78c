import { unique } from '../../../core/collections.ts';
import type { Finding } from '../../../core/finding.ts';
import type { Lesson } from '../../../core/lesson.ts';
import { EVERYWHERE } from '../../../core/project.ts';
import { termsOf } from '../../../core/terms.ts';
import { isDemanded } from '../../../memory/lifecycle.ts';
import type { KnownLesson } from '../../../reflect/known.ts';
import type { LessonFilter } from '../../../store/lessons.ts';
import type { Store } from '../../../store/store.ts';
import type { Sources } from './work.ts';

const MAX_TERMS = 200;
const MAX_SEARCHED_CHARS = 1000;
const BY_THE_USER = ['edit', 'split', 'undo'];

/** What the detectors gave to a lesson. */
export const findingsBehind = (store: Store, { id, evidence }: Lesson): Finding[] =>
  evidence
    .flatMap(({ session }) => (session ? store.sessions.findingsOf(session) : []))
    .filter((finding) => store.anchors.holderOf(finding.id) === id);

/** A global lesson may have been learned in a project that has since been excluded. */
export const mayShow = ({ store, isExcluded }: Sources, { evidence }: Lesson): boolean =>
  evidence.some(({ session }) => session === null || !isExcluded(store.sessions.folderOf(session) ?? ''));

/** Looks lessons up, each with what a model may do to it. The same id gives the same object. */
export function knownIn(store: Store): (id: number | undefined) => KnownLesson | undefined {
  const steered = new Set(
    store.journal
      .aboutLessons()
      .flatMap((entry) => ('lesson' in entry && BY_THE_USER.includes(entry.type) ? entry.lesson : [])),
  );
  const journalled = store.journal.findingsIn(EVERYWHERE).flatMap(({ findings }) => findings);
  const heard = new Set(journalled.flatMap(({ id, heard: isHeard }) => (isHeard ? store.anchors.holderOf(id) : [])));
  const found = new Map<number, KnownLesson>();

  const wasDemanded = (lesson: Lesson): boolean =>
    lesson.origin === 'user' &&
    (lesson.evidence.some(({ session }) => session === null) || findingsBehind(store, lesson).some(isDemanded));

  return (wanted) => {
    const lesson = wanted === undefined ? undefined : (found.get(wanted) ?? store.lessons.find(wanted));
    if (!lesson || found.has(lesson.id)) return lesson && found.get(lesson.id);
    const { id, aliases, origin, source, detail } = lesson;
    const isTheirs = origin === 'imported' || source !== undefined || wasDemanded(lesson);
    const known = {
      ...lesson,
      locked: isTheirs || [id, ...aliases].some((each) => steered.has(each)),
      isHeard: heard.has(id),
      isGuess: origin === 'user' && detail.kind === 'semantic' && detail.category !== 'habit' && !heard.has(id),
    };
    found.set(id, known);
    return known;
  };
}

/** The ids of the lessons that are nearest to some texts, the best first. */
export function nearestTo(store: Store, texts: string[], filter: LessonFilter, limit: number): number[] {
  const terms = unique(texts.flatMap((text) => termsOf(text.slice(0, MAX_SEARCHED_CHARS))));
  return store.search.lessons(terms.slice(0, MAX_TERMS), filter, limit).map(({ card }) => card.id);
}
