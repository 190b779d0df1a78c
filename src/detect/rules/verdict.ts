import { isOneOff } from '../../core/statement.ts';
import type { Clause, Form } from './clause.ts';
import { OPENS_WITH_OCCASION, type Signals, signalsOf } from './signals.ts';
import { TOOL } from './vocabulary.ts';

/** What surrounds a clause. */
export interface Setting {
  /** The person had just stopped the agent, or refused a call. */
  stopped: boolean;
  /** The programs of the call that they stopped or saw last. */
  programs: () => string[];
  /** They asked for this very clause to be kept, or for something in the message. */
  keep?: 'clause' | 'message';
  /** The message is a long brief or document, whose orders mostly hold for one task. */
  isBrief: boolean;
}

export interface Verdict {
  /** Points: `DOUBTFUL` or more are worth the person's review. */
  weight: number;
  isClear: boolean;
}

export const DOUBTFUL = 2.5;

interface Grounds extends Signals {
  dictated: boolean;
  toBeKept: boolean;
  corrects: boolean;
  inBrief: boolean;
}

/** Points only rank the doubtful. No sum of them makes a clause clear. */
const FORM_POINTS: Record<Form, number> = { order: 0, duty: 0, norm: 0.5, ban: 0, custom: 1, taste: 1 };
const POINTS: Record<keyof Grounds, number> = {
  dictated: 3,
  absolute: 2.5,
  lasting: 2.5,
  aboutWork: 1.5,
  toBeKept: 1,
  recurring: 1,
  generic: 1,
  forbids: 1,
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

const OBJECTION = /^(?:no+|nope|wrong|stop|again|ugh)\b/i;
const CHOICE = /^(?:we |let's |you should |i )?(?:only )?(?:use|prefer|run|stick (?:to|with))\b/i;
const MAX_CHOICE_WORDS = 10;

/** "Use pnpm, not npm": one tool is named in place of another, and nothing else is asked. */
function swapsTools({ text, core }: Clause, { corrects, contrast }: Grounds, { programs }: Setting): boolean {
  if (!CHOICE.test(core)) return false;
  const said = text.slice(0, core.length).toLowerCase();
  const words: string[] = said.match(/\w[\w.-]*/g)?.map((word) => word.replace(/\.$/, '')) ?? [];
  if (words.length > MAX_CHOICE_WORDS) return false;
  const tools = new Set(words.filter((word) => TOOL.test(word)));
  if (contrast && tools.size >= 2) return true;
  if (!corrects) return false;
  const namesRefused = contrast && programs().some((program) => words.slice(2).includes(program));
  return namesRefused || (tools.size > 0 && words.length <= 3 && programs().some((program) => TOOL.test(program)));
}

function isClear(clause: Clause, grounds: Grounds, setting: Setting): boolean {
  const { form, core, front } = clause;
  const { absolute, lasting, dictated, recurring, generic, aboutWork, aboutProduct, manner } = grounds;
  if (grounds.dependent || grounds.hedged) return false;
  if (dictated) return aboutWork || absolute || !aboutProduct;
  if (aboutProduct || (grounds.inBrief && !grounds.toBeKept && !lasting)) return false;

  const addressesAgent = form === 'order' || form === 'ban' || /^(?:you|i (?:want|need) you) /i.test(core);
  const obliges = form !== 'norm' || /\b(?:should|must|to)\b/i.test(core);
  if (lasting) return addressesAgent || aboutWork || manner || form === 'custom';
  if (absolute) return addressesAgent || (form === 'norm' ? aboutWork && generic && obliges : aboutWork || manner);
  if (OPENS_WITH_OCCASION.test(front)) return aboutWork || /\byou\b/i.test(front);
  return (form === 'ban' && aboutWork && recurring) || swapsTools(clause, grounds, setting);
}

export function judge(clause: Clause, setting: Setting): Verdict {
  if (isOneOff(clause.before + clause.text)) return { weight: 0, isClear: false };
  const grounds: Grounds = {
    ...signalsOf(clause),
    dictated: setting.keep === 'clause',
    toBeKept: setting.keep === 'message',
    corrects: setting.stopped || OBJECTION.test(clause.before),
    inBrief: setting.isBrief,
  };
  let weight = FORM_POINTS[clause.form];
  for (const name of Object.keys(POINTS) as (keyof Grounds)[]) if (grounds[name]) weight += POINTS[name];
  return { weight, isClear: isClear(clause, grounds, setting) };
}
