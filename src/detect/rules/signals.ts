import { anyOf, EVERYWHERE, HENCEFORTH, IN_THIS_PROJECT, openingWith, wordsLike } from '../../core/wording.ts';
import type { Clause } from './clause.ts';
import { HEDGE, IN_HAND, MANNER_VERB, POINTER, PRODUCT_BEHAVIOUR, PRODUCT_PART, WAY_OF_WORKING } from './vocabulary.ts';

/** What the wording of a clause shows. */
export interface Signals {
  /** "Always" or "never" governs its verb. */
  absolute: boolean;
  /** "From now on", "in this repo", "our convention is". */
  lasting: boolean;
  /** It names an occasion that will come again: "whenever", "before committing", "unless I ask". */
  recurring: boolean;
  /** Its subject is a kind of thing: "tests", "every PR". */
  generic: boolean;
  /** It is about commits, tests, tools, style or how to talk. */
  aboutWork: boolean;
  /** Its verb says how rather than what: "use", "keep", "prefer". */
  manner: boolean;
  /** It names what is not wanted beside what is. */
  contrast: boolean;
  /** It forbids, in whatever form. */
  forbids: boolean;
  /** "Must", or a word in capitals. */
  insists: boolean;
  reasoned: boolean;
  /** It says what the program being built should do. */
  aboutProduct: boolean;
  /** It cannot be understood without the conversation. */
  dependent: boolean;
  inHand: boolean;
  hedged: boolean;
}

const ABSOLUTE = openingWith(String.raw`(?:(?:we|you|i|let's|make sure (?:you|to)) )?(?:always|never)
  (?:\S+ ){0,9}?(?:should|must|to|is|are) (?:always|never), (?:we |i )?(?:do not|don'?t) ever, under no circumstances
  .*\b(?:always|ever|no exceptions|at all times)[.!]*$, [^,]+,\snever`);
const COMPLAINT = openingWith(
  '(?:i|we) always (?:get|see|have|end|forget), (?:never|always) (?:get|happen|work(?= *[.,!]|$)|finish|load)',
);

/** "In future versions" and "next time the app starts" are about the product's future. */
const FROM_NOW = new RegExp(
  `\\b${HENCEFORTH}(?=[,.!:]|$| (?:please|always|never|do|don'?t|no|you|we|i|just|only|all|[a-z]+(?<!\\bthe|s))\\b)`,
  'i',
);
const FOR_THIS_PROJECT = wordsLike(`${IN_THIS_PROJECT}, (?!everywhere|globally)${EVERYWHERE}, in general`);
const PROJECT_CUSTOM = openingWith(
  '(?:our|the) (?:convention|rule|policy|standard), (?:this|our) (?:repo|repository|project|codebase|team)',
);

const EACH_TIME = anyOf('whenever, (?:every|each|any) ?time, (?:before|after|on|for|with) (?:every|each|any)');
const RECURRING =
  wordsLike(`${EACH_TIME}, (?:when|before|after|while) (?:\\w+ing|you \\w+), unless (?:i|asked|told|explicitly)
  without (?:\\w+ing|my), (?:where|when|wherever|if) possible, by default, for (?:all|new), per, at a time, anymore, anywhere
  (?:all|every) new, ^stop \\w+ing, ^you keep, no more, (?:its|their) own, (?:every|each) (?!other)\\w+, (?:under|more than|at most|at least) \\d+`);
const GENERIC_SUBJECT = /^(?:(?:all|every|each|any|new|our) |(?!the |an? |my |your )(?:[\w-]+ ){0,3}?[\w-]+[^su\W]s )/i;
const CONTRAST =
  /(?:,| and| but| -) (?:not|never|no|don'?t|do not) |\b(?:instead|rather than|only)\b|\w not \w+[.!]*$|\bprefer\b.* over /i;
const MANNER = new RegExp(
  `(?:^(?:(?:we|you|i|let's|please|are|want|need|to|always|never|only|do|not|don'?t|ever) ){0,5}|\\b(?:should|must) (?:\\w+ly |not |never |always )?(?!be )|(?=(?:go(?:es)?|lives?) in |belong)\\b)(?!make sure|ensure|be able)${MANNER_VERB}\\b`,
  'i',
);
const FORBIDS =
  /\b(?:should|must|can|need|do|(?:are|is) )(?: ?not|n't|'t| never)\b|\b(?:hate|dislike|forbidden|off.limits)\b/i;
const INSISTS = /\b(?:[Mm]ust|MUST|NOT|NEVER|ALWAYS|ONLY|DON'T|ALL|EVERY)\b/;

/** A condition that the program meets as it runs, as opposed to one that the agent or the person does. */
const RUNTIME_CONDITION =
  /\b(?:if|when(?:ever)?|once) (?!you|i\b|we\b|\w+ing\b|possible|in doubt|unsure|asked|done|needed|necessary)/i;
const DANGLING =
  /^(?:\S+ ){1,4}?(?:it|them|that)(?:[.,!]|$| (?:in|on|to|for|with|as|up|out|from|and|like|is|was|an?|more|so)\b)/i;
const CONDITION_LEFT_BEHIND = /\b(?:if|unless) [^,;]{0,150}[,;] (?:then )?$/i;
/** Further back than this, "in this repo" belongs to another clause. */
const MAX_LEAD_CHARS = 30;
const NOT_POINTING = new RegExp(
  `${HENCEFORTH}|${IN_THIS_PROJECT}|^this (?:repo|project|codebase)|this again:|\\bthis way$`,
  'gi',
);

export function signalsOf({ text, form, core, front, before, hasReason }: Clause): Signals {
  const said = front + core;
  const unscoped = said.replace(NOT_POINTING, '');
  const aboutWork = WAY_OF_WORKING.test(text.slice(0, said.length));
  const manner = MANNER.test(core);
  const absolute = ABSOLUTE.test(core) && !COMPLAINT.test(core);
  // "Create a README for this project" is a task, and "use tabs in this project" is not.
  const scope = (before.length <= MAX_LEAD_CHARS ? before : '') + said;
  const isScoped = FOR_THIS_PROJECT.test(scope) && (manner || absolute || !['order', 'duty'].includes(form));
  const namesProduct = PRODUCT_PART.test(said) || (RUNTIME_CONDITION.test(said) && !aboutWork);
  return {
    absolute,
    lasting: FROM_NOW.test(scope) || isScoped || PROJECT_CUSTOM.test(core),
    recurring: RECURRING.test(said),
    generic: form === 'norm' && GENERIC_SUBJECT.test(core),
    aboutWork,
    manner,
    contrast: CONTRAST.test(core),
    forbids: form === 'ban' || FORBIDS.test(core),
    insists: INSISTS.test(said),
    reasoned: hasReason,
    aboutProduct:
      (PRODUCT_BEHAVIOUR.test(said) && !(manner && aboutWork)) ||
      (namesProduct && !(manner && form !== 'norm' && !front)),
    dependent: POINTER.test(unscoped) || (!front && DANGLING.test(core)) || CONDITION_LEFT_BEHIND.test(before),
    inHand: IN_HAND.test(unscoped),
    hedged: HEDGE.test(before + said),
  };
}

/** "Whenever you change the schema, …": the agent's own act is the occasion. */
export const OPENS_WITH_OCCASION = openingWith(`${EACH_TIME}(?= you| we| \\w+ing|(?<!time|whenever) ), when \\w+ing`);
