import { anyOf, SWITCH } from '../../core/wording.ts';
import { VERB } from './vocabulary.ts';

/** The ways in which a clause can tell the agent something. */
export type Form = 'ban' | 'order' | 'taste' | 'duty' | 'custom' | 'norm';

const ADVERBS = `(?:${anyOf('always, only, also, just, really, generally, usually, still, strongly, much, first, ever, all')} ){0,2}`;
const DO_NOT = "(?:do not|don'?t)";
const MUST = anyOf(`should(?:n'?t)?, must(?:n'?t)?, needs? to, ha(?:ve|s) to, ought to
  (?:are|is|aren't|isn't) (?:not |never )?(?:supposed|meant|allowed) to, are never to`);

const NO_ORDER =
  anyOf(`it, this, that, they, we, you, i, all, every\\w*, in, on, at, for, to, with, before, again, the, an?, been, seen, had, got, heard, thought, said, knew, saw
  did, was, ran, mind, worry, know, see, think, understand, care, bother, sure, get it`);
const INFLECTED = String.raw`\w+[^e\W]ed|\w{3,}ing|\w+[^su\W]s`;
/** After "always" or "never", any word that may be a verb's base form opens an order. */
const ANY_VERB = String.raw`(?!(?:${NO_ORDER}|${INFLECTED})\b)[a-z]`;

const NO_CUSTOM =
  anyOf(`get, go, try, look, have, are, were, need, can, could, will, would, may, might, now, just, also, always, never
  still, already, \\w+ly(?<!apply|rely), made, built, found, lost, left, went, took, wrote, broke, \\w+n'?t`);

/** A pronoun shows that a subject has run on into another clause. */
const OTHER_CLAUSE = anyOf('it, they, i, he, she, you, we');
const SUBJECT = String.raw`(?!(?:this|that|these|those|there|which|what|because)\b)(?:(?!${OTHER_CLAUSE} )[^\s,;:]+ ){1,9}?${ADVERBS}`;
/** "No changes were found" and "no idea" report, and forbid nothing. */
const REPORT = String.raw`[^,.;]{0,60}\b(?:is|are|was|were|found|\w+[^e\W]ed)\b|(?:idea|such|worries|problem|thanks|it|that|this|i|the|not|luck|wait|longer|one)\b`;

/** How each form opens, with an example. The first row that fits decides. */
export const OPENINGS: [Form, example: string, pattern: string][] = [
  ['ban', 'never push', `(?:never|${DO_NOT})(?:,? ever)? ${ANY_VERB}`],
  ['ban', 'stop guessing', String.raw`(?:stop|quit) \w+ing\b|(?:try to )?avoid |under no circumstances?`],
  ['ban', "make sure you don't push", `(?:make sure|ensure) (?:that )?you (?:never|${DO_NOT}) `],
  ['ban', 'no emojis', `no (?!${REPORT})`],
  ['ban', "let's not mock", `(?:let'?s |try )?not (?:to )?${VERB} `],
  [
    'norm',
    'commit messages should be short',
    String.raw`\w+ (?:\w+ )?\w+s(?<! this) ${ADVERBS}(?:${MUST}|need|go in|live in|belong)\b(?<!\b(?:which|what|that|if|sure|ensure|it|they) .{1,60})`,
  ],
  ['order', 'always lint', `always ${ANY_VERB}`],
  ['taste', 'prefer early returns', '(?:prefer|favou?r) '],
  ['order', 'use tabs', `(?:let'?s |try to )?${ADVERBS}${VERB} `],
  ['taste', 'I prefer tabs', String.raw`i(?:'d| would)? ${ADVERBS}(?:prefer|rather|hate|dislike)\b`],
  [
    'taste',
    "I don't want mocks",
    String.raw`i (?:${DO_NOT}|never) (?:ever )?(?:want|like)\b|i(?:'m| am) not a (?:big )?fan`,
  ],
  ['taste', 'I always rebase', `i (?:always|never use|use|expect(?:ed)? you) |i ${VERB} .{1,60} myself|my preference`],
  [
    'duty',
    'we must lint',
    String.raw`(?:we|you) ${ADVERBS}(?:${MUST}|want|${DO_NOT} (?:want|need|have to)|can(?:not|'t| never| only))\b`,
  ],
  ['duty', "you're not supposed to push", "(?:we|you)'re (?:not |never )?(?:supposed|meant|allowed) to "],
  ['duty', 'I want you to ask', String.raw`i(?:'d| would)? (?:want|need|like) (?:you|all|every|each|\w+s to) `],
  [
    'duty',
    'it is important to ask',
    "it(?: is|'?s) (?:not allowed|forbidden|important|better|best) (?:to|that|if) |there (?:should|must) ",
  ],
  ['custom', 'we squash', `we ${ADVERBS}(?:(?:${DO_NOT}|never|no longer) ${ADVERBS})?(?!${NO_CUSTOM}\\b)${ANY_VERB}`],
  [
    'custom',
    'this repo uses uv',
    `(?:this|our) (?:repo|repository|project|codebase|team) ${ADVERBS}(?:uses|follows|requires|prefers) (?!an? |some |too |it )|we(?: are|'re) using `,
  ],
  ['custom', 'we switched from yarn', `we(?:'ve| have)? (?:${SWITCH} (?:from|to)|stopped using) `],
  ['custom', 'our convention is', '(?:our|the) (?:convention|rule|policy|standard) (?:here )?is'],
  ['custom', "it's our policy to", "it(?: is|'?s) our (?:convention|rule|policy|practice) "],
  ['custom', 'you keep forgetting', String.raw`you keep \w+ing |you always (?:forget |${VERB} )`],
  [
    'norm',
    'tests should be fast',
    String.raw`${SUBJECT}(?:${MUST}|requires?|gets? (?:its|their) own)\b|(?:all|every|each|any) ${SUBJECT}needs? `,
  ],
  [
    'norm',
    'tests go in spec/',
    `${SUBJECT}(?:go(?:es)?|lives?|belongs?|stays?) (?:in|into|under|behind|next|to|through) `,
  ],
];

const PATTERNS = OPENINGS.map(([form, , pattern]) => ({ form, pattern: new RegExp(`^(?:${pattern})`, 'i') }));

/** Where an order is to be expected, any word that may be a verb opens one. */
export const OPENS_WITH_VERB = new RegExp(`^${ANY_VERB}`, 'i');

export const formOf = (text: string): Form | undefined => PATTERNS.find(({ pattern }) => pattern.test(text))?.form;
