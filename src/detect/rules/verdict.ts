import { sumOf } from '../../core/collections.ts';
import { isOneOff } from '../../core/statement.ts';
import { type Case, type Grounds, isClear } from './clarity.ts';
import type { Clause } from './clause.ts';
import type { Form } from './forms.ts';
import { signalsOf } from './signals.ts';

/** What surrounds a clause. */
export interface Setting extends Pick<Case, 'inBrief' | 'besideTask' | 'programs' | 'saved' | 'conceded'> {
  /** The person had just stopped the agent, or refused a call. */
  stopped: boolean;
  /** The message finds fault with what the agent did. */
  reproaches: boolean;
  /** They asked for this very clause to be kept, or for something in the message. */
  keep?: 'clause' | 'message';
}

export interface Verdict {
  /** Points: `DOUBTFUL` or more are worth the person's review. */
  weight: number;
  isClear: boolean;
  /** It points at something that was said before it. */
  leansBack?: boolean;
}

export const DOUBTFUL = 2;

const FORM_POINTS: Record<Form, number> = {
  order: 0,
  remark: -0.5,
  ban: 0.5,
  duty: 0.5,
  norm: 0,
  custom: 1,
  taste: 1.5,
};
const POINTS: Record<keyof Grounds, number> = {
  dictated: 3,
  absolute: 2.5,
  lasting: 2.5,
  saved: 2,
  toBeKept: 1.5,
  recurring: 1.5,
  aboutWork: 1,
  generic: 1,
  forbids: 1,
  sweeping: 1,
  manner: 0.5,
  obliges: 0.5,
  indefinite: 0.5,
  contrast: 0.5,
  corrects: 0.5,
  conceded: 0.5,
  reasoned: 0.5,
  inHand: -0.5,
  chore: -0.5,
  reports: -1,
  dependent: -0.5,
  hedged: -1,
  inBrief: -1,
  aboutProduct: -1.5,
};

const GROUNDS = Object.keys(POINTS) as (keyof Grounds)[];

const SURROUNDINGS: (keyof Grounds)[] = ['saved', 'toBeKept', 'conceded', 'corrects'];

const OBJECTION = /^(?:no+|nope|wrong|stop|again|ugh)\b/i;

export function judge(clause: Clause, { stopped, reproaches, keep, ...around }: Setting): Verdict {
  // Spreading objects of this size into a new one is several times slower.
  const it: Case = Object.assign(signalsOf(clause), clause, around, {
    dictated: keep === 'clause',
    toBeKept: keep === 'message',
    corrects: stopped || reproaches || OBJECTION.test(clause.before),
  });
  const pointsFor = (names: (keyof Grounds)[]): number => sumOf(names, (name) => (it[name] ? POINTS[name] : 0));
  const points = FORM_POINTS[clause.form] + pointsFor(GROUNDS);
  // Surroundings are shared with the errands beside a rule, so they only add to wording that is general itself.
  const own = points - pointsFor(SURROUNDINGS);
  const weight = own > POINTS.aboutWork ? points : own;
  const verdict = { weight, isClear: isClear(it, weight), leansBack: it.dependent };
  if (!verdict.isClear && weight < DOUBTFUL) return verdict;
  // "Skip it for now, but from now on …" ends the exception.
  return isOneOff(it.lasting ? clause.text : clause.before + clause.text) ? { weight: 0, isClear: false } : verdict;
}
