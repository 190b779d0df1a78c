import { groupBy } from '../../core/collections.ts';
import type { Gap } from '../../core/insights.ts';
import type { Lesson } from '../../core/lesson.ts';
import { countOf } from '../../core/text.ts';
import { canRepeat } from './history.ts';

const MAX_EVIDENCE = 3;
const MAX_EXPLANATIONS = 5;
const MIN_TIMES_SAID = 3;
const MIN_CONFIDENCE = 0.7;

const mostFrequentFirst = (a: Lesson, b: Lesson): number => b.frequency - a.frequency;

export function repeatedExplanations(lessons: Lesson[]): Gap[] {
  const isRetyped = ({ kind, origin, frequency }: Lesson): boolean =>
    kind === 'semantic' && (origin === 'user' || origin === 'observed') && frequency >= MIN_TIMES_SAID;
  return lessons
    .filter((lesson) => canRepeat(lesson) && isRetyped(lesson))
    .sort(mostFrequentFirst)
    .slice(0, MAX_EXPLANATIONS)
    .map(({ id, project, text, frequency, status, evidence }) => ({
      kind: 'repeated-explanation',
      project,
      text: `You said the same thing in ${frequency} sessions${status === 'candidate' ? ', and it still awaits review' : ''}.`,
      evidence: evidence.slice(-MAX_EVIDENCE).reverse(),
      lessons: [id],
      suggestion: { kind: 'rule', name: `lesson-${id}`, text },
    }));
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
  return [...groupBy(doubtful.sort(mostFrequentFirst), ({ project }) => project)].map(([project, group]) => {
    const [{ id, text }] = group;
    return {
      kind: 'low-confidence',
      project,
      text: `Confidence is under ${MIN_CONFIDENCE} in ${countOf(group.length, 'active lesson')} that came up more than once.`,
      evidence: group.slice(0, MAX_EVIDENCE).flatMap(({ evidence }) => evidence.slice(-1)),
      lessons: group.map((lesson) => lesson.id),
      suggestion: { kind: 'rule', name: `lesson-${id}`, text },
    };
  });
}
