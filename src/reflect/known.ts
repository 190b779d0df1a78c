import type { Lesson } from '../core/lesson.ts';

/** A lesson that is already stored. */
export interface KnownLesson extends Lesson {
  /** The user added, imported, kept, edited or enforced it, or asked in so many words that it be remembered. */
  locked: boolean;
  /** A model worded it from what the user typed. */
  isHeard: boolean;
  /** Keywords alone took it for a rule of the user's. */
  isGuess: boolean;
}

/** A model that has read tool output may never change these. */
export const isUsersOwn = ({ locked, origin, status }: KnownLesson): boolean =>
  locked || (origin === 'user' && status !== 'candidate');

/** A fact or decision of a model's is in use only when it was drawn from what the user typed. */
export const restsOnWords = ({ origin, kind, status }: KnownLesson): boolean =>
  origin === 'model' && status !== 'candidate' && (kind === 'semantic' || kind === 'decision');
