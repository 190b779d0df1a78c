import { Problem } from '../core/errors.ts';
import { lineKindsOf } from '../core/markdown.ts';

const BEGIN = '<!-- saidonce:begin -->';
const END = '<!-- saidonce:end -->';

/** A text file, named by `path` in errors. */
export interface NamedText {
  path: string;
  text: string;
}

interface Line {
  content: string;
  number: number;
  start: number;
  /** Before its line break. */
  end: number;
}

/** A marker has a line to itself. In a fenced example it is only quoted, unless that fence is never closed. */
function markersIn(text: string): Line[] {
  const kinds = lineKindsOf(text);
  let next = 0;
  return text.split('\n').flatMap((raw, index) => {
    const [content, start] = [raw.trim(), next];
    next += raw.length + 1;
    if ((content !== BEGIN && content !== END) || kinds[index] === 'fenced') return [];
    return { content, number: index + 1, start, end: start + raw.replace(/\r$/, '').length };
  });
}

function boundsIn({ path, text }: NamedText): { begin: Line; end: Line } | undefined {
  const markers = markersIn(text);
  const [begin, end, extra] = markers;
  if (!begin) return undefined;
  if (begin.content === BEGIN && end?.content === END && !extra) return { begin, end };
  const found = markers.map(({ content, number }) => `${content === BEGIN ? 'begin' : 'end'} on line ${number}`);
  throw new Problem(
    'broken_markers',
    `The saidonce markers in ${path} are broken (${found.join(', ')}). Leave one ${BEGIN} followed by one ${END}, or neither.`,
    409,
  );
}

/** Until it is resolved, nobody has said which side counts, and a rewrite would mix the two. */
export function refuseConflict({ path, text }: NamedText): void {
  if (/^(?:<{7}|>{7})(?: |\r?$)/m.test(text))
    throw new Problem(
      'merge_conflict',
      `${path} holds a merge conflict. Keep the lines that you want, and delete those of <<<<<<<, ======= and >>>>>>>.`,
      409,
    );
}

export const withUnixBreaks = (text: string): string => text.replaceAll('\r\n', '\n');

/** `addition` with the line breaks that `text` mostly has. */
export function inBreaksOf(text: string, addition: string): string {
  const isWindows = (text.match(/\r\n/g)?.length ?? 0) > (text.match(/(?<!\r)\n/g)?.length ?? 0);
  return isWindows ? addition.replaceAll('\n', '\r\n') : addition;
}

/** The lines between the markers. Undefined when the file has no block. */
export function blockIn(file: NamedText): string | undefined {
  const bounds = boundsIn(file);
  return bounds && withUnixBreaks(file.text.slice(bounds.begin.end, bounds.end.start)).slice(1);
}

/** Takes out the block and the line breaks that `withBlock` put around it, which gives back the very same text. */
export function withoutBlock(file: NamedText): string {
  const bounds = boundsIn(file);
  if (!bounds) return file.text;
  const [above, below] = [file.text.slice(0, bounds.begin.start), file.text.slice(bounds.end.end)];
  if (below === '') return above.replace(/(?:\r?\n){1,2}$/, '');
  return above.replace(/(?<=\n)\r?\n$/, '') + below.replace(/^\r?\n/, '');
}

/** Replaces the block, or adds one at the end. */
export function withBlock(file: NamedText, block: string): string {
  const { text } = file;
  const bounds = boundsIn(file);
  if (bounds) return text.slice(0, bounds.begin.end) + inBreaksOf(text, `\n${block}`) + text.slice(bounds.end.start);
  const marked = `${BEGIN}\n${block}${END}`;
  if (text === '') return `${marked}\n`;
  return text + inBreaksOf(text, text.endsWith('\n') ? `\n${marked}\n` : `\n\n${marked}`);
}
