import { uniqueBy } from '../core/collections.ts';
import { FAILURE_CLASSES, type FailureClass } from '../core/failure-class.ts';
import type { Card } from '../core/lesson.ts';
import type { ToolUse } from '../core/session.ts';
import { type AlreadyTold, type Message, NOTHING, remark, tell } from './message.ts';

const MAX_HINTS = 2;
/** Failing checks are the ordinary course of work, so it takes more of them to suggest that the agent is stuck. */
const WORK_IN_PROGRESS = new Set<FailureClass>(['test_failure', 'type_error', 'lint_error']);
const REPEATS = { usual: 2, workInProgress: 4 };

export interface FailureRequest {
  /** For each failure of the call that a lesson answers, the closest one. */
  cards: Card[];
  /** Whether a lesson was told so lately that the agent still has it in view. */
  isInView: (lesson: number) => boolean;
  failureClass?: FailureClass;
  /** Failures of that class in this context, this one included. */
  repeats: number;
  heard: AlreadyTold;
}

/** The call that failed used the lesson's remedy, so this is another failure that looks the same. */
export function isTriedIn({ input: { command = '' } }: ToolUse, { claim }: Card): boolean {
  const change = claim?.change;
  if (change?.type === 'launcher') return ` ${command} `.includes(` ${change.command} `);
  return change?.type === 'variables' && change.settings.every((setting) => command.includes(setting));
}

const explainedRemark = ({ id }: Card): string => `explained ${id}`;

/** A line that is in view is not told again, unless it has an explanation that the briefing had to leave out. */
function answerWith(cards: Card[], isInView: FailureRequest['isInView'], heard: AlreadyTold): Message {
  const hasMore = (card: Card): boolean => card.explanation !== undefined && !heard.remarks.has(explainedRemark(card));
  const told = cards.filter((card) => !isInView(card.id) || hasMore(card));
  const explained = told.map((card) =>
    card.explanation ? { ...card, text: `${card.text} ${card.explanation}` } : card,
  );
  return { ...tell(explained), remarks: told.filter(hasMore).map(explainedRemark) };
}

/** What worked before; or, for a class of failure that keeps coming with no known remedy, its general next step. */
export function failureMessage({ cards, isInView, failureClass, repeats, heard }: FailureRequest): Message {
  if (cards.length > 0) return answerWith(uniqueBy(cards, ({ id }) => id).slice(0, MAX_HINTS), isInView, heard);
  if (!failureClass || heard.remarks.has(failureClass)) return NOTHING;
  if (repeats < (WORK_IN_PROGRESS.has(failureClass) ? REPEATS.workInProgress : REPEATS.usual)) return NOTHING;
  const { recovery } = FAILURE_CLASSES[failureClass];
  return remark(
    failureClass,
    `saidonce: ${failureClass} has come up ${repeats} times in this session. What usually helps: ${recovery}`,
  );
}
