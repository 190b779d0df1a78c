import type { Finding } from '../../core/finding.ts';
import { similarity, termsOf } from '../../core/terms.ts';
import { comparable } from '../../detect/grounds.ts';
import { relate } from '../../language/relations.ts';
import type { KnownLesson } from '../known.ts';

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
