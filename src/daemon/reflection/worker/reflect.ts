/** Reflects on the digest of a session that has ended. A subject is a session. */

import { groupBy, unique } from '../../../core/collections.ts';
import { isOpen, OPEN } from '../../../core/lesson.ts';
import { type Session, stepsOf } from '../../../core/session.ts';
import { digestOf } from '../../../reflect/digest.ts';
import { isEligible } from '../../../reflect/eligibility.ts';
import { isUsersOwn, type KnownLesson } from '../../../reflect/known.ts';
import { recordLine } from '../../../reflect/prompt.ts';
import { Reflection } from '../../../reflect/reply.ts';
import type { ProjectLessons } from '../../../reflect/review/changes.ts';
import { type ReviewInput, reviewReflection } from '../../../reflect/review/index.ts';
import type { Store } from '../../../store/store.ts';
import { loadTrace } from '../../sessions/worker/trace.ts';
import { knownIn, mayShow, nearestTo } from './known.ts';
import type { ModelWork, RequestDraft, Sources } from './work.ts';

const MAX_KNOWN = 16;

type Shown = ReviewInput['shown'] & { session: string };

/** What the detectors made of this session, and then the lessons nearest to what was said in it. */
function knownFor(sources: Sources, session: Session, project: string, since: string): KnownLesson[] {
  const { store } = sources;
  const lookUp = knownIn(store);
  const own = store.sessions.findingsOf(session.id).flatMap(({ id }) => store.anchors.holderOf(id) ?? []);
  const said = stepsOf(session, 'words').flatMap(({ at, text }) => (at > since ? text : []));
  const near = nearestTo(store, said, { project, statuses: OPEN }, MAX_KNOWN);
  const lessons = [...unique(own).slice(0, MAX_KNOWN / 2), ...near].flatMap((id) => lookUp(id) ?? []);
  return unique(lessons)
    .filter(
      (lesson) =>
        isOpen(lesson.status) && !(lesson.isGuess && lesson.status === 'candidate') && mayShow(sources, lesson),
    )
    .slice(0, MAX_KNOWN);
}

/** The request for a session's steps after `since`. */
function draftOf(sources: Sources, id: string, since: string): RequestDraft<Shown> | undefined {
  const { store, maySend } = sources;
  const stored = store.sessions.find(id);
  if (!stored || !maySend(id)) return undefined;
  const { session, whole } = loadTrace(store, id);
  const { lines, events } = digestOf(whole, since);
  const known = knownFor(sources, whole, stored.project, since);
  const knownLines = known.map((lesson) => {
    const { id: number, kind, status, text } = lesson;
    return recordLine({ id: number, kind, status, locked: isUsersOwn(lesson) || undefined, text });
  });
  return {
    subject: id,
    session: id,
    covers: [[id, session.endedAt > stored.endedAt ? session.endedAt : stored.endedAt]],
    shown: { session: id, events, lessons: known.map((lesson) => lesson.id) },
    blocks: session.headless || lines.length === 0 ? undefined : { known: knownLines, trace: lines },
  };
}

const readUpTo = ({ store }: Sources, session: string): string => store.requests.markOf('reflect', session) ?? '';

function memoryOf(store: Store, project: string): ProjectLessons {
  const lookUp = knownIn(store);
  let described: Map<number | undefined, { key: string }[]> | undefined;
  function describedFindings(): NonNullable<typeof described> {
    const findings = [
      ...store.journal.findingsIn(project).flatMap((entry) => entry.findings),
      ...store.sessions.findings(project, 'project'),
    ];
    const mergingByKey = findings.filter(
      ({ detail }) => detail.kind !== 'semantic' && !('claim' in detail || 'run' in detail),
    );
    return groupBy(mergingByKey, ({ id }) => store.anchors.holderOf(id));
  }
  return {
    lessons: store.lessons.list({ project }).flatMap(({ id }) => lookUp(id) ?? []),
    keysOf: ({ id }) => (described ??= describedFindings()).get(id)?.map(({ key }) => key) ?? [],
  };
}

export const reflect: ModelWork<Shown, Reflection> = {
  kind: 'reflect',
  reply: Reflection,
  summaryOf: (reply) => reply.session_summary,

  owed({ store, settings, isExcluded }, project) {
    return store.requests
      .unreadSessions(project)
      .filter(({ folder }) => !isExcluded(folder))
      .filter((session) => isEligible(session, settings.model.minMessages, () => store.sessions.findingsOf(session.id)))
      .map(({ id }) => id);
  },

  draw: (sources, session) => draftOf(sources, session, readUpTo(sources, session)),

  drawSession: (sources, session, anew) =>
    [draftOf(sources, session, anew ? '' : readUpTo(sources, session)) ?? []].flat(),

  judge({ store, maySend }, shown, reply) {
    const stored = store.sessions.find(shown.session);
    if (!stored || !maySend(stored.id)) return [];
    return reviewReflection(reply, {
      session: loadTrace(store, stored.id).whole,
      shown,
      detected: store.sessions.findingsOf(stored.id),
      memory: memoryOf(store, stored.project),
    });
  },
};
