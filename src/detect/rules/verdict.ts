import { sumOf } from '../../core/collections.ts';
import { isOneOff } from '../../core/statement.ts';
import { type Case, type Grounds, isClear } from './clarity.ts';
import type { Clause } from './clause.ts';
import type { Form } from './forms.ts';
import { signalsOf } from './signals.ts';

/** What surrounds a clause. */
export interface Setting extends Pick<Case, 'inBrief' | 'besideTask' | 'programs'> {
  /** The person had just stopped the agent, or refused a call. */
  stopped: boolean;
  /** They asked for this very clause to be kept, or for something in the message. */
  keep?: 'clause' | 'message';
}

export interface Verdict {
  /** Points: `DOUBTFUL` or more are worth the person's review. */
  weight: number;
  isClear: boolean;
}

export const DOUBTFUL = 2.5;

/** Points only rank the doubtful. No sum of them makes a clause clear. */
const FORM_POINTS: Record<Form, number> = { order: 0, ban: 0, duty: 0, fact: 0, norm: 0.5, custom: 1, taste: 1.5 };
const POINTS: Record<keyof Grounds, number> = {
  dictated: 3,
  absolute: 2.5,
  lasting: 2.5,
  aboutWork: 1.5,
  toBeKept: 1,
  recurring: 1,
  generic: 1,
  forbids: 1,
  articleFree: 0.5,
  insists: 0.5,
  manner: 0.5,
  contrast: 0.5,
  corrects: 0.5,
  reasoned: 0.5,
  inHand: -0.5,
  dependent: -1,
  hedged: -1,
  inBrief: -1,
  aboutProduct: -1.5,
};

const GROUNDS = Object.keys(POINTS) as (keyof Grounds)[];

const OBJECTION = /^(?:no+|nope|wrong|stop|again|ugh)\b/i;

export function judge(clause: Clause, { stopped, keep, inBrief, besideTask, programs }: Setting): Verdict {
  if (isOneOff(clause.before + clause.text)) return { weight: 0, isClear: false };
  // Spreading objects of this size into a new one is several times slower.
  const it: Case = Object.assign(signalsOf(clause), clause, {
    dictated: keep === 'clause',
    toBeKept: keep === 'message',
    corrects: stopped || OBJECTION.test(clause.before),
    inBrief,
    besideTask,
    programs,
  });
  const weight = FORM_POINTS[clause.form] + sumOf(GROUNDS, (name) => (it[name] ? POINTS[name] : 0));
  return { weight, isClear: isClear(it) };
}
