import { isImperative } from '../clause.ts';
import { DO_NOT, INSTEAD_OF, NEGATION, openingWith, SWITCH, wordsLike } from '../grammar.ts';
import { relate } from '../relations.ts';
import { type TypedClause, withoutSmallTalk } from './chat.ts';
import { RUNTIME_CONDITION, type Signals, signalsOf, standsAlone, TOOL, WORK_PRODUCT } from './signals.ts';

/** What surrounds a clause. */
export interface Surroundings {
  /** The person asked for this very clause to be kept. */
  dictated?: boolean;
  /** They asked for something in the message to be kept, or the agent saved it or promised to keep to it. */
  vouched: boolean;
  /** It is part of a long brief or a list of requirements, whose orders mostly hold for one task. */
  inBrief: boolean;
  /** The message says more, or asks for something to be built. */
  besideTask: boolean;
  /** The programs of the call that the person just stopped. */
  refused: string[];
}

/** A `plain` rule is told at once. The others wait for review, the `likely` ones first. */
export type Certainty = 'plain' | 'likely' | 'possible';

/** All that is known of a clause. */
type Judged = TypedClause & Signals & Surroundings;

const EACH_TIME = openingWith(
  String.raw`(?:whenever|(?:every|each|any) ?time) (?:(?:you|we)(?!'re| are)|i (?:say|ask)|\w+ing), when i say`,
);
const WHILE_DOING = /^when \w+ing(?! the)\b/i;
const AROUND_EACH = wordsLike(
  '(?:before|after) (?:every|any|each) (?:code )?(?:commit|change|edit|pr|push|merge|release|deploy)',
);
/** Only a ban waits for leave: "fix it without asking" gives it. */
const ON_MY_WORD = wordsLike(`unless i, ${NEGATION} .* without (?:asking|my), ^only .* (?:when|if|after) i`);
const RECURS =
  wordsLike(String.raw`whenever, (?:every|each)(?! other| of), (?:when|before|after) \w+ing, per, by default
  (?:where|when|wherever) possible, for (?:all|any|new)(?! of| the), (?:its|their) own, any(?:more|where)`);
const CHOICE = openingWith(`(?:we |you should |i )?(?:only |${DO_NOT} )?(?:use|prefer|run|stick (?:to|with))`);
const CONTRAST = wordsLike(String.raw`(?<=,\s|and |but |- )${NEGATION}, instead, ${INSTEAD_OF}
  (?<!should |must |do |is |are )not \w+[.!]*$, prefer .* over, (?<=^${DO_NOT} .*[,;] )use`);
/** Versions and branches are switched between all day. */
const NAME = String.raw`(?!v?\d|main\b|master\b)[^\s,]+`;
const GIVES_UP = openingWith(String.raw`we(?:'ve| have)? ${SWITCH} from ${NAME} to ${NAME}(?= for |[.!]*$|,)
  we(?:'ve| have)? ${SWITCH} to ${TOOL.source}, we (?:no longer use|stopped using)`);
/** "Stop reading and answer" halts the work in hand, and "no more errors" reports on it. */
const NO_MORE = /^stop \w+ing (?!.* and )\S|^no more (?:\w+ing |.* in (?!the ))| any ?more\b/i;
/** "In the future we want …" is a roadmap. */
const ROADMAP = /\bin (?:the )?future,? (?:we|i|let'?s)\b(?! (?:\w+ )?(?:you|always|never)\b)/i;
const FOR_A_KIND = /\b(?:in|for|on) (?!the )(?:\S+ )?\w+s\b|\b(?:before|after|when) /i;
const NAMES_VERSION = /\b\d+\.\d|\bv\d| -\d/;
const KIND_OF_THING = openingWith(String.raw`all, every\w*, each, any\w*, new, our
  (?!(?:the|an?|my|your|some) )(?:(?!should|must)[\w-]+ ){0,3}?[\w-]+[^su\W]s(?= )`);
/** What parts the subject of a standard from what is asked of it. */
const OBLIGES = wordsLike(
  "should(?:n't)?, must(?:n't)?, needs?, requires?, ha(?:ve|s) to, go(?:es)?, lives?, belongs?",
);
/** "Tests should pass" expects something of the work in hand. */
const EXPECTS = wordsLike(
  'pass, fail, green, work, cover, verify, check, include, have, to be, be (?:included|added|updated|fixed|ready|fine|ok|done)',
);
const SHARED_BRANCH = wordsLike(
  '(?:commit|push|merge|work)(?: \\w+){0,2} (?:to|on|into) (?:the )?(?:main|master|develop|trunk)',
);
/** "We need to add …" asks for a piece of work, "no need to ask" lets the agent off once, and "no pushing" holds it back. */
const FOR_THE_MOMENT =
  wordsLike(String.raw`${NEGATION} (?:need|have to), until, ^(?:no|${DO_NOT}) \S+$, any (?:\w+ )?changes?
  (?:should|must)(?: not|n't)? have \w+(?:ed|en|ne)
  ^(?:we|you|i)(?:'d)? (?:\w+ )?(?:need|want you|like you) to(?! ensure| make sure| always| never| use), ^(?:we|you) should (?:add|have|find|make(?! sure))`);
/** "We don't squash" names a custom by what is not done. */
const WE_DO_NOT = new RegExp(`^we ${DO_NOT} (?!want|need|have)`, 'i');
const WORD = /\w+(?:[.-]\w+)*/g;
const MAX_CHOICE_WORDS = 10;

const addressesAgent = (it: Judged): boolean =>
  isImperative(it) || /^(?:you|prefer|favou?r|it(?: is|'?s) (?:not|forb)|i (?:\S+ ){1,2}you)/i.test(it.core);

/** With "the", it speaks of the things in hand rather than of kinds of thing. */
const isDefinite = ({ core }: Judged): boolean =>
  /\bthe (?!`)/i.test(core.split(/[,;]| that | which |(?<=\ws) in /, 1).join());

const isOfKind = ({ form, core }: Judged): boolean => form === 'norm' && KIND_OF_THING.test(core);

/** "From now on, …" and "In this repo, …". */
const saysItLasts = (it: Judged): boolean =>
  it.lasting &&
  (/^let'?s (?!not|never|always)/i.test(it.core)
    ? it.manner
    : addressesAgent(it) || it.manner || it.form === 'custom' || (it.aboutWork && !isDefinite(it)));

/** "Always …" and "We never …". Beside a request, they describe the feature unless they are about work. */
function isAbsolute(it: Judged): boolean {
  if (!it.absolute) return false;
  if (it.form === 'norm') return isOfKind(it) && it.aboutWork;
  if (addressesAgent(it)) return it.aboutWork || it.manner || !it.besideTask;
  // "We never read the config" describes code, and "we should never drop a branch if it has changes" a feature.
  const describesCode = isDefinite(it) && !(it.aboutWork && (it.form !== 'custom' || FOR_A_KIND.test(it.core)));
  return (it.aboutWork || it.manner) && !describesCode && !RUNTIME_CONDITION.test(it.front + it.core);
}

/** "Commit messages should be lowercase". */
function setsStandard(it: Judged): boolean {
  const [subject = ''] = it.core.split(OBLIGES, 1);
  return (
    isOfKind(it) &&
    subject !== it.core &&
    WORK_PRODUCT.test(subject) &&
    !isDefinite(it) &&
    !EXPECTS.test(it.core) &&
    !it.besideTask
  );
}

/** "Whenever you change the schema, …" and "Don't commit unless I ask." Beside a task, "when merging, …" is a step of it. */
function namesOccasion(it: Judged): boolean {
  if (!addressesAgent(it) || /^let'?s /i.test(it.core)) return false;
  const mayBeStep = WHILE_DOING.test(it.front) || AROUND_EACH.test(it.front + it.core);
  return it.aboutWork && (EACH_TIME.test(it.front) || ON_MY_WORD.test(it.core) || (mayBeStep && !it.besideTask));
}

/** "Don't push to main" and "stop adding comments" are never about one time. */
function endsHabit(it: Judged): boolean {
  if (it.form !== 'ban' && !WE_DO_NOT.test(it.core)) return false;
  const isOfWork = it.aboutWork && (NO_MORE.test(it.core) || /^we .* use /i.test(it.core));
  return (isOfWork && !isDefinite(it)) || (it.form === 'ban' && SHARED_BRANCH.test(it.core.split(/[,;]/, 1).join()));
}

/** "We use uv, not pip", "we switched from yarn to bun", or just "use pnpm" when another tool was refused. */
function swapsTools(it: Judged): boolean {
  const words: string[] = it.text.slice(0, it.core.length).toLowerCase().match(WORD) ?? [];
  if (isDefinite(it)) return false;
  if (GIVES_UP.test(it.core)) return true;
  if (!CHOICE.test(it.core) || words.length > MAX_CHOICE_WORDS) return false;
  const tools = new Set(words.filter((word) => TOOL.test(word)));
  if (!CONTRAST.test(it.core)) return tools.size > 0 && words.length <= 3 && it.refused.some((name) => TOOL.test(name));
  const isCustom = it.form === 'custom' || (it.form === 'taste' && it.aboutWork);
  // Beside a task, "use curl, not gh" says how to do that task. A project has only one of two rivals.
  const [one, other] = tools;
  const isSwap = other !== undefined && (!it.besideTask || relate(`use ${one}`, `use ${other}`) === 'opposite');
  return isCustom || isSwap || it.refused.some((name) => words.slice(2).includes(name));
}

function isPlain(it: Judged): boolean {
  if (saysItLasts(it)) return true;
  if (it.inBrief) return false;
  return isAbsolute(it) || (!it.inHand && [setsStandard, namesOccasion, endsHabit, swapsTools].some((is) => is(it)));
}

/** Worded as a way of working, though nothing says that it lasts. Orders and duties are mostly errands. */
function isGeneral(it: Judged): boolean {
  // A later clause leans on the one before it, and a bare "no commit" may as well report.
  const mayReport = /^no (?!.* in )/i.test(it.core) || RUNTIME_CONDITION.test(it.front);
  if (it.inHand || withoutSmallTalk(it.before) || mayReport) return false;
  if (!it.aboutWork) return /^i (?:\w+ )?prefer \w+ \w+s\b/i.test(it.core) && !isDefinite(it);
  const recurs = RECURS.test(it.front + it.core);
  if (it.form === 'order') return recurs && (it.manner || (!it.besideTask && /\bbefore \w+ing\b/i.test(it.text)));
  if (it.form === 'duty') return it.manner || recurs;
  if (it.form === 'custom') return it.manner || WE_DO_NOT.test(it.core);
  if (it.form === 'norm') return isOfKind(it) && !isDefinite(it) && !EXPECTS.test(it.core);
  return !isDefinite(it) || recurs;
}

/** The agent also saves remarks on the work in hand, which is spoken of with "the". */
const isVouchedFor = (it: Judged): boolean =>
  it.vouched &&
  it.form !== 'order' &&
  !it.inHand &&
  (it.form === 'ban' || WE_DO_NOT.test(it.core) || (!isDefinite(it) && (it.aboutWork || it.manner)));

function asCandidate(it: Judged): Certainty | undefined {
  if (FOR_THE_MOMENT.test(it.core) || NAMES_VERSION.test(it.front + it.core) || it.inBrief) return undefined;
  if (isVouchedFor(it) || it.lasting || (it.absolute && addressesAgent(it))) return 'likely';
  return isGeneral(it) ? 'possible' : undefined;
}

/** Undefined for a clause that is not worth the person's review. A model may still hear a rule in it. */
export function certaintyOf(clause: TypedClause, around: Surroundings): Certainty | undefined {
  // Spreading objects of this size into a new one is several times slower.
  const it: Judged = Object.assign(signalsOf(clause), clause, around);
  const isAboutProduct = ROADMAP.test(it.text) || (it.aboutProduct && !(it.dictated && (it.aboutWork || it.absolute)));
  const certainty = isAboutProduct ? undefined : it.dictated || isPlain(it) ? 'plain' : asCandidate(it);
  return certainty && standsAlone(clause) ? certainty : undefined;
}
