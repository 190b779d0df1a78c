/** Tells what a rehearsal did to the lessons. */
import type { Forgetting, Touched } from '../../../core/api/steering.ts';
import { isInUse, type Lesson } from '../../../core/lesson.ts';
import { countOf } from '../../../core/text.ts';
import { mentions, says } from '../../../memory/blanking.ts';

/** The mode in which its guard stops calls now, if it does. */
function enforcementOf({ guard, status }: Lesson): Touched['endsGuard'] {
  return guard && guard.mode !== 'watch' && isInUse(status) ? guard.mode : undefined;
}

function touched(lesson: Lesson, after: Lesson | undefined, notes: (string | false)[]): Touched {
  const { id, text } = lesson;
  const endsGuard = after && enforcementOf(after) ? undefined : enforcementOf(lesson);
  return { id, text, note: notes.filter(Boolean).join('; '), endsGuard };
}

export const taken = (lesson: Lesson): Touched =>
  touched(lesson, undefined, [
    lesson.pinned && 'pinned',
    lesson.status !== 'active' && lesson.status,
    lesson.source !== undefined && `\`audit\` reads it again for as long as it stands in ${lesson.source}`,
  ]);

const explanationOf = ({ detail }: Lesson): string | undefined =>
  detail.kind === 'gotcha' ? detail.explanation : undefined;

/** How a lesson that stays differs afterwards, but for the figures that follow from all the sessions. */
export function changed(
  before: Lesson,
  after: Lesson,
  { isHeld, isSplit, pattern }: { isHeld: boolean; isSplit: boolean; pattern: RegExp | undefined },
): Forgetting['others'] {
  const lost = before.evidence.length - after.evidence.length;
  const isRequoted = after.evidence.some(({ quote }, at) => quote !== before.evidence[at]?.quote);
  const isLeftOut = mentions(before, pattern) && !mentions(after, pattern);
  const notes = [
    after.id !== before.id && `is merged into #${after.id}`,
    isSplit && 'is split in two',
    lost > 0 && `loses the evidence of ${countOf(lost, 'session')}`,
    isLeftOut ? 'loses the forgotten words from what it quotes' : lost <= 0 && isRequoted && 'quotes other words',
    explanationOf(before) !== undefined && explanationOf(after) === undefined && "loses a model's explanation",
    after.text !== before.text && `will read "${after.text}"`,
    after.status !== before.status && `becomes ${after.status}`,
    isHeld && `stays ${after.status === 'candidate' ? 'a candidate' : after.status}, though the reason for that goes`,
    mentions(after, pattern) && `${says(after, pattern) ? 'says' : 'quotes'} the same words, and keeps them`,
  ];
  const change = touched(before, after, notes);
  return change.note || change.endsGuard ? [change] : [];
}
