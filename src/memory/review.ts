import type { ReviewItem } from '../core/api/steering.ts';
import { groupBy, uniqueBy } from '../core/collections.ts';
import type { Edit, Entry } from '../core/journal.ts';
import { isInUse, type Lesson } from '../core/lesson.ts';
import { compareText, countOf } from '../core/text.ts';
import { undoneIn } from './happenings.ts';
import { subjectOf } from './insights/repeats.ts';

type Choice = ReviewItem['choices'][number];
type Decided = (lesson: Lesson) => Edit;

const keep = ({ id }: Lesson): Choice['edits'][number] => ({ id, status: 'active' });
const drop = ({ id }: Lesson): Choice['edits'][number] => ({ id, status: 'rejected' });

const bestFirst = (a: Lesson, b: Lesson): number =>
  b.confidence - a.confidence || b.frequency - a.frequency || compareText(b.lastSeen, a.lastSeen) || a.id - b.id;

const isHabit = ({ detail }: Lesson): boolean => detail.kind === 'semantic' && detail.category === 'habit';

function candidateItem(lesson: Lesson): ReviewItem {
  const choices: Choice[] = [
    { name: 'keep', label: 'Keep it', edits: [keep(lesson)] },
    { name: 'drop', label: 'Drop it', edits: [drop(lesson)] },
    { name: 'global', label: 'Keep it for all projects', edits: [{ ...keep(lesson), scope: 'global' }] },
  ];
  return {
    type: isHabit(lesson) ? 'habit' : 'candidate',
    question: isHabit(lesson)
      ? `You typed this in ${countOf(lesson.frequency, 'session')}. Make it a rule?`
      : 'Should the agent be told this?',
    lesson,
    others: [],
    choices: choices.filter(({ name }) => name !== 'global' || lesson.scope !== 'global'),
  };
}

/** Two candidates that disagree can each be judged alone. A conflict matters once one of them is being told. */
function conflictItems(lessons: Lesson[]): ReviewItem[] {
  const byId = new Map(lessons.map((lesson) => [lesson.id, lesson]));
  return lessons.flatMap((lesson) =>
    lesson.conflicts.flatMap((id): ReviewItem | [] => {
      const other = byId.get(id);
      const isLater = other && (compareText(lesson.firstSeen, other.firstSeen) || lesson.id - id) > 0;
      if (!other || !isLater || ![lesson, other].some(({ status }) => isInUse(status))) return [];
      const choices: Choice[] = [
        {
          name: 'keep',
          label: `Keep #${lesson.id}, the later one`,
          edits: [keep(lesson), { id, status: 'superseded' }],
        },
        { name: 'drop', label: `Keep #${id}, the earlier one`, edits: [drop(lesson), keep(other)] },
        { name: 'both', label: 'Keep both', edits: [keep(other), keep(lesson)] },
      ];
      return {
        type: 'conflict',
        question: 'These two may contradict each other. Which holds?',
        lesson,
        others: [other],
        choices,
      };
    }),
  );
}

function remedyItems(lessons: Lesson[], decided: Decided): ReviewItem[] {
  return lessons.flatMap((lesson): ReviewItem | [] => {
    const { id, detail, status } = lesson;
    if (status !== 'active' || detail.kind !== 'gotcha' || !detail.heldBack || decided(lesson).approved !== undefined)
      return [];
    return {
      type: 'remedy',
      question: `This remedy skips a check, forces or escalates: ${detail.heldBack}. May the agent be told?`,
      lesson,
      others: [],
      choices: [
        { name: 'keep', label: 'Tell the remedy too', edits: [{ id, approved: true }] },
        { name: 'drop', label: 'Give only the warning', edits: [{ id, approved: false }] },
      ],
    };
  });
}

function globalItems(all: Lesson[], isShown: (lesson: Lesson) => boolean, decided: Decided): ReviewItem[] {
  const general = all.filter(
    ({ kind, status, source }) => (kind === 'semantic' || kind === 'gotcha') && status === 'active' && !source,
  );
  return [...groupBy(general, subjectOf).values()].flatMap((same): ReviewItem | [] => {
    const twins = uniqueBy(same, ({ project }) => project);
    const lesson = twins.find(isShown);
    if (!lesson || twins.length < 2 || same.some((twin) => twin.scope === 'global' || decided(twin).scope)) return [];
    const others = twins.filter((twin) => twin !== lesson);
    const retire = others.map(({ id }) => ({ id, status: 'superseded' as const }));
    return {
      type: 'global',
      question: `This was learned in ${twins.map(({ project }) => project).join(' and ')}. Does it hold everywhere?`,
      lesson,
      others,
      choices: [
        { name: 'global', label: 'Make it global', edits: [{ id: lesson.id, scope: 'global' }, ...retire] },
        { name: 'keep', label: 'Keep it to these projects', edits: [{ id: lesson.id, scope: 'project' }] },
      ],
    };
  });
}

function decisionsIn(journal: Entry[]): Decided {
  const undone = undoneIn(journal);
  const standing = journal.filter((entry) => entry.type === 'edit').filter(({ id }) => !undone.has(id));
  const edits = groupBy(standing, ({ lesson }) => lesson);
  return ({ id, aliases }) =>
    Object.assign({}, ...[...aliases, id].flatMap((each) => edits.get(each) ?? []).map(({ edit }) => edit));
}

/** What awaits the user, the most worthwhile first. `all` are the lessons of every project that are in use or candidates. */
export function reviewQueue(all: Lesson[], isShown: (lesson: Lesson) => boolean, journal: Entry[]): ReviewItem[] {
  const decided = decisionsIn(journal);
  const sorted = all.toSorted(bestFirst);
  const lessons = sorted.filter(isShown);
  const conflicts = conflictItems(lessons);
  const inConflict = new Set(conflicts.flatMap(({ lesson, others }) => [lesson, ...others]));
  const candidates = lessons.filter((lesson) => lesson.status === 'candidate' && !inConflict.has(lesson));
  return [
    ...candidates
      .filter(isHabit)
      .sort((a, b) => b.frequency - a.frequency)
      .map(candidateItem),
    ...conflicts,
    ...globalItems(sorted, isShown, decided),
    ...remedyItems(lessons, decided),
    ...candidates.filter((lesson) => !isHabit(lesson)).map(candidateItem),
  ];
}
