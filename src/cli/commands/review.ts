import type { Api } from '../../core/api/index.ts';
import type { ReviewItem } from '../../core/api/steering.ts';
import { MAX_LESSON_CHARS } from '../../core/lesson.ts';
import { whereOf } from '../../core/lesson-words.ts';
import { keyOf } from '../../core/review.ts';
import { countOf, plain } from '../../core/text.ts';
import { confirm, type Invocation, isInteractive, report } from '../command.ts';
import { bold, dim, print, wrap } from '../terminal.ts';
import { aside, leftOutLines, lessonWithQuote } from '../views/lesson.ts';

type Edits = ReviewItem['choices'][number]['edits'];

const BATCH = 10;

const isCandidate = ({ type }: ReviewItem): boolean => type === 'candidate' || type === 'habit';
const keeping = ({ choices }: ReviewItem): Edits => choices.find(({ name }) => name === 'keep')?.edits ?? [];

const lessonLines = ({ lesson, others }: ReviewItem): string[] =>
  [lesson, ...others].flatMap((each) => [...lessonWithQuote(each), aside(`for ${whereOf(each)}`)]);

async function apply(api: Api, edits: Edits): Promise<void> {
  for (const edit of edits) await api('PATCH /v1/lessons/:id', edit);
}

/** A rule that was just kept may be one for which there is no room. */
const leftOutNow = async ({ api, place }: Invocation): Promise<string[]> =>
  leftOutLines((await api('GET /v1/context', place)).leftOut);

/** Undefined when the user wants to stop. */
async function askAbout(item: ReviewItem): Promise<Edits | undefined> {
  const { select, text } = await import('@clack/prompts');
  const options = [
    ...item.choices.map(({ name, label }) => ({ value: String(name), label })),
    ...(isCandidate(item) ? [{ value: 'edit', label: 'Reword it, and keep it' }] : []),
    { value: 'skip', label: 'Decide later' },
  ];
  const answer = await select({ message: plain(item.question), options });
  if (typeof answer !== 'string') return undefined;
  if (answer !== 'edit') return item.choices.find(({ name }) => name === answer)?.edits ?? [];

  const validate = (typed = ''): string | undefined =>
    typed.trim() && typed.length <= MAX_LESSON_CHARS ? undefined : `A lesson is 1 to ${MAX_LESSON_CHARS} characters.`;
  const reworded = await text({ message: 'What should the agent be told?', initialValue: item.lesson.text, validate });
  return typeof reworded === 'string' ? keeping(item).map((edit) => ({ ...edit, text: reworded })) : askAbout(item);
}

async function walkThrough(invocation: Invocation): Promise<void> {
  const seen = new Set<string>();
  let decided = 0;
  for (;;) {
    // Asked for anew each time, because one decision can settle another.
    const { items, total } = await invocation.api('GET /v1/review', {
      ...invocation.place,
      limit: Math.min(1000, seen.size + 1),
    });
    const item = items.find((each) => !seen.has(keyOf(each)));
    const waiting = total - items.filter((each) => seen.has(keyOf(each))).length;
    const endsBatch = seen.size > 0 && seen.size % BATCH === 0;
    if (!item || (endsBatch && !(await confirm(invocation, `${waiting} more await review. Go on?`)))) break;

    print(
      '',
      dim(`${seen.size + 1} of ${seen.size + Math.min(waiting, BATCH - (seen.size % BATCH))}`),
      ...lessonLines(item),
    );
    const edits = await askAbout(item);
    if (!edits) break;
    await apply(invocation.api, edits);
    seen.add(keyOf(item));
    decided += Number(edits.length > 0);
  }
  print(
    '',
    `${countOf(decided, 'decision')} made. \`saidonce undo ID\` takes one back.`,
    ...(await leftOutNow(invocation)),
  );
}

export async function run(invocation: Invocation): Promise<void> {
  const { api, options, place } = invocation;
  const queue = await api('GET /v1/review', { ...place, limit: BATCH });
  if (queue.total === 0)
    return report(invocation, queue, () => ['Nothing awaits review.', ...leftOutLines(queue.leftOut)]);

  if (options.yes) {
    const candidates = queue.items.filter(isCandidate);
    await apply(api, candidates.flatMap(keeping));
    const leftOut = await leftOutNow(invocation);
    return report(invocation, { kept: candidates.map(({ lesson }) => lesson.id) }, () => [
      `Kept ${countOf(candidates.length, 'candidate')}:`,
      ...candidates.flatMap(lessonLines),
      ...leftOut,
    ]);
  }
  if (isInteractive() && !options.json) return walkThrough(invocation);
  report(invocation, queue, ({ items, total }) => [
    ...items.flatMap((item) => [wrap('', item.question, bold), ...lessonLines(item), '']),
    `${items.length} of ${total} shown. Run this in a terminal to decide, or use \`saidonce edit ID --status active|rejected\`.`,
    ...leftOutLines(queue.leftOut),
  ]);
}
