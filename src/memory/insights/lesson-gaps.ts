import { groupBy } from '../../core/collections.ts';
import type { Gap } from '../../core/insights.ts';
import type { Lesson } from '../../core/lesson.ts';
import { countOf } from '../../core/text.ts';
import { audienceOf, canRepeat } from './history.ts';

const MAX_EVIDENCE = 3;
const MAX_EXPLANATIONS_A_PROJECT = 3;
const MIN_TIMES_SAID = 3;
const MIN_CONFIDENCE = 0.7;

const mostFrequentFirst = (a: Lesson, b: Lesson): number => b.frequency - a.frequency;

export function repeatedExplanations(lessons: Lesson[]): Gap[] {
  const isRetyped = ({ kind, origin, frequency }: Lesson): boolean =>
    kind === 'semantic' && (origin === 'user' || origin === 'observed') && frequency >= MIN_TIMES_SAID;
  const retyped = lessons.filter((lesson) => canRepeat(lesson) && isRetyped(lesson)).sort(mostFrequentFirst);
  return [...groupBy(retyped, audienceOf)].flatMap(([project, group]) =>
    group.slice(0, MAX_EXPLANATIONS_A_PROJECT).map(({ id, text, frequency, status, evidence }) => ({
      kind: 'repeated-explanation',
      project,
      text: `You said the same thing in ${frequency} sessions${status === 'candidate' ? ', and it still awaits review' : ''}.`,
      evidence: evidence.slice(-MAX_EVIDENCE).reverse(),
      lessons: [id],
      suggestion: { kind: 'rule', name: `lesson-${id}`, text },
    })),
  );
}

/** Lessons that matter, because they come up, and that are in use although we are unsure of them. */
export function doubtfulLessons(lessons: Lesson[]): Gap[] {
  const doubtful = lessons.filter(
    (lesson) =>
      canRepeat(lesson) &&
      lesson.status === 'active' &&
      lesson.confidence < MIN_CONFIDENCE &&
      (lesson.frequency > 1 || lesson.uses > 0),
  );
  const [commonest] = doubtful.sort(mostFrequentFirst);
  if (!commonest) return [];
  const project = audienceOf(commonest);
  return [
    {
      kind: 'low-confidence',
      project: doubtful.every((lesson) => audienceOf(lesson) === project) ? project : null,
      text: `Confidence is under ${MIN_CONFIDENCE} in ${countOf(doubtful.length, 'active lesson')} that came up more than once. Confirm the commonest, or forget it.`,
      evidence: commonest.evidence.slice(-MAX_EVIDENCE).reverse(),
      lessons: doubtful.map(({ id }) => id),
      suggestion: { kind: 'rule', name: `lesson-${commonest.id}`, text: commonest.text },
    },
  ];
}
