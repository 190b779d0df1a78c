/** Weeds what was inferred, in batches of one project's lessons. */

import { groupBy, unique, uniqueBy } from '../../../core/collections.ts';
import type { Finding } from '../../../core/finding.ts';
import { isOpen, type Lesson } from '../../../core/lesson.ts';
import { EVERYWHERE } from '../../../core/project.ts';
import { remembering } from '../../../core/remembering.ts';
import type { Session, Step } from '../../../core/session.ts';
import { compareText } from '../../../core/text.ts';
import { wordingOf } from '../../../memory/dismissals.ts';
import { isUsersOwn, type KnownLesson, restsOnWords } from '../../../reflect/known.ts';
import { recordLine } from '../../../reflect/prompt.ts';
import { aftermathOf, recordOfStep } from '../../../reflect/scene.ts';
import { reviewVetting, Vetting } from '../../../reflect/vet/review.ts';
import { loadTrace } from '../../sessions/worker/trace.ts';
import { inBatches } from './batches.ts';
import { findingsBehind, knownIn, mayShow, nearestTo } from './known.ts';
import type { ModelWork, Sources } from './work.ts';

const BATCH_LESSONS = 12;
const MAX_OTHERS = 12;
/** A pitfall claims to last, which takes a second session to judge. */
const SCENES = { pitfall: 2, other: 1 };
const MAX_SCENE_STEPS = 6;

interface Shown {
  lessons: [id: number, wording: string][];
  others: number[];
}

/** A lesson is vetted once in each wording, and a pitfall once more when it has come back. */
const markOf = ({ kind, text, frequency }: Lesson): string =>
  `${wordingOf(text)}${kind === 'gotcha' && frequency > 1 ? ' again' : ''}`;

/** The sessions that a lesson came from, the latest first, if they have ended and may be sent. */
const witnessesOf = ({ store, maySend }: Sources, { evidence }: KnownLesson): string[] =>
  evidence
    .flatMap(({ session }) => session ?? [])
    .filter((id) => maySend(id) && store.sessions.find(id)?.complete && !store.archives.isThinned(id))
    .reverse();

function isInferred({ store }: Sources, lesson: KnownLesson): boolean {
  if (!isOpen(lesson.status) || isUsersOwn(lesson) || restsOnWords(lesson)) return false;
  const isStated = ({ origin, trusted }: Finding): boolean => origin === 'user' && trusted;
  return lesson.origin !== 'user' || (!lesson.isHeard && !findingsBehind(store, lesson).some(isStated));
}

/** By the fold that makes them. What keywords took from a message waits for `listen`, which may well settle it. */
function unvetted(sources: Sources, project: string): Map<string | undefined, KnownLesson[]> {
  const { store } = sources;
  const lookUp = knownIn(store);
  const unheard = new Set(store.messages.unheard(project).map(({ session }) => session));
  const lessons = store.lessons
    .list({ project, statuses: ['active', 'candidate'] })
    .filter((lesson) => store.requests.markOf('vet', String(lesson.id)) !== markOf(lesson))
    .flatMap(({ id }) => lookUp(id) ?? [])
    .filter(({ kind, evidence }) => kind !== 'semantic' || !evidence.some(({ session }) => unheard.has(session ?? '')))
    .filter((lesson) => isInferred(sources, lesson) && witnessesOf(sources, lesson).length > 0);
  // Pitfalls are told the most, and lessons of one kind are the likeliest to repeat each other.
  const sorted = lessons.sort(
    (a, b) => Number(b.kind === 'gotcha') - Number(a.kind === 'gotcha') || compareText(a.kind, b.kind) || a.id - b.id,
  );
  return groupBy(sorted, ({ id }) => store.lessons.placeOf(id)?.fold);
}

/** The step that a lesson quotes, the others that it was read from, and for a pitfall what followed. */
function sceneOf({ id, steps }: Session, lesson: KnownLesson, findings: Finding[]): Step[] {
  const quoted = lesson.evidence.find(({ session }) => session === id);
  const events = findings.find(({ evidence }) => evidence.session === id)?.events ?? [];
  const first =
    steps.find((step) => events.includes(step.id)) ??
    steps.find((step) =>
      [step, step.kind === 'call' ? step.result : undefined].some((each) => each?.uuid === quoted?.uuid),
    );
  if (!first) return [];
  const read = steps.filter((step) => events.includes(step.id));
  const followed = first.kind === 'call' && lesson.kind === 'gotcha' ? aftermathOf(first, steps) : [];
  const chosen = unique([first, ...read.slice(-2), ...followed, ...read]).slice(0, MAX_SCENE_STEPS);
  return steps.filter((step) => chosen.includes(step));
}

/** How much a lesson has to be worth depends on how often it is told. */
function whenTold({ store }: Sources, { id, kind, status }: KnownLesson): string {
  if (status === 'candidate') return 'if the user keeps it';
  if (store.lessons.cardOf(id)?.rank) return 'every session';
  return kind === 'gotcha' ? 'at the same failure' : 'when its subject comes up';
}

function linesOf(sources: Sources, lesson: KnownLesson, sessionNamed: (id: string) => Session): string[] {
  const { id, kind, frequency, detail } = lesson;
  const text = detail.kind === 'gotcha' && detail.explanation ? `${lesson.text} ${detail.explanation}` : lesson.text;
  const findings = findingsBehind(sources.store, lesson);
  const scenes = witnessesOf(sources, lesson)
    .slice(0, kind === 'gotcha' ? SCENES.pitfall : SCENES.other)
    .map(sessionNamed)
    .map((session) => sceneOf(session, lesson, findings).map((step) => recordOfStep(session, step)))
    .filter((scene) => scene.length > 0);
  return [
    recordLine({ id, kind, told: whenTold(sources, lesson), sessions: frequency, text }),
    ...scenes.map((scene) => recordLine({ scene })),
  ];
}

const batches = inBatches(BATCH_LESSONS, unvetted);

export const vet: ModelWork<Shown, Vetting> = {
  kind: 'vet',
  reply: Vetting,

  owed: batches.owed,

  draw(sources, subject) {
    const { store } = sources;
    const drawn = batches.batchOf(sources, subject);
    if (!drawn) return undefined;
    const { project, batch } = drawn;

    const lookUp = knownIn(store);
    const near = batch.flatMap(({ text }) => nearestTo(store, [text], { project, statuses: ['active'] }, 2));
    const others = uniqueBy(
      near.flatMap((id) => (batch.some((lesson) => lesson.id === id) ? [] : (lookUp(id) ?? []))),
      ({ id }) => id,
    )
      .filter((lesson) => mayShow(sources, lesson) && (project !== EVERYWHERE || lesson.scope === 'global'))
      .slice(0, MAX_OTHERS);
    const sessionNamed = remembering((id) => loadTrace(store, id).whole);
    return {
      subject,
      session: witnessesOf(sources, batch[0])[0] ?? '',
      covers: batch.map((lesson) => [String(lesson.id), markOf(lesson)]),
      shown: { lessons: batch.map(({ id, text }) => [id, wordingOf(text)]), others: others.map(({ id }) => id) },
      blocks: {
        known: others.map(({ id, text }) => recordLine({ id, text })),
        lessons: batch.flatMap((lesson) => linesOf(sources, lesson, sessionNamed)),
      },
    };
  },

  judge(sources, { lessons, others }, reply) {
    const lookUp = knownIn(sources.store);
    return reviewVetting(reply, {
      lessons: lessons.flatMap(([id, wording]) => {
        const lesson = lookUp(id);
        return lesson && wordingOf(lesson.text) === wording && isInferred(sources, lesson) ? lesson : [];
      }),
      shown: [...lessons.map(([id]) => id), ...others].flatMap((id) => lookUp(id) ?? []),
    });
  },
};
