import { taggedIds } from '../../core/lesson.ts';
import { lineKindsOf } from '../../core/markdown.ts';
import { unionOf } from '../../core/text.ts';
import { plainWording, wordsLike } from '../grammar.ts';
import { opensWithRemember } from './requests.ts';

/** One line of what a person wrote themselves. */
export interface Line {
  text: string;
  /** For an item of a list, the line that introduces the list; empty when there is none. */
  lead?: string;
}

export interface Prose {
  lines: Line[];
  /** A prompt template, plan or specification, whose orders hold for one task. */
  isDocument: boolean;
}

const WRAP_CHARS = 65;
const MIN_DOCUMENT_CHARS = 300;
const BLOCK = '> …';

/** A chat is looser than Markdown: a fence may end a line, and a row of tildes is a compiler's underline. */
const FENCE_AFTER_WORDS = /^((?:(?!```).)+)```$/gm;
const ONE_LINE_BLOCK = /^```[^`].*```.*|^~{4,}$/;
const OPENING_TAG = /^<([a-z][\w-]{1,40})(?: [^>]{0,200})?>/;
const BULLET = /^(?:[-*•]|\d{1,2}[.)])\s+(?:\[[ x]\] )?/;
const HEADING = /^#{1,4} \S/;
const ROLE_PROMPT = /^(?:you are (?:an?|the) |your (?:task|job|role) is)/i;

/** Quotations, comments, diffs, tables, prompts, log lines and the client's own display. */
const MACHINE_LINE = unionOf(
  'i',
  /^(?:>|\/\/|\/\*|#|\||[$❯+] |@@|[⏺●⎿│┃╭╰├└✓✗✘⚠]|\[\S{1,30}\]|\d{1,5}(?: {2}|\s?[+|→:])|at \S+ \()/,
  /^(?:npm |remote: )?(?:\w{0,40}error|warn(?:ing)?|err!|fatal|hint|help|info|debug|usage)(?:\[\w+\])?[:! ] ?(?<=[:!] ?|^npm \w+ )/,
  /^\S{1,200}:\d+(?::\d+)?:? /,
  /[{}]$|\);$/,
);

const isMachineLine = (line: string): boolean => MACHINE_LINE.test(line.slice(0, 400));

/** What follows such words and a colon is somebody else's. */
const INTRODUCES_QUOTE =
  wordsLike(`(?:this|following|their|his|her|review|pr) feedback, feedback from \\S+, (?:review|pr|this|their|his|her) comments?, says?, said, told (?:me|us), wrote, writes, suggest(?:s|ed)
  reads, output, logs?, (?:this|an|the|following) (?:error|warning|message|e-?mail|text|prompt|review), got this, getting this
  here(?:'s| is| are) (?:the|an?|what|their), translate, summari[sz]e, proofread, rewrite this, for example, something like
  (?:text|copy|title|tagline|label|message|wording) to, say`);
/** An example ends with its line, unless it is given below. */
const INTRODUCES_EXAMPLE = /\b(?:for example|something like|say):/i;
const MY_OWN_WORDS = /\b(?:i (?:already |just )?(?:said|wrote)|my feedback|rules?|conventions?)\b/i;
const REVIEW_BOT = /^(?:high|medium|low) severity$|^(?:⚠️ )?potential issue|^suggested (?:change|fix)/i;

/** Where, in a line, another's words begin. */
function quoteStart(line: string): number {
  if (REVIEW_BOT.test(line)) return 0;
  const colon = line.slice(0, 300).search(/:(?:\s|$)/);
  const intro = line.slice(Math.max(0, colon - 50), Math.max(0, colon)).replace(/^.*[.!?] /, '');
  return INTRODUCES_QUOTE.test(intro) && !MY_OWN_WORDS.test(intro) && !/\b(?:always|never)\b/i.test(intro) ? colon : -1;
}

/** The lines of a message, with each fenced or tagged block reduced to one quoted line. */
function outsideBlocks(message: string): string[] {
  const lines: string[] = [];
  let closer: string | undefined;
  const typed = message
    .replace(FENCE_AFTER_WORDS, '$1\n```')
    .split(/\r\n?|\n/)
    .map((line) => line.trim().replace(/\\$/, '').replace(ONE_LINE_BLOCK, BLOCK));
  const kinds = lineKindsOf(typed.join('\n'));
  for (const [at, line] of typed.entries()) {
    const text = kinds[at] && !closer ? BLOCK : line;
    if (closer) {
      if (text.includes(closer)) closer = undefined;
      continue;
    }
    const tag = OPENING_TAG.exec(text)?.[1];
    const end = tag ? `</${tag}` : /^"""/.exec(text)?.[0];
    if (end && !text.slice(3).includes(end) && (!tag || message.includes(end))) closer = end;
    lines.push(end ? BLOCK : text);
  }
  return lines;
}

/** Text that was wrapped at a margin reads as fragments, and "never" may open one by chance. */
function unwrapped(lines: string[]): string[] {
  const joined: string[] = [];
  for (const [at, line] of lines.entries()) {
    const above = lines[at - 1] ?? '';
    const continues =
      above.length >= WRAP_CHARS && above.length <= 2 * WRAP_CHARS && /[a-z,]$/.test(above) && /^[a-z]/.test(line);
    joined.push(continues && !isMachineLine(above) && !opensWithRemember(line) ? `${joined.pop()} ${line}` : line);
  }
  return joined;
}

/** Drops what the person introduces as another's. Unless it is marked off, nothing shows where such a paste ends. */
function withoutQuotes(lines: string[]): string[] {
  let quoting: 'about to' | 'yes' | 'no' = 'no';
  return lines.flatMap((line) => {
    if (opensWithRemember(line)) return line;
    if (quoting === 'about to') quoting = line.startsWith('>') ? 'no' : 'yes';
    if (quoting === 'yes' || isMachineLine(line)) return [];
    const start = quoteStart(line);
    if (start < 0) return line;
    if (start === line.length - 1) quoting = 'about to';
    else if (!INTRODUCES_EXAMPLE.test(line)) quoting = 'yes';
    return line.slice(0, start);
  });
}

/** The lines of a message that are neither code, nor pasted, nor our own. */
export function proseOf(message: string): Prose {
  const typed = message
    .replace(/^<user-memory-input>([^<]*)<\/user-memory-input>/, 'remember: $1')
    .replace(/"""[^]*?"""/g, `\n${BLOCK}\n`);
  const written = unwrapped(outsideBlocks(typed)).filter((line) => line && taggedIds(line).length === 0);
  let lead = '';
  const lines = withoutQuotes(written).map((line): Line => {
    const text = line.replace(BULLET, '').replace(/\s+/g, ' ');
    if (BULLET.test(line)) return { text, lead };
    lead = /[:：]\**$/.test(text) ? plainWording(text) : '';
    return { text };
  });
  const headings = written.filter((line) => HEADING.test(line)).length;
  const opensLikeOne = message.length > MIN_DOCUMENT_CHARS && (HEADING.test(message) || ROLE_PROMPT.test(message));
  return { lines, isDocument: headings >= 2 || opensLikeOne };
}
