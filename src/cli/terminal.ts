import { stripVTControlCharacters } from 'node:util';
import { clip, plain } from '../core/text.ts';

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
const hasColour = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : process.stdout.isTTY && TERM !== 'dumb');
const MAX_WIDTH = 110;
const LEAST_ROOM = 16;

/** Stored text may hold colour codes too, so until they are printed ours carry a mark that it cannot know. */
const MARK = Math.random().toFixed(9).slice(2).replace(/.../g, '$&;');

const styled =
  (open: number, close: number) =>
  (text: string): string =>
    hasColour ? `\u001b[${MARK}${open}m${text}\u001b[${MARK}${close}m` : text;

export const bold = styled(1, 22);
export const dim = styled(2, 22);
export const red = styled(31, 39);
export const green = styled(32, 39);
export const yellow = styled(33, 39);
export const cyan = styled(36, 39);

/** Without colour, a match is set in guillemets. */
export const highlighted = (text: string): string => (hasColour ? bold(yellow(text)) : `«${text}»`);

const OUR_STYLE = new RegExp(`\\u001b\\[${MARK}(\\d+)m`);

/** Everything that is printed passes through here, so no stored text can move the cursor or retitle the window. */
export function print(...lines: string[]): void {
  const parts = lines
    .map((line) => `${line}\n`)
    .join('')
    .split(OUR_STYLE);
  process.stdout.write(parts.map((part, index) => (index % 2 === 1 ? `\u001b[${part}m` : plain(part))).join(''));
}

export function warn(message: string): void {
  process.stderr.write(`${plain(message)}\n`);
}

/** These take two columns, and a line may break after any of them. */
const WIDE = '[\\u2e80-\\ua4cf\\uac00-\\ud7a3\\uf900-\\ufaff\\uff01-\\uff60]';
const WIDE_CHARACTER = new RegExp(WIDE, 'g');
const LINE_BREAK = new RegExp(`(?= )|(?<=${WIDE})`);

export const widthOf = (text: string): number => stripVTControlCharacters(text).replace(WIDE_CHARACTER, '..').length;

const roomAfter = (lead: string): number =>
  (process.stdout.isTTY ? Math.min(process.stdout.columns || 80, MAX_WIDTH) : Infinity) - widthOf(lead);

/** `text` after `lead`, cut to what is left of a terminal's line. In a pipe it stays whole. */
export function fit(lead: string, text: string): string {
  const room = Math.max(roomAfter(lead), LEAST_ROOM);
  let fitted = text;
  while (widthOf(fitted) >= room) fitted = clip(fitted, fitted.length - 1);
  return lead + fitted;
}

/** `text` after `lead`, folded to a terminal's width with a hanging indent. In a pipe it stays one line. */
export function wrap(lead: string, text: string, style = (line: string): string => line): string {
  const room = roomAfter(lead);
  const lines: string[] = [];
  for (const word of text.split(LINE_BREAK)) {
    const last = lines.at(-1);
    if (last !== undefined && widthOf(last + word) < room) lines[lines.length - 1] = last + word;
    else lines.push(last === undefined ? word : word.trimStart());
  }
  return lead + lines.map(style).join(`\n${' '.repeat(widthOf(lead))}`);
}

/** Labelled values in two columns. Rows without a value are left out. */
export function fields(rows: [label: string, value: string | false | null | undefined][], indent = ''): string[] {
  const width = Math.max(...rows.map(([label, value]) => (value ? label.length : 0)));
  return rows.flatMap(([label, value]) => (value ? wrap(`${indent}${dim(label.padEnd(width))}  `, value) : []));
}

/** Lines under a heading, or nothing when there are none. */
export const section = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', bold(heading), ...lines] : [];

export function bar(share: number, width = 20): string {
  const filled = Math.round(Math.max(0, Math.min(1, share)) * width);
  return `${cyan('█'.repeat(filled))}${dim('░'.repeat(width - filled))}`;
}
