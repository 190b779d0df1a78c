/** Takes a whole rule apart, and says what its reasons, alternatives and remarks do to the order beside them. */
import { type Clause, readClause, VERB } from './clause.ts';
import {
  anyOf,
  BAN,
  CONDITION,
  INSTEAD_OF,
  masked,
  NEGATION,
  NEVER,
  openingWith,
  plainWording,
  SCOPE,
  splitAt,
  unbolded,
  wordsLike,
} from './grammar.ts';

/** Words that say nothing of what is ordered. */
const EMPHASIS = new RegExp(
  `^(?:[^\\p{L}\\p{N}\`".@*!/_-]+|[-*] |\\d{1,3}[.)] |${anyOf(`(?:very )?important, critical, note, remember(?: to)?, rule, warning, caution
    mandatory, required, please, kindly, also, and, so, always, simply, absolutely, strictly, seriously, again
    you(?: (?:must|should|need to|have to|are to)(?! n))?, (?:agents?|claude)(?= (?:must|should)), (?:must|should)(?! n)
    (?:we|just)(?= (?:never|do|always)), (?:make|be) sure (?:to|you)`)}\\b[:,!]* )+`,
  'iu',
);
const FILLER = new RegExp(
  `,? ?(?<![\\w-])${anyOf(`(?!globally)${SCOPE}, under any circumstances?, for any reason, no matter what, at all(?: times| costs)?(?! \\w)
    with(?: no|out) exceptions?, no exceptions?, any ?more, again, please, thanks, thank you, here(?=,|$), ever$`)}(?![\\w-])`,
  'gi',
);
const STRESSED_BAN = new RegExp(
  `^(?:under no circumstances?,?(?: (?:should|may|must) you)?|(?:are )?(?:not allowed|forbidden) to|(?:forbidden|prohibited):|refrain from|${NEVER}(?:,? (?:ever|never))*[:,]?(?: (?:try|attempt) to)?) `,
  'i',
);

const tidy = (clause: string): string =>
  clause
    .replace(FILLER, '')
    .trim()
    .replace(EMPHASIS, '')
    .replace(STRESSED_BAN, 'never ')
    .replace(/(?<![ .])[.!]+$|[,:]$|(?<= \S+) ?\p{Extended_Pictographic}\uFE0F?$/u, '');

/** Words that name a kind of thing, and pick out no part of it as "large" or "existing" would. */
const OF_A_KIND =
  anyOf(`any, the, these, following, (?:auto-?)?generated, destructive, dangerous, irreversible, interactive, blocking
  long-running, git, database, build, lock, compiled, vendored, sensitive, secrets?, credentials?, env(?:ironment)?, dev(?:elopment)?
  commands?, operations?, servers?, (?:lock)?files?, code, director(?:y|ies), folders?, artifacts, outputs?, data, or, and`);
const NAME = '(?:`[^`]+`|[\\w*.-]*[./][\\w*./-]*[\\w*/])';
const NAMES = `(${NAME}(?:(?:,? (?:or|and) |, | ?/ ?)${NAME})*)(?:,? etc\\.?|, ?(?:\\.\\.\\.|…))?`;
const SUCH_AS = '(?:such as|like|including|for example,?|e\\.g\\.,?)';
const SOME_KIND = `(?: (?!${CONDITION} )[\\w-]+){1,3} (?:files|commands)`;
const EXAMPLES = new RegExp(
  `(?<=\\b(?:run|use|execute|start|edit|modify|touch|change|read|commit|stage|running|editing|modifying))(?:(?: ${OF_A_KIND})*|(${SOME_KIND}))(?:(?: (?:directly|manually|by hand))? \\((?:${SUCH_AS} )?${NAMES}\\)|(?:,? ${SUCH_AS}|(?: (?:directly|manually|by hand))?:) ${NAMES})`,
  'gi',
);

function examplesIn(whole: string, unknownKind?: string, bracketed?: string, listed = ''): string {
  const names = splitAt(/,? (?:or|and) |, /g, bracketed ?? listed);
  // After a verb alone, brackets give the command for that verb: "never commit (`git commit`)".
  if (whole.startsWith(' (')) return whole;
  // A lone name, a folder or a glob may only say where to look: "existing migration files (`db/migrate/`)".
  const mayBePlace = names.length === 1 || names.some((name) => /^\S*[/*]\S*$/.test(name));
  return unknownKind && mayBePlace ? whole : ` ${names.join(' or ')}`;
}

/** Another name for what is preferred: "use ripgrep (`rg`) instead of grep". */
const GLOSS = new RegExp(
  ` \\((?:${SUCH_AS} [^()]+|\`[^\`]+\`|v\\d|ripgrep)\\)(?=,? (?:${INSTEAD_OF}|not|never|over) )`,
  'gi',
);

/** Without markup and emphasis, and with a kind of thing replaced by its examples: "lock files (`a.lock`, `b.lock`)". */
export const plainRule = (rule: string): string =>
  unbolded(plainWording(rule))
    .replace(/ {2,}/g, ' ')
    .replace(EMPHASIS, '')
    .replace(STRESSED_BAN, 'never ')
    .replace(/ \(((?:not|never|instead of) [^()]+)\)/gi, ', $1')
    .replace(/ \((without [^()]+)\)/gi, ' $1')
    .replace(/^(before [^,:]+): (?=[a-z])/i, '$1, ')
    .replace(GLOSS, '')
    .replace(EXAMPLES, examplesIn);

/** These may go on with the rule, so `readClause` takes them for no reason. After an order that is whole, they give one. */
const PURPOSE = new RegExp(
  `, (?:so|as|which|even) (?!${NEVER})|,? or (?:else|(?:the )?\\w+ will) | even (?:if|when|for|to) |,? (?:in order )?to ${anyOf('avoid, prevent, keep, ensure, make sure, verify, catch, confirm, maintain')} `,
  'gi',
);

/** One clause of a rule, read without its emphasis and manners. */
export function partOf(text: string): Clause {
  const clause = readClause(tidy(text));
  const [said = ''] = splitAt(PURPOSE, clause.said);
  return said === clause.text ? clause : { ...readClause(tidy(said)), reason: masked(clause.text).slice(said.length) };
}

const BREAK = /[.!;] | [-–—→]{1,2} | -> |—|: | \(|\)(?= |$|[.,;])/g;

export const partsOf = (rule: string): Clause[] => splitAt(BREAK, rule).map(partOf);

/** Three words or more that go on with no list, and open as only a subject would. */
const STATEMENT = `(?!${anyOf(`${CONDITION}, ${VERB}, ${NEGATION}, or, and, but, just, only, \\w+ly, \\w+ing, at, under, outside, with, to, from`)}\\b)(?!.* (?:n?or|and) )[a-z][\\w']* \\S+ \\S`;
const NEXT_CLAUSE = new RegExp(
  `, (?:and |but )?(?=${BAN} |not |always |instead\\b|(?:use|prefer) (?!.* or )|(?<=\\S \\S+ \\S+, (?:and )?)(?<!\\bif [^,]+, )${VERB} (?!.* (?:or|and) )|if [^,]+, ${VERB} )|,? (?:and|but|so) (?=${NEVER} )|, (?=${STATEMENT})`,
  'gi',
);

/** The clauses that only a comma or an "and" parts: "stage files by name, no `git add -A`". */
export const splicedIn = ({ text }: Clause): Clause[] => splitAt(NEXT_CLAUSE, text).map(partOf);

export const ORDER = openingWith(`${BAN}, ${VERB}, submit`);

/** These take back part of an order, wherever they stand. */
export const TAKES_BACK = wordsLike('unless, except, but, ^\\W*otherwise');
const PERMITS =
  wordsLike(`exceptions?, other than, apart from, however, until, fine, ok(?:ay)?, (?<!not )(?:allowed|permitted), acceptable
  ^not (?:required|needed|necessary|enforced), optional, usually, generally, (?:where|when|if) possible, you (?:can|may), go ahead, do (?:it|so)$, only ${CONDITION}, only$, ^only (?!${VERB})\\w+`);
const CONSENT = wordsLike('permission, ask(?:s|ed|ing)?(?! (?:me|the user) to), approv\\w+, confirm\\w*, explicitly');
const OPENS_SCOPE = openingWith(`(?:${CONDITION}|under|outside|at)(?= )`);
/** As in "never rebase - shared branches". */
const NAMES_PLACES = /^\w+[^s\W] \w+s$/;
const SETS_OCCASION = wordsLike('if, when(?:ever)?, while, during');

/**
 * What a clause does to an order beside it. A reason changes nothing, and neither does a later order with a condition of
 * its own: "if you must, use…". A condition with no order, or one that comes first, may be that order's.
 */
export function bearingOf({ said, front, form }: Clause, comesFirst: boolean): 'limits' | 'needs consent' | undefined {
  const words = masked(said);
  const hasOwnOrder = front !== '' && form !== undefined && !comesFirst;
  if (TAKES_BACK.test(words) || PERMITS.test(words) || (OPENS_SCOPE.test(words) && !hasOwnOrder)) return 'limits';
  if (comesFirst ? SETS_OCCASION.test(words) : !form && NAMES_PLACES.test(words)) return 'limits';
  return CONSENT.test(words) ? 'needs consent' : undefined;
}

/** A label that names a rule's subject. Any other, such as "Frontend:", may give its scope. */
const TOPIC = new RegExp(
  `^(?:${anyOf(`git, github, version control, commits?, committing, messages?, branch(?:es|ing)?, naming, push(?:es|ing)?, prs?, pull requests?
    pre-(?:commit|push), hooks?, packages?, manage(?:r|ment), dependenc(?:y|ies), tool(?:s|ing)?, runtime, commands?, python, typescript
    lint(?:ing|er)?, format(?:ting|ter)?, security, secrets, safety, guardrails?, quality, code, style, checks?, workflow, generated, files
    validation, verification, rules?, polic(?:y|ies), conventions?, general, golden, hard, strict, critical, important, tip, reminder, and, &`)}(?:[ /]|$))*$`,
  'i',
);
/** Brackets that give a reason, an example or an alternative. Any others, such as "(mobile app)", may give a scope. */
const EXPLAINS = new RegExp(
  `^(?:${anyOf(`it, they, this, that, these, we, i, because, see, e\\.g, i\\.e, for example, (?:the )?user (?:\\w+s|will), (?:auto-?)?generated, feat, will, can, ${BAN}, ${VERB}`)}\\b|\`|--|\\w+s \\w|\\w+ed (?:by|from|via) |.*\\b(?:is|are|will)\\b)`,
  'i',
);

/** Words for a part of a project, or of its life. */
const NAMES_PART =
  wordsLike(`front-?end, back-?end, mobile, ios, android, web(?:site)?, server, client, apps?, windows, macos, linux
  releas\\w+, deploy\\w*, hotfix\\w*, prod(?:uction)?, staging, dev(?:elopment)?, ci, remote, branch(?:es)?, main, \\w*agents?, \\w+ers, mode, phase, ${CONDITION}`);

/**
 * Whether a label or a pair of brackets may confine a rule to a part of the project. `isUnderstood` is of the label.
 * Before an order that `isSpecific`, a short label is taken for its subject unless it is known to name a part.
 */
export function mayBeConfined(rule: string, isUnderstood: boolean, isSpecific: boolean): boolean {
  const hidden = masked(rule);
  const label = tidy(/^([^.;]*?): /.exec(hidden)?.[1] ?? '');
  const asides = [...hidden.matchAll(/\(([^()]+)\)/g)].map(([, aside = '']) => aside);
  const isHeading = isSpecific && /^[\w-]+(?: [\w-]+)?$/.test(label) && !NAMES_PART.test(label);
  const isSubject =
    isUnderstood || isHeading || TOPIC.test(label) || (ORDER.test(label) && /^(?:no|never|use) /i.test(label));
  return !isSubject || !asides.every((aside) => EXPLAINS.test(aside));
}

const CONDEMNS = wordsLike(`${NEGATION}, will, breaks?, corrupts?, destroys?, fails?, hangs?, conflicts?, causes?`);
const OPENS_REASON = openingWith('it, they, this, that, these, we, because, see, e\\.g, i\\.e');

/** Whether a clause states something of a banned thing that may be its exception: "Releases use merge commits." */
export function mayExcept({ said, front, banned }: Clause, names: string[]): boolean {
  const clause = masked(said);
  // "Run it through uv" allows the very program in another way.
  if (names.length > 0 && /^(?:run|call|invoke) (?:it|them)\b/i.test(clause)) return true;
  if (banned !== undefined || (!front && ORDER.test(clause)) || OPENS_REASON.test(clause)) return false;
  const words = clause.toLowerCase().split(/[^\w-]+/);
  return (front !== '' || !CONDEMNS.test(clause)) && names.some((name) => words.includes(name.replace(/^--/, '')));
}
