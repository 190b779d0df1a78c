import {
  anyOf,
  BAN,
  CONDITION,
  DO_NOT,
  masked,
  NEVER,
  openingWith,
  plainWording,
  SCOPE,
  STOP_DOING,
  SWITCH,
  splitAt,
} from './grammar.ts';

/** The one reading of a clause. Stated rules, stances and checks are all made from it. */
export interface Clause {
  text: string;
  /** The text without its reason. */
  said: string;
  /** A phrase such as "when you commit" that stands before the core. Here and below, quotations are masked. */
  front: string;
  /** The clause from its subject or verb on, without its reason. */
  core: string;
  /** From the "because", or the like, to the end. */
  reason: string;
  /** Undefined when the clause tells the agent nothing. */
  form?: Form;
  /** For a core that opens with a ban: the words after it, as typed. */
  banned?: string;
}

/** The ways in which a clause can tell the agent something: the table below has a sample of each. */
type Form = 'ban' | 'order' | 'taste' | 'duty' | 'custom' | 'norm';

/** Verbs that say how to work, whatever the task. */
export const MANNER_VERB =
  anyOf(`use, go(?:es)? (?:in|into|under), lives? in, belongs?, prefer, favou?r, stick, follow, keep, put, place, name, prefix, write, treat, ask
  avoid, reuse, respond, reply, answer, speak, talk, explain, be, stay, leave, wait, assume, store, wrap, indent, sign
  document, delegate, work`);

/** Verbs that open an order. */
export const VERB = `(?:${MANNER_VERB}|${anyOf(`add, create, make, ensure, do, run, rerun, check, verify, validate, confirm, test
  lint, format, build, rebuild, compile, commit, push, pull, merge, rebase, squash, stage, branch, checkout, tag, bump
  deploy, release, publish, install, update, upgrade, pin, fix, change, edit, modify, touch, remove, delete, drop, move
  rename, split, break, extract, import, export, call, pass, set, define, declare, annotate, include, exclude, mention
  read, look, search, review, plan, think, start, restart, stop, open, close, tell, show, give, let me, list, report
  summari[sz]e, log, throw, raise, return, handle, catch, mock, skip, ignore, generate, regenerate, sort, group, limit
  link, reference, save, send, go, get, take, try, apply, implement, activate, source, execute, invoke, spawn, match
  double[- ]check, clean, comment, translate, quote, escape, suggest, propose, focus, default, switch, mark, note
  prioriti[sz]e, respect, order, align, centre, center, let (?:the|them)`)})`;

const ADVERBS = `(?:${anyOf('always, only, also, just, really, generally, usually, still, strongly, much, first, ever, all')} ){0,2}`;
const MUST = anyOf(`should(?:n'?t)?, must(?:n'?t)?, needs? to, ha(?:ve|s) to, ought to
  (?:are|is|aren't|isn't) (?:not |never )?(?:supposed|meant|allowed) to, are never to`);

/** Words that open no order after "always" or "never". */
const NO_ORDER =
  anyOf(`it, this, that, they, we, you, i, all, every\\w*, in, on, at, for, to, with, before, again, the, an?, been, seen, had, got, heard, thought, said, knew, saw
  did, was, ran, mind, worry, know, see, think, understand, care, bother, sure, get it`);
const INFLECTED = String.raw`\w+[^e\W]ed|\w{3,}ing|\w+[^su\W]s`;
/** After "always" or "never", any word that may be a verb's base form opens an order. */
const ANY_VERB = String.raw`(?!(?:${NO_ORDER}|${INFLECTED})\b)[a-z]`;

/** After "we", these narrate or plan, and name no custom. */
const NO_CUSTOM =
  anyOf(`get, go, try, look, have, are, were, need, can, could, will, would, may, might, now, just, also, always, never
  still, already, \\w+ly(?<!apply|rely), made, built, found, lost, left, went, took, wrote, broke, \\w+n'?t`);

/** A pronoun shows that a subject has run on into another clause. */
const OTHER_CLAUSE = anyOf('it, they, i, he, she, you, we');
const SUBJECT = String.raw`(?!(?:this|that|these|those|there|which|what|because)\b)(?:(?!${OTHER_CLAUSE} )[^\s,;:]+ ){1,9}?${ADVERBS}`;
/** "No changes were found" and "no idea" report, and forbid nothing. */
const REPORT = String.raw`[^,.;]{0,60}\b(?:is|are|was|were|found|\w+[^e\W]ed)\b|(?:idea|such|worries|problem|thanks|it|that|this|i|the|not|luck|wait|longer|one)\b`;

/** How each form opens, with a sample. The first row that fits decides. */
const ROWS: [Form, sample: string, pattern: string][] = [
  ['ban', 'never push', `${NEVER} ${ANY_VERB}`],
  ['ban', 'stop guessing', `${STOP_DOING}|(?:try to )?avoid |under no circumstances?`],
  ['ban', "make sure you don't push", `(?:make sure|ensure) (?:that )?you ${NEVER} `],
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
  ['taste', "I don't want mocks", String.raw`i ${NEVER} (?:want|like)\b|i(?:'m| am) not a (?:big )?fan`],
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

export const OPENINGS = ROWS.map(([form, sample, source]) => ({
  form,
  sample,
  pattern: RegExp(`^(?:${source})`, 'i'),
}));

export const isImperative = ({ form }: Pick<Clause, 'form'>): boolean => form === 'order' || form === 'ban';

/** Where an order is to be expected, any word that may be a verb opens one. */
export const OPENS_WITH_VERB = new RegExp(`^${ANY_VERB}`, 'i');

const OCCASION = `(?:${CONDITION}|(?:every|each|any) ?time)`;
/** Shows where a condition ends when no comma does. */
const MAIN_CLAUSE = anyOf(`always, never, please, make sure, ${DO_NOT}, you (?:should|must|need), use, run`);
const EACH_OCCASION = anyOf('(?:when(?:ever)?|(?:every|each|any) ?time) you, (?:before|after) (?:every|each|any)');
const FRONT = new RegExp(
  `^(?:(?:${SCOPE}|in general|generally|by default|here)[,:]? |${OCCASION} [^,]{2,120}, |in [^,:]{2,120}: |${OCCASION} [^,]{2,80}?(?<! you| to| we| i| is| are) (?=${MAIN_CLAUSE} )|${EACH_OCCASION} [^,]{2,60}?(?<! (?:to|an?|the|and|or)) (?=${VERB} )){1,2}(?:please |just )?`,
  'i',
);

const REASON = new RegExp(
  `[ ,(]+${anyOf(String.raw`because, since, otherwise, so (?:that|we|i|you|it|they), (?<!,\s)so the
    as (?:it|that|they|this), (?<=,\s)(?:it|that|they|i)(?:'s|'re|'ll)?`)} `,
  'i',
);
const OPENS_BAN = new RegExp(`^${BAN} `, 'i');

export function readClause(text: string): Clause {
  const hidden = masked(text);
  const front = FRONT.exec(hidden)?.[0] ?? '';
  const main = hidden.slice(front.length);
  const [core = ''] = main.split(REASON, 1);
  const said = text.slice(0, front.length + core.length);
  const ban = OPENS_BAN.exec(core)?.[0];
  const form = OPENINGS.find(({ pattern }) => pattern.test(main))?.form;
  const banned = ban && said.slice(front.length + ban.length);
  return { text, said, front, core, reason: main.slice(core.length), form, banned };
}

const SENTENCE_END = /(?<=[.!?]\)?) |(?<=\.\.)(?=[a-z]{2})|(?<=[。！？])/g;
const ABBREVIATION = /\b(?:e\.g|i\.e|etc|vs|n\.b)\.\)? ?$/i;
/** "Never use npm. Use pnpm instead." is one rule. */
const OPENS_NEVER = openingWith(NEVER);
const AFTERTHOUGHT = /^(?:ever|use [^.?]{1,60} instead)(?:[.!]|$)/i;

const endsSentence = (sentence: string, rest: string): boolean =>
  !ABBREVIATION.test(sentence.slice(-8)) && !(AFTERTHOUGHT.test(rest) && OPENS_NEVER.test(plainWording(sentence)));

export const sentencesOf = (line: string): string[] =>
  splitAt(SENTENCE_END, line, endsSentence).filter((sentence) => sentence.length > 1);
