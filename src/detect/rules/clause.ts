import { anyOf, EVERYWHERE, HENCEFORTH, IN_THIS_PROJECT, openingWith } from '../../core/wording.ts';
import { masked } from './prose.ts';
import { VERB } from './vocabulary.ts';

/**
 * How a clause tells the agent what to do: an `order` ("use tabs"), a `ban` ("don't push"), a `custom` ("we squash"),
 * a `taste` ("I prefer"), a `duty` ("we should"), or a `norm` for some subject ("tests belong in spec/").
 */
export type Form = 'order' | 'ban' | 'custom' | 'taste' | 'duty' | 'norm';

export interface Clause {
  /** As it was typed, from its first word to its end. */
  text: string;
  form: Form;
  /** The clause from its subject or verb on, without its reason and with what it quotes blotted out. */
  core: string;
  /** A phrase such as "when you commit" that stands before the core. */
  front: string;
  /** What the sentence says before the clause. */
  before: string;
  hasReason: boolean;
}

const MAX_SENTENCE_CHARS = 600;

const SMALL_TALK = new RegExp(
  `^(?:${anyOf(`yes, yeah, [a-d1-9](?=[,.)]| -), like(?! to), yep, no+(?=[,.!]| (?:no|use|don't|do not|never|always|we|you|i)\\b), nope, ok(?:ay)?, sure, good, great, cool, thanks, right, oh, ah, ugh, hey
    well, wait(?=[,.!]), stop(?=[,.!]), actually, also, and, but, so, then, plus, please, pls, just, btw, by the way, fyi, however
    again, instead(?! of), importantly, important, note(?: that|(?=:)), one more thing, to be clear, ideally, honestly, seriously
    (?:can|could|would) you(?= (?:please )?(?:always|never|stop \\w+ing))`)}(?![\\w'-])[\\s,.:!-]*)+`,
  'i',
);

const SCOPE = `(?:${HENCEFORTH}|${EVERYWHERE}|${IN_THIS_PROJECT}|in general|generally|by default|here)`;
const CONDITION = anyOf('when(?:ever)?, (?:every|each|any) ?time, before, after, if, once, unless, for, in, on, while');
const FRONT = new RegExp(
  `^(?:${SCOPE}[,:]? |${CONDITION} [^,]{2,120}, |${CONDITION} [^,]{2,80}? (?=(?:always|never|please|make sure|don't|do not|you (?:should|must|need)|use|run) )){1,2}(?:please |just )?`,
  'i',
);

const ADVERB = `(?:${anyOf('always, only, also, just, really, generally, usually, still, strongly, much, first, ever, all')} ){0,2}`;
const MUST = anyOf(
  "should(?:n't)?, must(?:n't)?, needs? to, ha(?:ve|s) to, ought to, (?:are|is) (?:not )?(?:supposed|allowed) to",
);
/** Any word that can be a verb's base form. */
const BASE_FORM = String.raw`(?!(?:mind|in|on|at|for|to|with|before|again|been|seen|had|got|heard|thought|said|knew|saw|did|was|the|an?|worry|know|see|think|understand|care|bother|sure|get it|\w+[^e\W]ed|\w{3,}ing|\w+[^su\W]s)\b)[a-z]`;
const SUBJECT = String.raw`(?!(?:it|this|that|these|those|they|there|which|what|i|he|she)\b)(?:[^\s,;:]+ ){1,9}?`;

const FORMS = Object.entries({
  ban: `(?:never(?: ever)?|do not|don'?t)(?: ever)? ${BASE_FORM}|(?:stop|quit) \\w+ing\\b|avoid |no (?:more )?(?![^,.;]{0,60}\\b(?:is|are|was|were|found|\\w+[^e\\W]ed)\\b)(?!(?:need|idea|worries|problem|thanks|it|that|this|i|the|not|luck|wait|longer|one)\\b)\\w+|no need (?:to|for) |under no circumstances`,
  order: `always ${BASE_FORM}|(?:let'?s )?(?:not )?${ADVERB}${VERB} `,
  taste: `i(?:'d| would)? ${ADVERB}(?:prefer|rather|like(?! (?:to|it|you)\\b)|hate|dislike|expect(?:ed)? you|(?:do not|don'?t|never) (?:ever )?(?:want|like)|always|(?:want|need|like) you to (?:always|never))\\b|my preference`,
  duty: `(?:we|you) ${ADVERB}(?:${MUST}|want|(?:do not|don'?t) want|can(?:not|'t| never| only))\\b|i (?:want|need) (?:you|all|every|each) |i(?:'ve| have)? (?:\\w+ly )?(?:mentioned|asked you) |you (?:do not|don'?t) (?:need|have) to |(?:it is|it's) (?:not allowed|forbidden|important) to`,
  custom: `we ${ADVERB}(?:(?:do not|don'?t|no longer) ${ADVERB}${VERB} |(?:never|always) ${BASE_FORM}|${VERB} |(?:are|'re) using )|we're using |you keep \\w+ing |you (?:forgot|forget) to |(?:this|our) (?:repo|repository|project|codebase|team) ${ADVERB}(?:uses|follows|requires|runs|prefers)|(?:our|the) (?:convention|rule|policy|standard) (?:here )?is`,
  norm: `${SUBJECT}${ADVERB}(?:${MUST}|(?:go(?:es)?|lives?|belongs?|stays?) (?:in|into|under|next|to)|requires?|needs?(?<=^(?:all|every|each|any) .{1,80})|gets? (?:its|their) own|(?:is|are) (?:always|never|(?:available|installed|managed|generated|run|deployed) (?:via|with|by|through|from)|(?:meant|supposed) to|forbidden|banned|off[- ]limits|mandatory|required))\\b`,
}).map(([form, pattern]) => ({ form: form as Form, pattern: new RegExp(`^(?:${pattern})`, 'i') }));

const JOINT = /[,;:] (?:and |but |so )?| [-–—]+ |—| (?:and|but|so) /gi;
const REASON =
  /[ ,(]+(?:because|since|so that|so (?:we|i|you|it|they)|otherwise|as (?:it|that|they|this)|cause|(?<=, )(?:it|that|they|i)(?:'s|'re|'ll)?) /i;
/** Where a sentence turns from the rule to the work in hand. */
const NEXT_REQUEST = new RegExp(
  `(?:[,;]| [-–—]+| and| but| so)(?: and| so| but)? ${anyOf(`now, for now, (?:can|could|would) you, go ahead, please (?=read|look|check|see)\\w+, let'?s, why, what
    (?:please )?(?:fix|redo|revert|undo|remove|change|update|try|remember|note|add|save) (?:it|that|this|these|those|them|again)`)}\\b`,
  'i',
);
const QUESTION_WORD =
  openingWith(`why, what, how, where, which, who, is, are, does, did, was, were, isn't, aren't, doesn't
  (?:do|don't|can|can't|could|should|shouldn't|would|wouldn't|will|shall|have) (?:we|you|i|it|they|this|that|the)`);

export const withoutSmallTalk = (text: string): string => text.slice(SMALL_TALK.exec(text)?.[0].length ?? 0);

export function isQuestion(sentence: string): boolean {
  const said = withoutSmallTalk(sentence);
  const isPoliteOrder = /\b(?:can|could|would) you (?:please )?(?:always|never|stop \w+ing)\b/i.test(sentence);
  return !isPoliteOrder && (/[?？][\s)!]*$/.test(said.slice(-12)) || QUESTION_WORD.test(said));
}

const isAssent = (words: string): boolean => withoutSmallTalk(words) === '' || /, (?:and|but) $/.test(words);

const formOf = (text: string): Form | undefined => FORMS.find(({ pattern }) => pattern.test(text))?.form;

/** The clause with which a text opens, if it tells the agent anything. */
export function clauseOpening(rest: string, before = ''): Clause | undefined {
  const whole = withoutSmallTalk(rest);
  const blotted = masked(whole);
  const front = FRONT.exec(blotted)?.[0] ?? '';
  const turn = blotted.slice(front.length).search(NEXT_REQUEST);
  const end = turn < 0 ? whole.length : front.length + turn;
  const said = blotted.slice(front.length, end);
  const form = formOf(said);
  if (!form || isQuestion(rest.slice(0, rest.length - whole.length + end))) return undefined;
  const reason = said.search(REASON);
  return {
    text: whole.slice(0, end).replace(/\?$/, ''),
    form,
    core: reason < 0 ? said : said.slice(0, reason),
    front,
    before: before + rest.slice(0, rest.length - whole.length),
    hasReason: reason >= 0,
  };
}

/** Each way to read a clause from a sentence: from its start, or from a joint on. */
export function clausesIn(sentence: string): Clause[] {
  if (sentence.length > MAX_SENTENCE_CHARS) return [];
  const blotted = masked(sentence);
  // A clause is never parted from its condition.
  const first = clauseOpening(sentence);
  const conditionEnd = first ? first.before.length + first.front.length : 0;
  const describes = !first || first.form === 'norm';
  const clauses = first ? [first] : [];
  for (const { index, 0: joint } of blotted.matchAll(JOINT)) {
    const start = index + joint.length;
    if (start <= conditionEnd) continue;
    const clause = clauseOpening(sentence.slice(start), sentence.slice(0, start));
    // In "jobs hang and never finish" the verb has a subject, and is no order.
    const sharesSubject = describes && /(?:and|but) $/i.test(joint) && /^(?:order|ban)$/.test(clause?.form ?? '');
    const isPurpose = joint === ' so ' && clause?.form !== 'order' && clause?.form !== 'ban';
    if (clause && !(sharesSubject && !isAssent(clause.before)) && !isPurpose) clauses.push(clause);
  }
  return clauses;
}
