/** Finds the whole records in a line that a crash has damaged: glued to a torn one, to each other, or to a run of NULs. */

/** No crash glues more together, and a line of junk must not cost an attempt for each of its braces. */
const MAX_RECORDS = 64;

function isEscaped(text: string, index: number): boolean {
  let start = index;
  while (text[start - 1] === '\\') start -= 1;
  return (index - start) % 2 === 1;
}

/** The index of the brace that matches the one at `from`, looking in the direction of `step`. */
function partnerOf(text: string, from: number, step: 1 | -1): number | undefined {
  if (text[from] !== (step > 0 ? '{' : '}')) return undefined;
  let depth = 0;
  let isInString = false;
  for (let index = from; index >= 0 && index < text.length; index += step) {
    const character = text[index];
    if (character === '"' && !isEscaped(text, index)) isInString = !isInString;
    else if (!isInString && character === '{') depth += step;
    else if (!isInString && character === '}') depth -= step;
    if (depth === 0) return index;
  }
  return undefined;
}

function objectIn(text: string): object | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** What follows a colon, comma or bracket may be part of the torn record, such as a tool's input, unless it names its session. */
function isRecord(text: string, before: string, session: string): boolean {
  const object = objectIn(text);
  return object !== undefined && (!/[:,[]/.test(before.slice(-1)) || Object.values(object).includes(session));
}

/** The line's parts in order: whole records, and what is left of others. */
export function partsOf(line: string, session: string): string[] {
  let budget = MAX_RECORDS;
  return line.split(/\0+/, MAX_RECORDS).flatMap((piece) => {
    const [first, last]: [string[], string[]] = [[], []];
    let rest = piece.trim();
    for (; budget > 0; budget -= 1) {
      const end = partnerOf(rest, 0, 1);
      if (end === undefined || !objectIn(rest.slice(0, end + 1))) break;
      first.push(rest.slice(0, end + 1));
      rest = rest.slice(end + 1).trimStart();
    }
    for (; budget > 0; budget -= 1) {
      const start = partnerOf(rest, rest.length - 1, -1);
      if (start === undefined || !isRecord(rest.slice(start), rest.slice(0, start).trimEnd(), session)) break;
      last.unshift(rest.slice(start));
      rest = rest.slice(0, start).trimEnd();
    }
    return [...first, rest, ...last];
  });
}

const ESCAPE = /\\(?:\\|ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|(ud[89a-f][\da-f]{2})|(u0000))/gi;

/** JSON can spell a NUL or half a character, in any field. Neither survives being stored, used as a path or sent on. */
export function wellFormed(json: string): string {
  if (!/\\u(?:d[89a-f]|0000)/i.test(json)) return json;
  return json.replace(ESCAPE, (whole, half?: string, nul?: string) => (half ? '\ufffd' : nul ? '' : whole));
}
