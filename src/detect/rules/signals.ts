import { isOneOff } from '../../core/statement.ts';
import { anyOf, EVERYWHERE, HENCEFORTH, IN_THIS_PROJECT, openingWith, wordsLike } from '../../core/wording.ts';
import { type Clause, withoutSmallTalk } from './clause.ts';
import { masked } from './sentences.ts';
import {
  HEDGE,
  IN_HAND,
  MANNER_VERB,
  POINTER,
  PRODUCT_BEHAVIOUR,
  PRODUCT_PART,
  RUNTIME_CONDITION,
  WAY_OF_WORKING,
} from './vocabulary.ts';

/** What the wording of a clause shows. */
export interface Signals {
  /** "Always" or "never" governs its verb. */
  absolute: boolean;
  /** "From now on" or "in this repo" opens or closes it, or it names a convention. */
  lasting: boolean;
  /** It is about commits, tests, tools, style or how to talk. */
  aboutWork: boolean;
  /** Its verb says how rather than what: "use", "keep", "prefer". */
  manner: boolean;
  /** It says what the program being built should do. */
  aboutProduct: boolean;
  /** "Now", "again", "the same": it leans on the work in hand. */
  inHand: boolean;
}

const ABSOLUTE =
  openingWith(String.raw`(?:(?:let's )?(?:make sure|ensure) (?:that )?)?(?:(?:we|you|i|let's|to) )?(?:always|never)
  (?:\S+ ){0,4}?(?:should|must|to) (?:always|never|ever), (?:we |i )?(?:do not|don'?t) ever, under no circumstances?
  you(?: are|'re)(?:(?: not|n't) (?:allowed|supposed)| never), you must(?: not|n't), it(?: is|'?s) (?:not allowed|forbidden)
  .*[,.] (?:always|ever|no exceptions)[.!]*$, [^,]+,\snever`);
const COMPLAINT = openingWith(`(?:i|we) always (?:get|see|have|end|forget|thought), you always(?! (?:need|have) to)
  (?:never|always) (?:get (?:an?|th\\w+)|happen|finish|load|works?$)`);

const SCOPE = `(?:${HENCEFORTH}|${IN_THIS_PROJECT}|(?!everywhere|globally)${EVERYWHERE})`;
const OPENS_WITH_SCOPE = new RegExp(`\\b${SCOPE}`, 'i');
/** At the end of a sentence, "in the future" and "next time" muse more often than they order. */
const CLOSES_WITH_SCOPE = new RegExp(` (?!in (?:the )?future|next time)${SCOPE}(?:[.!]*$|[,;])`, 'i');
const NAMES_CUSTOM = openingWith(`(?:it(?: is|'?s) )?our (?:convention|rule|policy|standard)
  (?:this|our) (?:repo|repository|project|codebase|team)`);

const BEFORE_VERB = anyOf(
  "we, you, i, let's, please, are, want, need, try, to, always, never, only, do, not, don'?t, ever",
);
const MANNER = wordsLike(String.raw`^(?:${BEFORE_VERB} ){0,5}(?!(?<=to )be )${MANNER_VERB}
  (?:should|must) (?:\w+ly |not |never |always )?(?!be )${MANNER_VERB}, (?:go(?:es)?|lives?) (?:in|into|under), belongs?`);

/** With an object and nothing on how, these ask for a piece of writing. */
const MAKES = new RegExp(`^(?:write|explain|document) (?!(?:.* )?(?:in|with|as|using) (?!this|our))`, 'i');

/** A condition on what the agent or the person does is about work, in whatever words. */
const AGENT_ACTS = wordsLike(
  '(?:when(?:ever)?|time|before|after|unless) (?:you|i (?:ask|say|tell|approve)), (?:your|my)self, by hand',
);

const DANGLING =
  /^(?:(?!and |then )[^\s,;]+ ){1,6}?(?:it|them|that(?! is| was))(?:[.,!]|$| (?:in|on|to|for|with|by|as|up|out|from|and|like|is|was|an?|more|so)\b)/i;
const CONDITION_LEFT_BEHIND = /(?:\b(?:if|unless) [^,;]{0,150}|^(?:if|unless|when) .*)[,;] (?:then )?$/i;
/** "Frontend:" narrows what follows it, and "Copilot:" says whose words they are. */
const LABEL = /^(?:\S+ )?\S+(?::| [-–—]) $/;
/** In "lint before each commit, CI is red again", only the aside is about today. */
const ASIDE = /[,;] (?:\S+ ){1,3}(?:is|are|was|were) .*/i;
const NOT_POINTING = new RegExp(
  `${HENCEFORTH}|${IN_THIS_PROJECT}|^this is|this (?:repo|project|code ?base|library|app|package)|this again:`,
  'gi',
);
/** "Never delete" has lost its object, and "never guess" needs none. */
const BARE_VERB = new RegExp(`^(?:${BEFORE_VERB} )*(\\S+)$`, 'i');
/** What a cut through a quotation, a bracket or a list leaves. */
const LOOSE_END = /["“”`]|^[^([]*[)\]]|[([][^)\]]*$|[:：]$/;
const MAX_WORDS = 32;

export function signalsOf({ text, form, core, front }: Clause): Signals {
  const said = front + core;
  const aboutWork = WAY_OF_WORKING.test(text.slice(0, said.length)) || AGENT_ACTS.test(said);
  const manner = MANNER.test(core);
  const absolute = ABSOLUTE.test(core) && !COMPLAINT.test(core);
  // "Write a README for this project" is a task, and "use tabs in this project" is not.
  const canBeScoped =
    (manner && (front !== '' || !MAKES.test(core))) || absolute || (form !== 'order' && form !== 'duty');
  const scope = OPENS_WITH_SCOPE.exec(front)?.[0] ?? CLOSES_WITH_SCOPE.exec(core)?.[0];
  // "Always use the Button component" names a part of the product, and still says how to write it.
  const saysHow = manner && form !== 'norm';
  return {
    absolute,
    lasting:
      (scope !== undefined && (canBeScoped || new RegExp(HENCEFORTH, 'i').test(scope))) || NAMES_CUSTOM.test(core),
    aboutWork,
    manner,
    aboutProduct:
      (PRODUCT_BEHAVIOUR.test(said) && !(saysHow && aboutWork)) ||
      (PRODUCT_PART.test(said) && !(saysHow && !front) && !NAMES_CUSTOM.test(core)) ||
      (RUNTIME_CONDITION.test(said) && !aboutWork),
    inHand: IN_HAND.test(said.replace(NOT_POINTING, '').replace(ASIDE, '')),
  };
}

/** Whether these words, told alone in another session, would be whole and mean what they meant. */
export function standsAlone({ text, core, front, before }: Omit<Clause, 'form'>): boolean {
  const said = front + core;
  const verb = BARE_VERB.exec(core)?.[1];
  const leansBack =
    POINTER.test(said.replace(NOT_POINTING, '')) ||
    (!/\w/.test(front.replace(NOT_POINTING, '')) && DANGLING.test(core)) ||
    CONDITION_LEFT_BEHIND.test(before) ||
    LABEL.test(withoutSmallTalk(before));
  const isCutShort =
    (verb !== undefined && !front && !WAY_OF_WORKING.test(verb)) || LOOSE_END.test(masked(text).replace(/`x+`/g, ''));
  // "Skip it for now, but from now on …" ends the exception.
  const isForNow = isOneOff(OPENS_WITH_SCOPE.test(front) ? text : before + text);
  return (
    !leansBack && !isCutShort && !isForNow && !HEDGE.test(before + masked(text)) && said.split(' ').length <= MAX_WORDS
  );
}
