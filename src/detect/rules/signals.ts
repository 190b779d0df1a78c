import { anyOf, EVERYWHERE, HENCEFORTH, IN_THIS_PROJECT, openingWith, wordsLike } from '../../core/wording.ts';
import type { Clause } from './clause.ts';
import {
  HEDGE,
  IN_HAND,
  MANNER_VERB,
  POINTER,
  PRINCIPLE,
  PRODUCT_BEHAVIOUR,
  PRODUCT_PART,
  RUNTIME_CONDITION,
  WAY_OF_WORKING,
} from './vocabulary.ts';

/** What the wording of a clause shows. */
export interface Signals {
  /** "Always" or "never" governs its verb. */
  absolute: boolean;
  /** "Always", "never" or "every" stands somewhere in it, or it speaks of a convention. */
  sweeping: boolean;
  /** "From now on", "in this repo", "our convention is". */
  lasting: boolean;
  /** It names an occasion that will come again: "whenever", "before committing", "unless I ask". */
  recurring: boolean;
  /** Its subject is a kind of thing: "tests", "every PR". */
  generic: boolean;
  /** It does without "the" and "a", as general statements tend to. Orders drop them anyway. */
  indefinite: boolean;
  /** It is about commits, tests, tools, style or how to talk. */
  aboutWork: boolean;
  /** Its verb says how rather than what: "use", "keep", "prefer". */
  manner: boolean;
  /** It names what is not wanted beside what is. */
  contrast: boolean;
  forbids: boolean;
  /** "Should", "has to". */
  obliges: boolean;
  reasoned: boolean;
  /** It asks for a piece of work: "we need to add …". */
  chore: boolean;
  /** It tells of one thing or of the speaker: "the parser never …", "I don't see …". */
  reports: boolean;
  /** It says what the program being built should do. */
  aboutProduct: boolean;
  /** It cannot be understood without the conversation. */
  dependent: boolean;
  /** "Now", "again", "the same": it leans on the work in hand. */
  inHand: boolean;
  hedged: boolean;
}

const ABSOLUTE =
  openingWith(String.raw`(?:(?:let's )?(?:make sure|ensure) (?:that )?)?(?:(?:we|you|i|let's|to) )?(?:always|never)
  (?:\S+ ){0,9}?(?:should|must|to|is|are) (?:always|never|ever)
  (?:we |i )?(?:do not|don'?t) ever, under no circumstances?, you(?: are|'re)(?:(?: not|n't) (?:allowed|supposed)| never)
  you must(?: not|n't)
  .*\b(?:always|ever|no exceptions|at all times)[.!]*$, [^,]+,\snever`);
const SWEEPING = wordsLike(
  String.raw`(?:always|never)(?! mind| \w+(?:ed|ing)\b), every(?:where|thing)?, ^all (?!good|of|the)\w+, throughout, any(?! (?:of|other)\b) \w+`,
);
const OBLIGES = wordsLike("should(?:n'?t)?, must, ha(?:ve|s) to, supposed to, make sure, ensure");
const COMPLAINT = openingWith(`(?:i|we) always (?:get|see|have|end|forget|thought), you always(?! (?:need|have) to)
  (?:never|always) (?:get (?:an?|th\\w+)|happen|finish|load|works?$)`);

/** "In future versions" and "next time the app starts" are about the product's future. */
const FROM_NOW = new RegExp(`\\b${HENCEFORTH}(?=[,.!:]|$| (?!(?:the|it|to|with|\\w+s)\\b))`, 'i');
const FOR_THIS_PROJECT = wordsLike(`${IN_THIS_PROJECT}, (?!everywhere|globally)${EVERYWHERE}, in general`);
const PROJECT_CUSTOM = openingWith(`(?:(?:it(?: is|'?s) )?our|the) (?:convention|rule|policy|standard)
  (?:this|our) (?:repo|repository|project|codebase|team)`);
/** Further back than this, "in this repo" belongs to another clause. */
const MAX_LEAD_CHARS = 30;

const RECURRING =
  wordsLike(String.raw`whenever, (?:every|each|any) ?time, (?<=^|(?:on|for|after|before|with|in|want) )(?:every|each) (?!other|phase|of)\w+
  (?:when|before|after|while) (?:\w+ing|you \w+|i ask), unless, without (?:\w+ing|my), ^only .* (?:when|if|after) i, (?:your|my)self
  (?:where|when|wherever|if) possible, by default, for (?:all|any|new), all new, per, at a time, (?:its|their) own
  (?<!\w\wed )any(?:more|where), no more, ^stop \w+ing(?! the), ^you keep, (?:under|more than|at most|at least) \d+`);
const GENERIC_SUBJECT = openingWith(String.raw`all, every\w*, each, any\w*, new, our
  (?!(?:the|an?|my|your|some) )(?:(?!should|must)[\w-]+ ){0,3}?[\w-]+[^su\W]s(?= )`);
const CONTRAST = wordsLike(String.raw`(?<=,\s|and |but |- )(?:not|never|no|don'?t|do not), instead, rather than, only
  (?<!should |must |do |is |are )not \w+[.!]*$, prefer .* over, (?:better|rather) .* than`);
const FORBIDS = wordsLike(
  "(?:should|must|can|need|do|are|is)(?: ?not|n'?t|'t| never), not a fan, hate, dislike, forbidden",
);

const CHORE = openingWith(
  "(?:(?:we|you|i|let's|also|should|need|want|to) ){0,5}(?:add|create|implement|introduce|update|fix|make(?! sure)|plan|review|look|analy[sz]e|tell me|do a)",
);
const REPORT = openingWith(String.raw`the, it, it's, this, that, my, i, i'm, \w+ly`);

const BEFORE_VERB = anyOf(
  "we, you, i, let's, please, are, want, need, try, to, always, never, only, do, not, don'?t, ever",
);
const MANNER = wordsLike(String.raw`^(?:${BEFORE_VERB} ){0,5}${MANNER_VERB}
  (?:should|must) (?:\w+ly |not |never |always )?(?!be )${MANNER_VERB}, (?:go(?:es)?|lives?) (?:in|into|under), belongs?`);

/** A condition on what the agent or the person does is about work, in whatever words. */
const AGENT_ACTS = wordsLike(
  '(?:when(?:ever)?|time|before|after|unless) (?:you|i (?:ask|say|tell|approve)), (?:your|my)self, by hand',
);

const DANGLING =
  /^(?:\S+ ){1,4}?(?:it|them|that)(?:[.,!]|$| (?:in|on|to|for|with|by|as|up|out|from|and|like|is|was|an?|more|so)\b)/i;
const CONDITION_LEFT_BEHIND = /\b(?:if|unless) [^,;]{0,150}[,;] (?:then )?$/i;
/** In "lint before each commit, CI is red again", only the aside is about today. */
const ASIDE = /[,;] (?:\S+ ){1,3}(?:is|are|was|were) .*/i;
const NOT_POINTING = new RegExp(
  `${HENCEFORTH}|${IN_THIS_PROJECT}|^this is|this (?:repo|project|code ?base|library|app|package)|this again:`,
  'gi',
);

export function signalsOf({ text, form, core, front, before, hasReason }: Clause): Signals {
  const said = front + core;
  const unscoped = said.replace(NOT_POINTING, '');
  const withLead = (before.length <= MAX_LEAD_CHARS ? before : '') + said;
  const aboutWork = WAY_OF_WORKING.test(text.slice(0, said.length)) || AGENT_ACTS.test(said);
  const manner = MANNER.test(core);
  const contrast = CONTRAST.test(core);
  const absolute = form !== 'remark' && ABSOLUTE.test(core) && !COMPLAINT.test(core);
  // "Create a README for this project" is a task, and "use tabs in this project" is not.
  const isScoped =
    FOR_THIS_PROJECT.test(withLead) && (manner || absolute || !['order', 'duty', 'remark'].includes(form));
  // "Always use the Button component" names a part of the product, and still says how to write it.
  const saysHow = manner && form !== 'norm';
  const atRuntime = RUNTIME_CONDITION.test(said) && !aboutWork;
  const namesProduct = PRODUCT_PART.test(said) && !(saysHow && !front);
  return {
    absolute,
    lasting: FROM_NOW.test(withLead) || isScoped || PROJECT_CUSTOM.test(core),
    recurring: RECURRING.test(front) || RECURRING.test(core),
    generic: form === 'norm' ? GENERIC_SUBJECT.test(core) : form === 'remark' && /^(?:every|any)thing /i.test(core),
    sweeping: !absolute && (SWEEPING.test(said) || PRINCIPLE.test(text)),
    obliges: OBLIGES.test(core),
    indefinite: form !== 'order' && !/\b(?:the|an?|it)\b/i.test(core),
    aboutWork,
    manner,
    contrast,
    forbids: form === 'ban' || FORBIDS.test(core),
    reasoned: hasReason,
    chore: !front && CHORE.test(core),
    reports: form === 'remark' && !front && REPORT.test(core),
    aboutProduct: (PRODUCT_BEHAVIOUR.test(said) && !(saysHow && aboutWork)) || namesProduct || atRuntime,
    dependent:
      POINTER.test(unscoped) ||
      (!/\w/.test(front.replace(NOT_POINTING, '')) && DANGLING.test(core)) ||
      CONDITION_LEFT_BEHIND.test(before),
    inHand: IN_HAND.test(unscoped.replace(ASIDE, '')),
    hedged: HEDGE.test(before + said),
  };
}
