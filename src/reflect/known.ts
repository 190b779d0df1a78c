import type { Finding } from '../core/finding.ts';
import type { Lesson } from '../core/lesson.ts';
import { similarity, termsOf } from '../core/terms.ts';
import { comparable } from '../detect/grounds.ts';
import { relate } from '../language/relations.ts';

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

const MIN_LIKENESS = 0.6;

/** The fold would make one rule of the two. */
export const isSameRule = (lesson: KnownLesson, { text }: Finding): boolean =>
  lesson.kind === 'semantic' && relate(lesson.text, text) === 'same';

export function contradicts(lesson: KnownLesson, { text }: Finding): boolean {
  return lesson.kind === 'semantic' && ['opposite', 'tension'].includes(relate(lesson.text, text));
}

/** In much the same words, and not to the contrary. */
export function resembles(lesson: KnownLesson, finding: Finding): boolean {
  const likeness = similarity(new Set(termsOf(lesson.text)), new Set(termsOf(finding.text)));
  return isSameRule(lesson, finding) || (likeness >= MIN_LIKENESS && !contradicts(lesson, finding));
}

/** Whether a lesson was read from the same words or the same failure as a finding. */
export function sharesEvidence(lesson: KnownLesson, { evidence, detail }: Finding): boolean {
  const ours = comparable(evidence.quote);
  const isOfCall = detail.kind === 'gotcha' || detail.kind === 'episodic';
  return lesson.evidence.some(({ session, uuid, at, quote }) => {
    if (session !== evidence.session || uuid !== evidence.uuid || at !== evidence.at) return false;
    // One message may state several rules.
    return isOfCall || comparable(quote).includes(ours) || ours.includes(comparable(quote));
  });
}
