import { groupBy, unique, uniqueBy } from '../../core/collections.ts';
import { type Lesson, Status } from '../../core/lesson.ts';
import { type Session, stepsOf } from '../../core/session.ts';
import { termsOf } from '../../core/terms.ts';
import { digestOf } from '../../reflect/digest.ts';
import { isEligible } from '../../reflect/eligibility.ts';
import { bytesOf, type Prompt, promptOf, recordLine } from '../../reflect/prompt.ts';
import type { Reply } from '../../reflect/reply.ts';
import type { Memory } from '../../reflect/review/changes.ts';
import { type Case, type Ruling, review } from '../../reflect/review/index.ts';
import { isOpen, type Known } from '../../reflect/review/known.ts';
import type { Store } from '../../store/store.ts';
import { loadTrace } from './trace.ts';

const MAX_KNOWN = 25;
const MAX_TERMS = 200;

export interface Digested {
  /** Absent when the session holds nothing new to read. */
  request?: { prompt: Prompt; bytes: number; shown: Case['shown'] };
  /** The record time up to which it goes. */
  through: string;
}

/** The sessions that are owed a reflection, the latest first. */
export function backlog(store: Store, minMessages: number): string[] {
  return store.reflections
    .unread()
    .filter((session) => isEligible(session, minMessages, () => store.sessions.findingsOf(session.id)))
    .map(({ id }) => id);
}

function knownAmong(store: Store, lessons: Lesson[]): Known[] {
  const byTheUser = store.journal.aboutLessons().filter(({ type }) => type !== 'inspection' && type !== 'retraction');
  const steered = new Set(byTheUser.flatMap((entry) => ('lesson' in entry ? entry.lesson : [])));
  return lessons.map((lesson) => {
    const { id, aliases, origin, status, source } = lesson;
    // A candidate in the user's words is only a detector's guess.
    const isStated = origin === 'imported' || source !== undefined || (origin === 'user' && status !== 'candidate');
    return { ...lesson, locked: isStated || [id, ...aliases].some((each) => steered.has(each)) };
  });
}

/** What the detectors made of this session, its candidates too, and then the lessons nearest to what was said in it. */
function nearestTo(store: Store, session: Session, project: string, since: string): Known[] {
  const own = store.sessions.findingsOf(session.id).flatMap(({ id }) => store.anchors.holderOf(id) ?? []);
  const said = stepsOf(session, 'words').flatMap(({ at, text }) => (at > since ? termsOf(text.slice(0, 1000)) : []));
  const filter = { project, statuses: ['active', 'dormant', 'candidate'] as const };
  const near = store.search.lessons(unique(said).slice(0, MAX_TERMS), filter, MAX_KNOWN).map(({ card }) => card.id);
  const ids = unique([...own.slice(0, MAX_KNOWN / 2), ...near]).slice(0, MAX_KNOWN);
  return knownAmong(
    store,
    uniqueBy(
      ids.flatMap((id) => store.lessons.find(id) ?? []),
      ({ id }) => id,
    ),
  ).filter(isOpen);
}

/** The request for a session's steps after `since`. There is none for a session that is headless or excluded. */
export function digest(store: Store, { id, since }: { id: string; since: string }): Digested {
  const stored = store.sessions.find(id);
  if (!stored) return { through: since };
  const { session, whole } = loadTrace(store, id);
  const through = session.endedAt > stored.endedAt ? session.endedAt : stored.endedAt;
  const { lines, events } = digestOf(whole, since);
  if (stored.headless || session.headless || lines.length === 0) return { through };

  const known = nearestTo(store, whole, stored.project, since);
  const prompt = promptOf({
    known: known.map(({ id: lesson, kind, status, locked, text }) =>
      recordLine({ id: lesson, kind, status, locked: locked || undefined, text }),
    ),
    trace: lines,
  });
  return {
    through,
    request: { prompt, bytes: bytesOf(prompt), shown: { events, lessons: known.map((lesson) => lesson.id) } },
  };
}

function memoryOf(store: Store, project: string): Memory {
  let described: Map<number | undefined, { key: string }[]> | undefined;
  function describedFindings(): NonNullable<typeof described> {
    const findings = [
      ...store.journal.findingsIn(project).flatMap((entry) => entry.findings),
      ...store.sessions.findings(project, 'project'),
    ];
    const mergingByKey = findings.filter(
      ({ detail }) => detail.kind !== 'semantic' && !('sighting' in detail || 'run' in detail),
    );
    return groupBy(mergingByKey, ({ id }) => store.anchors.holderOf(id));
  }
  return {
    lessons: knownAmong(store, store.lessons.list({ project, statuses: Status.options })),
    keysOf: ({ id }) => (described ??= describedFindings()).get(id)?.map(({ key }) => key) ?? [],
  };
}

/** Judges a reply by the trace and the lessons as they are now, so what was forgotten during the call grounds nothing. */
export function rulings(
  store: Store,
  { id, reply, shown }: { id: string; reply: Reply; shown: Case['shown'] },
): Ruling[] {
  const stored = store.sessions.find(id);
  if (!stored) return [];
  const session = loadTrace(store, id).whole;
  return review(reply, {
    session,
    shown,
    detected: store.sessions.findingsOf(id),
    memory: memoryOf(store, stored.project),
  });
}
