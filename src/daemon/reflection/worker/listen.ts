/** Hears what a person typed, in batches of one project's messages. A subject is a batch's first message. */

import { groupBy, unique } from '../../../core/collections.ts';
import { isOpen, OPEN } from '../../../core/lesson.ts';
import { remembering } from '../../../core/remembering.ts';
import { dayOf } from '../../../core/text.ts';
import type { KnownLesson } from '../../../reflect/known.ts';
import { batchesOf } from '../../../reflect/listen/batches.ts';
import { messagesIn, type TypedMessage } from '../../../reflect/listen/messages.ts';
import { Hearing, reviewHearing, type Said } from '../../../reflect/listen/review.ts';
import { recordLine } from '../../../reflect/prompt.ts';
import type { StoredMessage } from '../../../store/messages.ts';
import type { Store } from '../../../store/store.ts';
import { loadTrace } from '../../sessions/worker/trace.ts';
import { findingsBehind, knownIn, mayShow, nearestTo } from './known.ts';
import type { ModelWork, RequestDraft, Sources } from './work.ts';

/** A live session is heard a message at a time, so what goes with each must be little. */
const KNOWN = { least: 8, most: 60 };

type Place = Pick<StoredMessage, 'id' | 'session'>;
type Lookup = ReturnType<typeof knownIn>;

interface Shown {
  /** Numbered from 1. */
  messages: Place[];
  known: number[];
}

const subjectOf = ({ session, id }: Place): string => `${session} ${id}`;
const isHeard = (store: Store, id: string): boolean => store.requests.markOf('listen', id) !== undefined;
const heardIn = (store: Store, session: string): readonly TypedMessage[] => messagesIn(loadTrace(store, session).whole);

const unheardIn = ({ store, isExcluded }: Sources, project: string): StoredMessage[] =>
  store.messages.unheard(project).filter(({ folder }) => !isExcluded(folder));

/** By their numbers, without those that are gone. */
function saidAt({ store, maySend }: Sources, places: Place[], lookUp: Lookup): Map<number, Said> {
  const sessionNamed = remembering((id) => ({
    messages: maySend(id) ? heardIn(store, id) : [],
    stated: store.sessions
      .findingsOf(id)
      .filter(({ origin, detail }) => origin === 'user' && detail.kind === 'semantic'),
  }));
  return new Map(
    places.flatMap(({ id, session }, index) => {
      const { messages, stated } = sessionNamed(session);
      const message = messages.find(({ step }) => step.id === id);
      const guesses = stated.flatMap((finding) => {
        const lesson = finding.events.includes(id) && lookUp(store.anchors.holderOf(finding.id));
        return lesson ? { finding, lesson } : [];
      });
      return message ? [[index + 1, { ...message, session, guesses }]] : [];
    }),
  );
}

/** What the person said earlier: the nearest to these messages, and then the latest. */
function earlierRules(sources: Sources, project: string, said: Said[], lookUp: Lookup): KnownLesson[] {
  const { store } = sources;
  const limit = Math.min(KNOWN.most, KNOWN.least + said.length);
  const filter = { project, statuses: OPEN, kind: 'semantic', origin: 'user' } as const;
  const texts = said.map(({ text }) => text);
  const latest = store.lessons.list(filter).map(({ id }) => id);
  const guessed = new Set(said.flatMap(({ guesses }) => guesses.map(({ lesson }) => lesson)));
  const isInForce = (guess: KnownLesson): boolean =>
    guess.status !== 'candidate' && !guessed.has(guess) && said.some(({ step }) => step.at > guess.firstSeen);
  return unique([...nearestTo(store, texts, filter, limit), ...latest.reverse()])
    .flatMap((id) => lookUp(id) ?? [])
    .filter((lesson) => (lesson.isHeard || lesson.locked || isInForce(lesson)) && mayShow(sources, lesson))
    .slice(0, limit)
    .sort((a, b) => a.id - b.id);
}

function linesOf(messages: Map<number, Said>): string[] {
  return [...groupBy(messages, ([, { session }]) => session).values()].flatMap((numbered) => [
    recordLine({ session: dayOf(numbered[0][1].step.at) }),
    ...numbered.map(([n, { text, refused, guesses }]) => {
      const inUse = guesses.filter(
        ({ lesson }) => lesson.isGuess && isOpen(lesson.status) && lesson.status !== 'candidate',
      );
      return recordLine({
        n,
        refused: refused.join('; ') || undefined,
        user: text,
        guess: inUse.length > 0 ? inUse.map(({ lesson: { id, text: rule } }) => ({ id, text: rule })) : undefined,
      });
    }),
  ]);
}

function draftOf(sources: Sources, project: string, batch: [Place, ...Place[]]): RequestDraft<Shown> {
  const lookUp = knownIn(sources.store);
  const places = batch.map(({ id, session }) => ({ id, session }));
  const messages = saidAt(sources, places, lookUp);
  const known = earlierRules(sources, project, [...messages.values()], lookUp);
  return {
    subject: subjectOf(batch[0]),
    session: batch[0].session,
    covers: places.map(({ id }) => [id, '']),
    shown: { messages: places, known: known.map(({ id }) => id) },
    blocks:
      messages.size > 0
        ? { known: known.map(({ id, text }) => recordLine({ id, text })), messages: linesOf(messages) }
        : undefined,
  };
}

export const listen: ModelWork<Shown, Hearing> = {
  kind: 'listen',
  reply: Hearing,

  owed(sources, project) {
    // The project that was worked in last comes first. Within one, a later rule has to be heard after an earlier.
    const projects = groupBy(unheardIn(sources, project).reverse(), (message) => message.project);
    return [...projects.values()]
      .flatMap((messages) => batchesOf(messages.reverse()))
      .map(([first]) => subjectOf(first));
  },

  draw(sources, subject) {
    const project = sources.store.sessions.find(subject.slice(0, subject.indexOf(' ')))?.project;
    const unheard = project ? unheardIn(sources, project) : [];
    const first = unheard.findIndex((message) => subjectOf(message) === subject);
    const [batch] = first < 0 ? [] : batchesOf(unheard.slice(first));
    return batch && draftOf(sources, batch[0].project, batch);
  },

  drawSession(sources, session, anew) {
    const { store, maySend } = sources;
    const project = store.sessions.find(session)?.project;
    if (!project || !maySend(session)) return [];
    const messages = heardIn(store, session)
      .filter(({ step }) => anew || !isHeard(store, step.id))
      .map(({ step, text }) => ({ id: step.id, session, bytes: Buffer.byteLength(text) }));
    return batchesOf(messages).map((batch) => draftOf(sources, project, batch));
  },

  judge(sources, shown, reply) {
    const { store } = sources;
    const lookUp = knownIn(store);
    const justHeard = new Set(shown.messages.map(({ id }) => id));
    return reviewHearing(reply, {
      messages: saidAt(sources, shown.messages, lookUp),
      known: shown.known.flatMap((id) => lookUp(id) ?? []),
      isAllHeard: (lesson) =>
        findingsBehind(store, lesson)
          .flatMap(({ events }) => events)
          .every((id) => justHeard.has(id) || isHeard(store, id)),
    });
  },
};
