import type { Card } from '../../core/lesson.ts';
import type { FinishedCall } from '../../core/session.ts';
import { answerKeysOf, classify, diagnose } from '../../detect/pitfalls/causes/index.ts';
import { failureMessage, isTriedIn } from '../../recall/failure.ts';
import { type Message } from '../../recall/message.ts';
import type { Runtime } from '../runtime.ts';
import type { Audience } from './audience.ts';
import { CALLS, type Context, tally } from './contexts.ts';

/** After this many more calls, a lesson lies too far back in the context to be counted on. */
const CALLS_IN_VIEW = 20;

export function answerResult({ store }: Runtime, audience: Audience, context: Context, call: FinishedCall): Message {
  const diagnoses = diagnose(call, audience.root);
  const failureClass = classify(call, audience.root, diagnoses);
  const answersTo = (key: string): Card[] =>
    store.lessons.cardsFor(key, audience.projectId).filter((card) => audience.fits(card) && !isTriedIn(call, card));
  const calls = tally(context, CALLS);
  return failureMessage({
    cards: answerKeysOf(call, audience.root, diagnoses).flatMap((keys) => keys.flatMap(answersTo).slice(0, 1)),
    isInView: (id) => context.lessons.has(id) && calls - (context.toldAtCall.get(id) ?? 0) <= CALLS_IN_VIEW,
    failureClass,
    repeats: failureClass ? tally(context, failureClass) : 0,
    heard: context,
  });
}
