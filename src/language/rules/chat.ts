import { type Clause, isImperative, MANNER_VERB, OPENS_WITH_VERB, readClause } from '../clause.ts';
import { anyOf, HENCEFORTH, masked, NEGATION, NEVER, openingWith } from '../grammar.ts';

/** A clause of a message, without the small talk before it or the next request after it. */
export interface TypedClause extends Pick<Required<Clause>, 'text' | 'said' | 'form' | 'front' | 'core'> {
  /** What the sentence says before the clause. */
  before: string;
}

const MAX_SENTENCE_CHARS = 600;

const POLITE_ORDER = String.raw`(?:can|could|would) (?:you|we)(?= (?:please )?(?:always|never|not|avoid|make sure|stop \w+ing))`;
const PLEASANTRY =
  anyOf(String.raw`yes, yeah, yep, nope, wrong, reminder, no+(?=[,.!]| (?:no|use|${NEVER}|always|we|you|i)\b), ok(?:ay)?
  sure, good, great, cool, thanks, right, oh, ah, hm+, ugh, hey, bro, dude, well, (?:wait|stop)(?=[,.!]), [a-d1-9](?=[,.)]| -)
  actually, maybe, i (?:think|guess)(?: that)?, also, and, but, so, then, plus, like, please, pls, just, btw, by the way, fyi, however, again, instead(?! of)
  important(?:ly)?, note(?: that|(?=:)), one (?:more )?(?:thing|request)(?: though)?, to be clear, ideally, honestly, seriously, ${POLITE_ORDER}`);
const SMALL_TALK = new RegExp(`^(?:${PLEASANTRY}(?![\\w'-])[\\s,.:!-]*){1,8}`, 'i');

const JOINT = /[,;:] (?:and |but |so )?| [-–—]+ |—| (?:and|but|so) /gi;
/** Where a sentence turns from the rule to the work in hand. */
const NEXT_REQUEST = new RegExp(
  `(?:[,;]| [-–—]+| and| but| so)(?: and| so| but)? ${anyOf(`now, for now, this time, (?:can|could|would) you, go ahead, let'?s, why, what
    please (?:read|look|check|see), continue, carry on, proceed, (?<=[,;] (?:and )?)(?:fix|implement|finish) the
    (?<=, so )(?:[^ ,]+ ){0,6}(?:th[eo]se|(?:this|that|it)(?=[.!]|$))
    (?:please )?(?:fix|redo|revert|undo|remove|move|change|update|try|remember|note|save) (?:it|that|this|these|those|them|again)`)}\\b`,
  'i',
);

const ASKS_POLITELY = new RegExp(`\\b${POLITE_ORDER}`, 'i');
const QUESTION_WORD =
  openingWith(`why, what, how, where, which, who, is, are, does, did, was, were, isn't, aren't, doesn't
  (?:do|don't|can|can't|could|should|shouldn't|would|wouldn't|will|shall|have) (?:we|you|i|they)`);

const ANNOUNCES_ORDER = new RegExp(`\\b(?:please|pls|${HENCEFORTH}),? $`, 'i');
const EACH = /^[^,;]{1,120} (?:before|after) (?:each|every) /i;
const OPENS_RULE = openingWith(`always, only, make sure, ensure, (?:let'?s )?${MANNER_VERB}`);

export const withoutSmallTalk = (text: string): string => text.slice(SMALL_TALK.exec(text)?.[0].length ?? 0);

export function isQuestion(sentence: string): boolean {
  const asks =
    /(?:[?？]|(?:[吗嗎까]|[すう]か)[。.]?)[\s)!]*$/.test(sentence.slice(-12)) ||
    QUESTION_WORD.test(withoutSmallTalk(sentence));
  return asks && !ASKS_POLITELY.test(sentence);
}

/** The clause with which a text opens, if it tells the agent anything. */
export function clauseOpening(rest: string, before = ''): TypedClause | undefined {
  const whole = withoutSmallTalk(rest);
  const smallTalk = rest.slice(0, rest.length - whole.length);
  const { front, core, reason, ...clause } = readClause(whole);
  const isOrder = ANNOUNCES_ORDER.test(smallTalk + front) && OPENS_WITH_VERB.test(core);
  const form = clause.form ?? (isOrder ? 'order' : undefined);
  if (!form) return undefined;

  const [{ length } = ''] = (core + reason).split(NEXT_REQUEST, 1);
  const text = whole.slice(0, front.length + length);
  if (isQuestion(smallTalk + text)) return undefined;
  // "Could you please not …?" leaves a clause that opens with "not".
  const tidied = text.replace(/^not (?:to )?/i, "don't ").replace(/(?:[?,;]|\.{2,9})$/, '');
  const said = clause.said.slice(0, text.length);
  return { text: tidied, said, form, front, core: core.slice(0, length), before: before + smallTalk };
}

const BAN_THEN_AND = new RegExp(`\\b(?!no )${NEGATION} [^,;]{1,200} and $`, 'i');
const OPENS_ANEW = openingWith(`always, ${NEVER}`);

/** In "don't commit and push", the push is forbidden too. */
export const sharesNegation = (before: string, text: string): boolean =>
  BAN_THEN_AND.test(before) && !OPENS_ANEW.test(text);

const isErrand = ({ form, front, core }: TypedClause): boolean =>
  /^no need/i.test(core) || (form === 'order' && !front && !OPENS_RULE.test(core) && !EACH.test(core));

/** Each way to read a clause from a sentence: from its start, or from a joint on. */
export function clausesIn(sentence: string): TypedClause[] {
  if (sentence.length > MAX_SENTENCE_CHARS) return [];
  const first = clauseOpening(sentence);
  // A clause is never parted from its condition.
  const conditionEnd = first ? first.before.length + first.front.length : 0;
  const describes = !first || first.form === 'norm';

  const later = [...masked(sentence).matchAll(JOINT)].flatMap(({ index, 0: joint }) => {
    const start = index + joint.length;
    const clause = start > conditionEnd ? clauseOpening(sentence.slice(start), sentence.slice(0, start)) : undefined;
    if (!clause) return [];
    // In "jobs hang and never finish" the verb has a subject, and "so we never serve it" is a purpose.
    const sharesSubject = describes && /^ (?:and|but) $/i.test(joint) && withoutSmallTalk(clause.before) !== '';
    if (isImperative(clause) ? sharesSubject : joint === ' so ') return [];
    return sharesNegation(sentence.slice(0, start), clause.text) ? [] : clause;
  });
  const clauses = first ? [first, ...later] : later;
  // In "fix the docs, and never push to main" the errand is no part of the rule.
  return clauses.filter((clause, at) => at === clauses.length - 1 || !isErrand(clause));
}
