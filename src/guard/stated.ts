import { unique } from '../core/collections.ts';
import { MAX_LESSON_CHARS } from '../core/lesson.ts';
import { taggedIds } from '../core/tag.ts';
import { oneLine } from '../core/text.ts';
import { openingWith, plainWording, wordsLike } from '../core/wording.ts';
import { masked, sentencesOf } from '../detect/rules/sentences.ts';
import { compile } from './compile/index.ts';

const MAX_BLOCK_CHARS = 4000;
const ITEM = /^\s*(?:[-*+]|\d{1,3}[.)]) +(?:\[[ x]\] )?/;
const HEADING = /^#{1,6} /;

const ORDER = openingWith(`use, prefer, avoid, keep, run, follow, ensure, make sure, write, add, put, ask, check, no, only
  stop, treat, update, include, remove, delete, commit, name, place, create, before, do`);
const OBLIGATION = wordsLike(`never, always, must, should, shouldn't, do not, don't, forbidden, not allowed`);
/** A heading or lead-in that makes bans of the items under it, and one that limits them. */
const BANS = /^\W*(?:(?:you )?(?:must |should )?(?:never|do not|don'?ts?|not|avoid)(?: do(?: this| these| the following)?)?|forbidden(?: \w+)?|prohibited(?: \w+)?|what not to do|things to avoid|anti-?patterns|common mistakes|bad|wrong)\W*$/i;
const CONDITION = openingWith('when, whenever, if, unless, while, during, for, in, on, before, after');
const EXCEPTION = openingWith('unless, except, exceptions?, but, only, however, the only exception, it is (?:fine|ok)');

/** The lines that speak to the agent: not code, comments, front matter, or the block that we wrote ourselves. */
function proseOf(markdown: string): string[] {
  const lines: string[] = [];
  let closer: string | undefined;
  for (const [index, line] of markdown.split('\n').entries()) {
    const trimmed = line.trim();
    const wasSkipping = closer !== undefined;
    if (closer !== undefined) closer = trimmed.includes(closer) ? undefined : closer;
    else if (trimmed.includes('<!-- saidonce:begin')) closer = '<!-- saidonce:end';
    else if (trimmed.startsWith('<!--') && !trimmed.includes('-->')) closer = '-->';
    else closer = (index === 0 ? /^(?:---$|```|~~~)/ : /^(?:```|~~~)(?!.*```)/).exec(trimmed)?.[0];
    const isSkipped = wasSkipping || closer !== undefined || /^(?:<!--|\|)/.test(trimmed) || taggedIds(line).length > 0;
    lines.push(isSkipped ? '' : line.replace(/^\s*> ?/, ''));
  }
  return lines;
}

/** Headings, list items and paragraphs, each with its wrapped lines joined. */
function blocksOf(lines: string[]): string[] {
  const blocks: string[] = [];
  for (const [index, line] of lines.entries()) {
    const before = lines[index - 1]?.trim() ?? '';
    const goesOn = before && !HEADING.test(before) && !ITEM.test(line) && !HEADING.test(line) && !/^[A-Z*❌✅]/u.test(line);
    if (line.trim()) blocks.push(goesOn ? `${blocks.pop()} ${line.trim()}`.slice(0, MAX_BLOCK_CHARS) : line.slice(0, MAX_BLOCK_CHARS));
  }
  return blocks;
}

function wordsOf(block: string): string {
  const unlinked = block.replace(ITEM, '').replace(HEADING, '').replace(/\[([^[\]]{1,200})\]\([^()]{1,300}\)/g, '$1');
  return oneLine(plainWording(unlinked.replace(/(?<![\w/*`])\*\*(?![/*])|(?<![/*])\*\*(?![\w/*`])/g, '')));
}

/** A sentence that makes an exception stays with the one that it qualifies. */
function statementsIn(text: string): string[] {
  const statements: string[] = [];
  for (const sentence of sentencesOf(text)) {
    statements.push(EXCEPTION.test(sentence) && statements.length > 0 ? `${statements.pop()} ${sentence}` : sentence);
  }
  return statements;
}

/** An item as it reads under its heading or lead-in. */
function inContext(statement: string, lead: string): string {
  const bare = statement.replace(/^(?:❌|🚫|✅) ?/u, '');
  const isBan = /^(?:❌|🚫)/u.test(statement) || (BANS.test(lead) && !statement.startsWith('✅'));
  const lowered = bare.replace(/^[A-Z](?=[a-z ])/, (letter) => letter.toLowerCase());
  if (isBan && !/^(?:never|do not|don'?t|no|avoid)\b/i.test(bare)) return `Never ${lowered}`;
  return CONDITION.test(lead) ? `${lead.replace(/:$/, '')}: ${lowered}` : bare;
}

function isRule(statement: string): boolean {
  const said = masked(statement);
  if (statement.length > MAX_LESSON_CHARS || /[:?]$|^why:/i.test(said)) return false;
  const isOrder = said.split(': ').some((part) => ORDER.test(part) && part.includes(' '));
  return isOrder || OBLIGATION.test(said) || compile(statement) !== undefined;
}

/** A rule file that is loaded for some paths only says so in its front matter. */
function pathsOf(markdown: string): string {
  const frontMatter = markdown.startsWith('---\n') ? markdown.slice(0, Math.max(0, markdown.indexOf('\n---'))) : '';
  const [, listed = ''] = /^paths:(.*(?:\n[ \t]*- .*)*)/m.exec(frontMatter) ?? [];
  const globs = listed.split(/\n[ \t]*- |, /).map((glob) => glob.replace(/["'[\]\s]/g, ''));
  return globs.filter(Boolean).map((glob) => `\`${glob}\``).join(' or ');
}

/** The rules in a file of instructions, each as one line that can be understood without the file. */
export function rulesStatedIn(markdown: string): string[] {
  const paths = pathsOf(markdown);
  const rules: string[] = [];
  let [heading, leadIn, parent] = ['', '', ''];
  for (const block of blocksOf(proseOf(markdown))) {
    const text = wordsOf(block);
    const isNested = ITEM.test(block) && /^\s{2}/.test(block);
    if (HEADING.test(block)) {
      [heading, leadIn, parent] = [text, '', ''];
      continue;
    }
    if (!ITEM.test(block)) leadIn = '';
    const lead = [isNested ? parent : '', leadIn, heading].find((each) => BANS.test(each) || CONDITION.test(each)) ?? '';
    // Only an item's first sentence completes "Never:". The rest explain it.
    const isCompleting = (index: number): boolean => !BANS.test(lead) || (index === 0 && ITEM.test(block));
    const statements = statementsIn(text).map((each, index) => inContext(each, isCompleting(index) ? lead : ''));
    rules.push(...statements.filter(isRule).map((rule) => (paths ? inContext(rule, `In ${paths}`) : rule)));

    const opens = text.endsWith(':') ? (sentencesOf(text).at(-1) ?? '') : '';
    if (!ITEM.test(block)) leadIn = opens;
    else if (!isNested) parent = opens;
  }
  return unique(rules.filter((rule) => rule.length <= MAX_LESSON_CHARS));
}
