import type { Input, Output } from '../../core/api/index.ts';
import type { Lesson } from '../../core/lesson.ts';
import { KIND_NAMES } from '../../core/lesson-words.ts';
import { countOf } from '../../core/text.ts';
import { type Invocation, report } from '../command.ts';
import { noteStaleness } from '../sync.ts';
import { dim } from '../terminal.ts';
import { lessonWithTraits } from '../views/lesson.ts';

type Filter = Pick<Input<'GET /v1/lessons'>, 'status' | 'kind'>;

const READING_ORDER = ['semantic', 'gotcha', 'procedural', 'decision', 'episodic'];

const inReadingOrder = (a: Lesson, b: Lesson): number =>
  READING_ORDER.indexOf(a.kind) - READING_ORDER.indexOf(b.kind) || b.frequency - a.frequency || a.id - b.id;

export async function run(invocation: Invocation<Filter & { all?: boolean }>): Promise<void> {
  const { api, options, place } = invocation;
  const status = options.status ?? (options.all ? 'all' : 'active');
  // The names that are printed work as well as those of the API.
  const kind = (Object.entries(KIND_NAMES).find(([, name]) => name === options.kind)?.[0] ??
    options.kind) as Filter['kind'];
  const filter = { ...(options.all && !place.project ? {} : place), status, kind, limit: 1000 };

  const lessons: Lesson[] = [];
  for (let cursor: string | null = '0'; cursor !== null; ) {
    const page: Output<'GET /v1/lessons'> = await api('GET /v1/lessons', { ...filter, cursor });
    lessons.push(...page.lessons);
    cursor = page.next;
  }

  const noun = status === 'all' ? 'lesson' : `${status} lesson`;
  report(invocation, { lessons }, () =>
    lessons.length === 0
      ? [`No ${noun}s here. \`saidonce list --all\` shows every project.`]
      : [...lessons.toSorted(inReadingOrder).flatMap(lessonWithTraits), '', dim(`${countOf(lessons.length, noun)}.`)],
  );
  await noteStaleness(invocation, lessons.length === 0);
}
