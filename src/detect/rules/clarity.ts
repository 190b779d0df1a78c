import { openingWith, wordsLike } from '../../core/wording.ts';
import type { Clause } from './clause.ts';
import { asksToRecord } from './requests.ts';
import type { Signals } from './signals.ts';
import { RUNTIME_CONDITION, TOOL, WORK_PRODUCT } from './vocabulary.ts';

/** A clause's own signals, with those of what surrounds it. */
export interface Grounds extends Signals {
  /** The person asked for this very clause to be kept. */
  dictated: boolean;
  /** They asked for something in the message to be kept. */
  toBeKept: boolean;
  /** The agent answered by writing to its instructions or its memory. */
  saved: boolean;
  /** The agent answered by admitting a fault, or with a promise. */
  conceded: boolean;
  /** They had just stopped the agent, or they open with "no". */
  corrects: boolean;
  /** It is part of a long brief or a list of requirements, whose orders mostly hold for one task. */
  inBrief: boolean;
}

export interface Case extends Clause, Grounds {
  /** The message also asks for something to be built. */
  besideTask: boolean;
  /** The programs of the call that the person stopped or saw last. */
  programs: () => string[];
}

const EACH_TIME = openingWith(
  String.raw`(?:whenever|(?:every|each|any) ?time) (?:you|we|i|\w+ing), when (?:\w+ing|i say)`,
);
const AROUND_EACH = wordsLike(
  '(?:before|after) (?:every|any|each) (?:code )?(?:commit|change|edit|pr|push|merge|release|deploy)',
);
const CHOICE = openingWith(
  "(?:we |let's |you should |i )?(?:only |do not |don't )?(?:use|prefer|run|stick (?:to|with))",
);
/** Whatever it is about, this is no request for a feature. */
const NAMES_STANDARD = openingWith("(?:it(?: is|'?s) )?our (?:convention|rule|policy|standard)");
const FOR_ALL = wordsLike('for (?:all|any|every|new)');
const OBLIGES = wordsLike(
  "should(?:n't)?, must(?:n't)?, needs?, requires?, ha(?:ve|s) to, go(?:es)?, lives?, belongs?",
);
/** "Tests should pass" expects something of the work in hand. */
const EXPECTS = wordsLike(
  'pass, fail, green, work, cover, verify, check, include, to be, be (?:included|added|updated|fixed|ready|fine|ok|done)',
);
const SHARED_BRANCH = wordsLike(
  '(?:commit|push|merge|work)(?: \\w+){0,2} (?:to|on|into) (?:the )?(?:main|master|develop|trunk)',
);
const ONE_THING = /^the (?!(?:\S+ ){0,3}?(?:code(?:base)?|agent|messages?|descriptions?|\w+[^su\W]s) (?:should|must))/i;
const PLURAL = /^(?:\S+ ){2,6}?\w{2,}[^su\W]s\b/i;
/** Points that only several separate signs of a rule add up to. */
const OVERWHELMING = 4.5;
const MAX_CHOICE_WORDS = 10;

const addressesAgent = ({ form, core }: Case): boolean =>
  form === 'order' || form === 'ban' || /^(?:you|prefer|favou?r|i (?:\S+ ){1,2}you)\b/i.test(core);

/** With "the", it speaks of the things in hand rather than of kinds of thing. */
const isDefinite = ({ core }: Case): boolean => /\bthe\b/i.test(core);

const isGeneralChoice = (it: Case): boolean =>
  CHOICE.test(it.core) && it.core.split(' ').length <= MAX_CHOICE_WORDS && !isDefinite(it);

/** "From now on, …" and "In this repo, …". */
function saysItLasts(it: Case): boolean {
  return it.lasting && (addressesAgent(it) || it.aboutWork || it.manner || it.form === 'custom');
}

/** "Always …" and "We never …". Beside a feature request, they describe the feature unless they are about work. */
function isAbsolute(it: Case): boolean {
  if (!it.absolute || it.form === 'norm') return false;
  if (it.aboutWork || it.lasting) return true;
  // "We always use the first match" describes the code.
  return addressesAgent(it) ? it.manner || !it.besideTask : it.manner && !isDefinite(it);
}

/** "Commit messages should be lowercase" and "Handlers must never log secrets". */
function setsStandard({ generic, core, absolute, inHand, aboutWork }: Case): boolean {
  const [subject = ''] = core.split(OBLIGES, 1);
  if (!generic || inHand || subject === core) return false;
  return absolute ? aboutWork : WORK_PRODUCT.test(subject) && !EXPECTS.test(core);
}

/** "Whenever you change the schema, …" and "Don't commit unless I ask." */
function namesOccasion(it: Case): boolean {
  // "When saving, let's also …" proposes a change to the product.
  if (/^let'?s /i.test(it.core)) return false;
  if (EACH_TIME.test(it.front)) return (it.aboutWork || /\byou\b/i.test(it.front)) && (addressesAgent(it) || it.manner);
  if (!it.aboutWork || it.inHand) return false;
  if (AROUND_EACH.test(it.front + it.core)) return addressesAgent(it);
  if (it.manner && FOR_ALL.test(it.core)) return !/\bfor all (?:of )?the\b/i.test(it.core);
  return it.recurring && addressesAgent(it) && (it.form === 'order' ? /^only /i.test(it.core) : it.forbids);
}

/** "Don't push to main" is never about one push. */
const protectsBranch = ({ form, core, inHand }: Case): boolean =>
  form === 'ban' && !inHand && SHARED_BRANCH.test(core.split(/[,;]/, 1).join());

/** "We use uv, not pip", "we don't mock databases" and "I prefer rebasing over merge commits". */
function statesCustom(it: Case): boolean {
  if (it.inHand || isDefinite(it)) return false;
  if (it.form === 'taste') return it.contrast && it.aboutWork && /\b(?:prefer|rather) /i.test(it.core);
  if (it.form !== 'custom' || !/^we /i.test(it.core)) return false;
  return (it.contrast && isGeneralChoice(it)) || (it.aboutWork && it.manner && (it.corrects || it.conceded));
}

/** "Don't add comments to tests" refuses a kind of thing, and the agent has just done it or owns up to it. */
function bansKind(it: Case): boolean {
  const [banned = ''] = it.core.split(/[,;]| that | which /, 1);
  const isOfKind = PLURAL.test(banned) && !/\b(?:the|an?|any|my|our|your|need)\b/i.test(banned);
  const isMeant = it.form === 'taste' || (addressesAgent(it) && (it.corrects || it.conceded));
  return it.forbids && it.aboutWork && !it.inHand && isOfKind && isMeant;
}

/** "Use pnpm, not npm", or just "use pnpm" when another tool was refused. */
function swapsTools(it: Case): boolean {
  if (!isGeneralChoice(it)) return false;
  const words: string[] =
    it.text
      .slice(0, it.core.length)
      .toLowerCase()
      .match(/\w+(?:[.-]\w+)*/g) ?? [];
  const tools = new Set(words.filter((word) => TOOL.test(word)));
  if (it.contrast && tools.size >= 2) return true;
  if (!it.corrects) return false;
  if (it.contrast && it.programs().some((program) => words.slice(2).includes(program))) return true;
  return tools.size > 0 && words.length <= 3 && it.programs().some((program) => TOOL.test(program));
}

/** When the product is itself a tool for developers, its features are told in the words of work. */
function specifiesBehaviour({ form, core, front, lasting, saved, manner }: Case): boolean {
  if (lasting || saved || manner) return false;
  // "The hook should never block a commit", and "we should never drop a branch if it has changes".
  if (form === 'norm') return ONE_THING.test(core);
  return form === 'duty' && /^we /i.test(core) && RUNTIME_CONDITION.test(front + core);
}

/** A general statement that the agent saved, or that is about work and shows many signs of a rule at once. */
function isBorneOut(it: Case, weight: number): boolean {
  if (it.inHand || it.chore || asksToRecord(it.text)) return false;
  const isGeneral = it.absolute || it.recurring || it.generic;
  return it.saved ? isGeneral || it.forbids : isGeneral && it.aboutWork && weight >= OVERWHELMING;
}

const CLEAR_KINDS = [
  saysItLasts,
  isAbsolute,
  setsStandard,
  namesOccasion,
  protectsBranch,
  statesCustom,
  bansKind,
  swapsTools,
];

/** Whether a clause is a lasting rule beyond reasonable doubt. */
export function isClear(it: Case, weight: number): boolean {
  if (it.dependent || it.hedged) return false;
  if (it.dictated) return it.aboutWork || it.absolute || !it.aboutProduct;
  if (
    it.form === 'remark' ||
    (it.aboutProduct && !NAMES_STANDARD.test(it.core)) ||
    (it.inBrief && !it.toBeKept && !it.saved && !it.lasting)
  )
    return false;
  if (specifiesBehaviour(it)) return false;
  return isBorneOut(it, weight) || CLEAR_KINDS.some((isOfKind) => isOfKind(it));
}
