import { similarity, termsOf } from '../../core/terms.ts';
import { clip, oneLine } from '../../core/text.ts';
import type { FileEdit } from './edits.ts';

const MAX_SIDE_CHARS = 60;
const LEAD_CHARS = 16;
const MAX_SNIPPET_LINES = 6;
/** Two lines less alike than this are not one line before and after. */
const MIN_LIKENESS = 0.4;
/** Comments, imports and lone brackets come with a change, and do not show it. */
const INCIDENTAL = /^(?:\/\/|#(?: |$)|\/?\*|import\b|"[\w./-]+"$|[\W_]*$|[^…]{0,20}…$)/;

const linesOf = (text = ''): string[] => text.split('\n').map(oneLine).filter(Boolean);

/** The lines of code that an edit removed and added. A file written whole has none. */
export function changedLines({ call: { isWholeFile, input } }: FileEdit): { removed: string[]; added: string[] } {
  const [before, after] = isWholeFile ? [[], []] : [linesOf(input.before), linesOf(input.after)];
  const onlyIn = (lines: string[], others: string[]): string[] =>
    lines.filter((line) => !others.includes(line) && !INCIDENTAL.test(line));
  return { removed: onlyIn(before, after), added: onlyIn(after, before) };
}

/** Where two long lines begin to differ, less a little for context. */
function startOfDifference(before: string, after: string): number {
  let index = 0;
  while (index < before.length && before[index] === after[index]) index += 1;
  return index < MAX_SIDE_CHARS - LEAD_CHARS ? 0 : index - LEAD_CHARS;
}

function code(line: string, start = 0): string {
  return `\`${start > 0 ? '…' : ''}${clip(line.slice(start), MAX_SIDE_CHARS).replaceAll('`', "'")}\``;
}

/** An edit in a few words, when it is small enough for one line to show it. */
export function changeInBrief(edit: FileEdit): string | undefined {
  const { removed, added } = changedLines(edit);
  const [[before], [first]] = [removed, added];
  if (removed.length > 2 || added.length > 4) return undefined;
  if (!before) return first && `added ${code(added.join(' '))}`;
  if (!first) return `removed ${code(removed.join(' '))}`;
  const terms = new Set(termsOf(before));
  const alike = added.find((line) => similarity(terms, new Set(termsOf(line))) >= MIN_LIKENESS);
  const after = added.length === 1 ? first : alike;
  if (!after) return undefined;
  const start = startOfDifference(before, after);
  return `${code(before, start)} became ${code(after, start)}`;
}

/** The start of an edit, in the form of a diff. */
export function snippetOf(edit: FileEdit): string | undefined {
  const { removed, added } = changedLines(edit);
  const side = (sign: string, lines: string[]): string[] =>
    lines.slice(0, MAX_SNIPPET_LINES).map((line) => `${sign} ${clip(line, 2 * MAX_SIDE_CHARS)}`);
  return [...side('-', removed), ...side('+', added)].join('\n') || undefined;
}
