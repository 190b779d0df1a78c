import { oneLine } from '../core/text.ts';
import { defused } from '../recall/message.ts';

/** A run of backticks opens a span that the next run of its length closes. */
const SPAN_OR_PROSE = /(`+)(?!`).*?(?<!`)\1(?!`)|`+|[^`]+/gs;

/** Escapes `@`, and whatever could start a tag or link or move the ends of a code span. */
const inertProse = (prose: string): string => prose.replace(/[@`<]|\\(?![\p{L}\p{N} ])|(?<=\])\(/gu, '\\$&');

/** The client imports a file even from inside a code span, after a space. To a shell, `\@` is still `@`. */
const inertCode = (span: string): string => span.replace(/(?<![!-~])@/g, '\\@');

/** Stored text as one line of a file that the agent loads, where it imports, hides and closes nothing. */
export function inert(text: string): string {
  const line = defused(oneLine(text)).replaceAll('<!--', '< !--').replaceAll('-->', '-- >');
  return line
    .replace(SPAN_OR_PROSE, (part, ticks) => (ticks ? inertCode(part) : inertProse(part)))
    .replace(/^(?:[#>]|~~~|\[(?=[^\]]*\]:))/, '\\$&');
}

/** A code span that holds the text whole, whatever backticks are in it. */
export function asCode(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0);
  const [fence, padding] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return `${fence}${padding}${text}${padding}${fence}`;
}

export const bullets = (texts: string[]): string[] => texts.map((text) => `- ${inert(text)}`);

/** Nothing when there are no lines. */
export const markdownSection = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', heading, '', ...lines] : [];

export const fileOf = (lines: string[]): string => `${lines.join('\n')}\n`;

/** JSON is YAML too. The client ends front matter at any `---`, even inside a string. */
function scalarOf(value: string | number): string {
  if (typeof value === 'number' || /^(?!(?:true|false|null|yes|no|on|off)$)[a-z][a-z\d]*(?:-[a-z\d]+)*$/.test(value))
    return String(value);
  return JSON.stringify(defused(oneLine(value)).replace(/-{3,}/g, '--'));
}

type Fields = Record<string, string | number>;

export function frontMatter(fields: Fields, metadata?: Fields): string[] {
  const linesOf = (of: Fields, indent: string): string[] =>
    Object.entries(of).map(([name, value]) => `${indent}${name}: ${scalarOf(value)}`);
  return ['---', ...linesOf(fields, ''), ...(metadata ? ['metadata:', ...linesOf(metadata, '  ')] : []), '---'];
}
