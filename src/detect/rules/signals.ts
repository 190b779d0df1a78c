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
  /** It does without "the" and "a", as general statements tend to. Orders drop them anyway. */
  articleFree: boolean;
  /** It is about commits, tests, tools, style or how to talk. */
  aboutWork: boolean;
  /** Its verb says how rather than what: "use", "keep", "prefer". */
  manner: boolean;
  /** It names what is not wanted beside what is. */
  contrast: boolean;
  forbids: boolean;
  /** "Must", or a word in capitals. */
  insists: boolean;
  reasoned: boolean;
  /** It says what the program being built should do. */
  aboutProduct: boolean;
  /** It cannot be understood without the conversation. */
  dependent: boolean;
  /** "Now", "again", "the same": it leans on the work in hand. */
  inHand: boolean;
  hedged: boolean;
}

const ABSOLUTE = openingWith(String.raw`(?:(?:we|you|i|let's|make sure (?:you|to)) )?(?:always|never)
  (?:\S+ ){0,9}?(?:should|must|to|is|are) (?:always|never|ever)
  (?:we |i )?(?:do not|don'?t) ever, under no circumstances, you(?: are|'re)(?: not allowed|n't allowed| never)
  .*\b(?:always|ever|no exceptions|at all times)[.!]*$, [^,]+,\snever`);
const COMPLAINT = openingWith(`(?:i|we) always (?:get|see|have|end|forget|thought), you always
  (?:never|always) (?:get (?:an?|th\\w+)|happen|finish|load|works?$)`);

/** "In future versions" and "next time the app starts" are about the product's future. */
const FROM_NOW = new RegExp(`\\b${HENCEFORTH}(?=[,.!:]|$| (?!(?:the|it|to|with|\\w+s)\\b))`, 'i');
const FOR_THIS_PROJECT = wordsLike(`${IN_THIS_PROJECT}, (?!everywhere|globally)${EVERYWHERE}, in general`);
const PROJECT_CUSTOM = openingWith(`(?:our|the) (?:convention|rule|policy|standard)
  (?:this|our) (?:repo|repository|project|codebase|team)`);
/** Further back than this, "in this repo" belongs to another clause. */
const MAX_LEAD_CHARS = 30;

const RECURRING =
  wordsLike(String.raw`whenever, (?:every|each|any) ?time, (?<=^|(?:on|for|after|before|with|in|want) )(?:every|each) (?!other|step|phase|of)\w+
  (?:when|before|after|while) (?:\w+ing|you \w+), unless, without (?:\w+ing|my), ^only .* (?:when|if|after) i, (?:your|my)self
  (?:where|when|wherever|if) possible, by default, for (?:all|any|new), all new, per, at a time, (?:its|their) own
  anymore, anywhere, no more, ^stop \w+ing(?! the), ^you keep, (?:under|more than|at most|at least) \d+`);
const GENERIC_SUBJECT = openingWith(String.raw`all, every, each, any, new, our
  (?!(?:the|an?|my|your|some) )(?:(?!should|must)[\w-]+ ){0,3}?[\w-]+[^su\W]s(?= )`);
const CONTRAST = wordsLike(String.raw`(?<=,\s|and |but |- )(?:not|never|no|don'?t|do not), instead, rather than, only
  (?<!should |must |do |is |are )not \w+[.!]*$, prefer .* over`);
const FORBIDS = wordsLike(
  "(?:should|must|can|need|do|are|is)(?: ?not|n'?t|'t| never), not a fan, hate, dislike, forbidden",
);
const INSISTS = /\b(?:[Mm]ust|MUST|NOT|NEVER|ALWAYS|ONLY|DON'T|ALL|EVERY)\b/;

const BEFORE_VERB = anyOf(
  "we, you, i, let's, please, are, want, need, try, to, always, never, only, do, not, don'?t, ever",
);
const MANNER = wordsLike(String.raw`^(?:${BEFORE_VERB} ){0,5}${MANNER_VERB}
  (?:should|must) (?:\w+ly |not |never |always )?(?!be )${MANNER_VERB}, (?:go(?:es)?|lives?) (?:in|into|under), belongs?`);

/** A condition that the program meets as it runs, as opposed to one that the agent or the person does. */
const RUNTIME_CONDITION = wordsLike(
  String.raw`(?:if|when|whenever|once) (?!(?:you|i|we|\w+ing|possible|in doubt|unsure|asked|done|needed|necessary)\b)\w+`,
);
const DANGLING =
  /^(?:\S+ ){1,4}?(?:it|them|that)(?:[.,!]|$| (?:in|on|to|for|with|as|up|out|from|and|like|is|was|an?|more|so)\b)/i;
const CONDITION_LEFT_BEHIND = /\b(?:if|unless) [^,;]{0,150}[,;] (?:then )?$/i;
const NOT_POINTING = new RegExp(
  `${HENCEFORTH}|${IN_THIS_PROJECT}|^this (?:repo|project|codebase|is)|this again:`,
  'gi',
);

export function signalsOf({ text, form, core, front, before, hasReason }: Clause): Signals {
  const said = front + core;
  const unscoped = said.replace(NOT_POINTING, '');
  const withLead = (before.length <= MAX_LEAD_CHARS ? before : '') + said;
  const aboutWork = WAY_OF_WORKING.test(text.slice(0, said.length));
  const manner = MANNER.test(core);
  const contrast = CONTRAST.test(core);
  const absolute = ABSOLUTE.test(core) && !COMPLAINT.test(core);
  // "Create a README for this project" is a task, and "use tabs in this project" is not.
  const isScoped = FOR_THIS_PROJECT.test(withLead) && (manner || absolute || (form !== 'order' && form !== 'duty'));
  // "Always use the Button component" names a part of the product, and still says how to write it.
  const saysHow = manner && form !== 'norm';
  const atRuntime = RUNTIME_CONDITION.test(said) && !aboutWork;
  const namesProduct = PRODUCT_PART.test(said) && !(saysHow && !front);
  return {
    absolute,
    lasting: FROM_NOW.test(withLead) || isScoped || PROJECT_CUSTOM.test(core),
    recurring: RECURRING.test(front) || RECURRING.test(core),
    generic: form === 'norm' && GENERIC_SUBJECT.test(core),
    articleFree: form !== 'order' && !/\b(?:the|an?|it)\b/i.test(core),
    aboutWork,
    manner,
    contrast,
    forbids: form === 'ban' || FORBIDS.test(core),
    insists: INSISTS.test(said),
    reasoned: hasReason,
    aboutProduct: (PRODUCT_BEHAVIOUR.test(said) && !(saysHow && aboutWork)) || namesProduct || atRuntime,
    dependent:
      POINTER.test(unscoped) ||
      (!/\w/.test(front.replace(NOT_POINTING, '')) && DANGLING.test(core)) ||
      CONDITION_LEFT_BEHIND.test(before),
    inHand: IN_HAND.test(unscoped),
    hedged: HEDGE.test(before + said),
  };
}
