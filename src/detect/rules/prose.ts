import { taggedIds } from '../../core/tag.ts';
import { plainWording, wordsLike } from '../../core/wording.ts';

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

const FENCE = /^\s*(?:```|~~~|""")/;
const OPENING_TAG = /^<([a-z][\w-]{1,40})(?: [^>]{0,200})?>/;
const BULLET = /^(?:[-*•]|\d{1,2}[.)])\s+(?:\[[ x]\] )?/;
const HEADING = /^#{1,4} \S/;
const ROLE_PROMPT = /^(?:you are (?:an?|the) |your (?:task|job|role) is)/i;

/** Quotations, comments, diffs, tables, prompts, log lines and the client's own display. */
const MACHINE_LINE = new RegExp(
  [
    /^(?:>|\/\/|\/\*|#|\||[$❯+] |@@|[⏺●⎿│┃╭╰├└✓✗✘⚠]|\[\S{1,30}\]|\d{1,5}(?: {2}|\s?[+|→:])|at \S+ \()/,
    /^(?:npm |remote: )?(?:\w{0,40}error|warn(?:ing)?|err!|fatal|hint|help|info|debug|usage)(?:\[\w+\])?[:! ] ?(?<=[:!] ?|^npm \w+ )/,
    /^\S{1,200}:\d+(?::\d+)?:? /,
    /[{}]$|\);$/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);

/** What follows such words and a colon is somebody else's. */
const INTRODUCES_QUOTE =
  wordsLike(`feedback, (?:review|pr|this|their|his|her) comments?, says?, said, wrote, writes, suggest(?:s|ed)
  reads, output, logs?, (?:this|an|the|following) (?:error|warning|message|e-?mail|text|prompt|review), got this, getting this
  here(?:'s| is| are) (?:the|an?|what|their), translate, summari[sz]e, proofread, rewrite this, for example, something like
  (?:text|copy|title|tagline|label|message|wording) to, say`);
const MY_OWN_WORDS = /\b(?:i (?:already |just )?(?:said|wrote)|my feedback|rules?|conventions?)\b/i;
const REVIEW_BOT = /^(?:high|medium|low) severity$|^(?:⚠️ )?potential issue|^suggested (?:change|fix)/i;

/** Where, in a line, another's words begin. */
function quoteStart(line: string): number {
  if (REVIEW_BOT.test(line)) return 0;
  const colon = line.slice(0, 300).search(/:(?:\s|$)/);
  const intro = line.slice(Math.max(0, colon - 50), Math.max(0, colon)).replace(/^.*[.!?] /, '');
  return INTRODUCES_QUOTE.test(intro) && !MY_OWN_WORDS.test(intro) && !/\b(?:always|never)\b/i.test(intro) ? colon : -1;
}

function outsideBlocks(message: string): string[] {
  const lines: string[] = [];
  let closer: string | undefined;
  for (const line of message.split(/\r\n?|\n/)) {
    const text = line.trim();
    if (closer) {
      if (text.includes(closer)) closer = undefined;
      continue;
    }
    const tag = OPENING_TAG.exec(text)?.[1];
    const end = tag ? `</${tag}` : FENCE.exec(text)?.[0];
    if (!end) lines.push(text);
    else if (!text.slice(3).includes(end) && (!tag || message.includes(end))) closer = end;
  }
  return lines;
}

/** The lines of a message that are neither code, nor pasted, nor our own. */
export function proseOf(message: string): Prose {
  const written = outsideBlocks(message.replace(/<user-memory-input>([^<]*)<\/user-memory-input>/, 'remember: $1'));
  const lines: Line[] = [];
  let lead = '';
  let isQuoting = false;

  for (const whole of written) {
    if (!whole || MACHINE_LINE.test(whole.slice(0, 400)) || taggedIds(whole).length > 0) continue;
    const isItem = BULLET.test(whole);
    const text = whole.replace(BULLET, '').replace(/\s+/g, ' ').replace(/\\$/, '');
    // Nothing marks the end of a paste, so only a request to remember is taken for the person's return.
    const asksToRemember = /^remember ?[:：]/i.test(text);
    if (isQuoting && !asksToRemember) continue;
    const quote = asksToRemember ? -1 : quoteStart(text);
    if (quote >= 0) isQuoting = true;
    lines.push({ text: quote < 0 ? text : text.slice(0, quote), ...(isItem && { lead }) });
    if (!isItem) lead = /[:：]\**$/.test(text) ? plainWording(text) : '';
  }
  const headings = written.filter((line) => HEADING.test(line)).length;
  return { lines, isDocument: headings >= 2 || (message.length > 300 && ROLE_PROMPT.test(message)) };
}

const ABBREVIATION = /\b(?:e\.g|i\.e|etc|vs|n\.b)\.$/i;
const QUOTED = /`[^`]{1,200}`|"[^"]{1,400}"|“[^”]{1,400}”/g;

/** The text with what it quotes blotted out, at the same length, so that no pattern finds words there. */
export const masked = (text: string): string =>
  text.replace(QUOTED, (quoted) => `\`${'x'.repeat(quoted.length - 2)}\``);

export function sentencesOf(line: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const { index, 0: mark } of masked(line).matchAll(/[.!?]\)? |\.\.(?=[a-z]{2})|[。！？]/g)) {
    const end = index + mark.length;
    if (ABBREVIATION.test(line.slice(Math.max(0, index - 5), index + 1))) continue;
    sentences.push(line.slice(start, end));
    start = end;
  }
  return [...sentences, line.slice(start)].map((sentence) => sentence.trim()).filter((sentence) => sentence.length > 1);
}
