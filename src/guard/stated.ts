import { unique } from '../core/collections.ts';
import { MAX_LESSON_CHARS, taggedIds } from '../core/lesson.ts';
import { globsOf, lineKindsOf, withoutFrontMatter } from '../core/markdown.ts';
import { oneLine } from '../core/text.ts';
import { sentencesOf } from '../language/clause.ts';
import { CONDITION, masked, NEGATION, openingWith, plainWording, unbolded, wordsLike } from '../language/grammar.ts';
import { describes, instructs, OBLIGES } from '../language/instruction.ts';
import { compile } from './compile/index.ts';

const MAX_BLOCK_CHARS = 4000;
const ITEM = /^\s*(?:[-*+]|\d{1,3}[.)]) +(?:\[[ x]\] )?/;
const HEADING = /^#{1,6} /;
const TABLE_ROW = /^\s*\|/;

/** A heading or lead-in that makes bans of the items under it, and one that limits them. */
const BANS =
  /^\W*(?:(?:you )?(?:must |should )?(?:never|do not|don'?ts?|not|avoid)(?: do(?: this| these| the following)?)?|forbidden(?: \w+)?|prohibited(?: \w+)?|what not to do|things to avoid|anti-?patterns|common mistakes|bad|wrong)\W*$/i;
const OPENS_CONDITION = openingWith(CONDITION);
/** A negation in a condition leaves the order standing: "mock it when it isn't ready". */
const NEGATES_ORDER = wordsLike(`(?<!\\b(?:when|if|that|which) .*)${NEGATION}, instead`);
const PART =
  /^(?:front-?end|back-?end|mobile|ios|android|website|server|client|release[sd]?|releasing|deploy\w*|`?[\w./-]+\/`?)(?: \w+)?:?$/i;
const limits = (lead: string): boolean => OPENS_CONDITION.test(lead) || PART.test(lead);
const EXCEPTION =
  wordsLike(`^unless, ^except(?:ions?)?, ^but, ^however, ^only (?:if|when|on|for|after), (?:only|one) exception
  (?:is|are|'s) (?:fine|ok|okay|allowed|acceptable)`);

/** The lines that speak to the agent: not code, comments, front matter, or the block that we wrote ourselves. */
function proseOf(markdown: string): string[] {
  const text = withoutFrontMatter(markdown).replaceAll('\u00a0', ' ');
  // A fence holds an example however far it is indented.
  const kinds = lineKindsOf(text.replace(/^[ \t]+/gm, ''));
  let isOurs = false;
  return text.split('\n').map((line, index) => {
    if (kinds[index] === 'comment' && line.includes('<!-- saidonce:')) isOurs = line.includes('saidonce:begin');
    const isSkipped = isOurs || kinds[index] || taggedIds(line).length > 0;
    return isSkipped ? '' : line.replace(/^\s*> ?/, '');
  });
}

/** Headings, list items and paragraphs, each with its wrapped lines joined. */
function blocksOf(lines: string[]): string[] {
  const blocks: string[] = [];
  for (const [index, line] of lines.entries()) {
    const before = lines[index - 1]?.trim() ?? '';
    const item = line.replace(ITEM, '');
    // An exception under a rule is part of the rule.
    if (/^\s{2}/.test(line) && ITEM.test(line) && EXCEPTION.test(item) && before) {
      blocks.push(`${blocks.pop()}; ${item}`.slice(0, MAX_BLOCK_CHARS));
      continue;
    }
    const standsAlone = [before, line].some((each) => HEADING.test(each) || TABLE_ROW.test(each));
    const goesOn = before && !standsAlone && !ITEM.test(line) && !/^[A-Z*@❌✅]/u.test(line);
    if (line.trim())
      blocks.push(goesOn ? `${blocks.pop()} ${line.trim()}`.slice(0, MAX_BLOCK_CHARS) : line.slice(0, MAX_BLOCK_CHARS));
  }
  return blocks;
}

function wordsOf(block: string): string {
  const unlinked = block
    .replace(ITEM, '')
    .replace(HEADING, '')
    .replace(/\[([^[\]]{1,200})\]\([^()]{1,300}\)/g, '$1');
  return oneLine(plainWording(unbolded(unlinked)));
}

/** A sentence that makes an exception stays with the one that it qualifies. */
function statementsIn(text: string): string[] {
  const statements: string[] = [];
  for (const sentence of sentencesOf(text)) {
    statements.push(EXCEPTION.test(sentence) && statements.length > 0 ? `${statements.pop()} ${sentence}` : sentence);
  }
  return statements;
}

const lowered = (text: string): string => text.replace(/^[A-Z](?=[a-z ])/, (letter) => letter.toLowerCase());

/** An item that only its cross, or the list that it is in, marks as a ban. */
function spelledOut(statement: string, isAmongBans: boolean): string {
  const bare = statement.replace(/^(?:❌|🚫|✅)\uFE0F? ?/u, '');
  const isBan = /^(?:❌|🚫)/u.test(statement) || (isAmongBans && !statement.startsWith('✅'));
  return isBan && !NEGATES_ORDER.test(masked(bare)) ? `Never ${lowered(bare)}` : bare;
}

/** Where an instruction is not expected, as in a heading or a table, it has to say that it is one. */
function isRule(statement: string, isExpected: boolean): boolean {
  if (/\?$|^why:/i.test(statement) || BANS.test(statement)) return false;
  return instructs(statement) || (isExpected && !statement.endsWith(':') && !describes(statement));
}

/** "`dist/` is generated. Do not edit it." names its file in a sentence that is no rule by itself. */
function withOrderAboutIt(statement: string, next = ''): string {
  const isNeeded = next !== '' && !instructs(statement) && !compile(statement) && !compile(next);
  return isNeeded && compile(`${statement} ${next}`) ? `${statement} ${next}` : statement;
}

export interface Statements {
  /** Each as one line that can be understood without the file. */
  rules: string[];
  /** The rest of its prose. */
  others: string[];
}

/** All that a file of instructions says. */
export function statementsOf(markdown: string): Statements {
  const paths = globsOf(markdown)
    ?.map((glob) => `\`${glob}\``)
    .join(' or ');
  const [rules, others, headings]: [string[], string[], string[]] = [[], [], []];
  let [leadIn, parent] = ['', ''];

  function take(statement: string, scope: string | undefined, isExpected: boolean): void {
    const rule = scope ? `${scope.replace(/:$/, '')}: ${lowered(statement)}` : statement;
    // Rules for paths that cannot be read must not pass for rules about everything.
    const isUsable = paths !== undefined && rule.length <= MAX_LESSON_CHARS;
    if (isUsable && (isRule(statement, isExpected) || compile(statement) || compile(rule))) rules.push(rule);
    else if (/\p{L}/u.test(statement)) others.push(rule);
  }

  for (const block of blocksOf(proseOf(markdown))) {
    const text = wordsOf(block);
    const isNested = ITEM.test(block) && /^\s{2}/.test(block);
    if (HEADING.test(block)) {
      headings.length = block.indexOf(' ') - 1;
      [leadIn, parent] = ['', ''];
    }
    if (!ITEM.test(block)) leadIn = '';
    // The document's own title limits nothing.
    const leads = [isNested ? parent : '', leadIn, ...headings.slice(1).toReversed()].filter(Boolean);
    const scope = paths ? `In ${paths}` : leads.find(limits);
    if (HEADING.test(block)) {
      headings.push(text);
      const isOrder = OBLIGES.test(text) || (NEGATES_ORDER.test(text) && compile(text));
      if (isOrder && text.includes(' ')) take(text, scope, false);
      continue;
    }
    if (TABLE_ROW.test(block)) {
      take(text, scope, false);
      continue;
    }
    const listsBans = ITEM.test(block) && BANS.test(leads[0] ?? headings[0] ?? '');
    // Only an item's first sentence completes "Never:". The rest explain it.
    const statements = statementsIn(text).map((each, index) => spelledOut(each, listsBans && index === 0));
    for (const [index, each] of statements.entries()) take(withOrderAboutIt(each, statements[index + 1]), scope, true);

    const opens = text.endsWith(':') ? (sentencesOf(text).at(-1) ?? '') : '';
    if (!ITEM.test(block)) leadIn = opens;
    else if (!isNested) parent = opens;
  }
  return { rules: unique(rules), others: unique(others) };
}
