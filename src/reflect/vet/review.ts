/** A model that vets can only take away, so all that code checks is whose lesson it is. Its words are never stored. */

import { z } from 'zod';
import { uniqueBy } from '../../core/collections.ts';
import { isInUse, isOpen } from '../../core/lesson.ts';
import type { KnownLesson } from '../known.ts';
import { dismissal, type Ruling, UNSTORED, verdictOn } from '../ruling.ts';

/** The reason comes before the verdict, so that the model has one. */
export const Vetting = z.strictObject({
  verdicts: z.array(
    z.strictObject({
      id: z.number(),
      why: z.string(),
      verdict: z.enum(['keep', 'empty', 'false', 'duplicate']),
      of: z.number().nullish(),
    }),
  ),
});
export type Vetting = z.infer<typeof Vetting>;

export interface Vetted {
  /** Those that it was asked about, that read as they did then, and that the user has not since made their own. */
  lessons: KnownLesson[];
  /** Every lesson that it was shown. */
  shown: KnownLesson[];
}

function unasked(id: number): Ruling {
  const reason = 'it is no lesson that the model may take away';
  return { verdict: { ...UNSTORED, kind: null, op: 'DELETE', proposed: `Delete #${id}`, reason } };
}

export function reviewVetting({ verdicts }: Vetting, { lessons, shown }: Vetted): Ruling[] {
  const against = uniqueBy(verdicts, ({ id }) => id).filter(({ verdict }) => verdict !== 'keep');
  const stays = (twin: KnownLesson): boolean => isOpen(twin.status) && !against.some(({ id }) => id === twin.id);

  return against.flatMap(({ id, verdict, of }): Ruling | [] => {
    const lesson = lessons.find((each) => each.id === id);
    if (!lesson) return unasked(id);
    if (verdict === 'keep') return [];
    if (verdict !== 'duplicate') return dismissal(lesson, { as: verdict });
    const twin = shown.find((each) => each.id === of && stays(each));
    const takesItsPlace =
      twin &&
      (isInUse(twin.status) || !isInUse(lesson.status)) &&
      (twin.scope === 'global' || lesson.scope !== 'global');
    return takesItsPlace
      ? dismissal(lesson, { as: verdict, twin: twin.id })
      : { verdict: verdictOn(lesson, 'dropped', 'the lesson that it repeats would not be told in its place') };
  });
}
