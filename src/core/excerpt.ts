import { redact } from './redact.ts';
import { clip, plain } from './text.ts';

/** Text is redacted with this much to spare before it is cut, so that a cut cannot disguise a secret. */
const MARGIN_CHARS = 600;
const MAX_SCANNED_CHARS = 64_000;
const MAX_DIAGNOSTICS = 6;
const MAX_DIAGNOSTIC_CHARS = 240;
const GAP = '\n[…]\n';

const DIAGNOSTIC =
  /error|fatal|FAIL|not found|o such file|nknown (?:flag|option|command)|denied|no matches found|Error|ERR/g;
const KEY_END = /-----END [A-Z ]{0,30}PRIVATE KEY/;

/** A string cut from another keeps all of it alive. A copy lets a transcript's long lines be freed. */
const detached = (text: string): string => ` ${text}`.slice(1);

/** The safe beginning of a text. */
export function head(text: string, maxChars: number): string {
  return detached(clip(redact(plain(text.slice(0, maxChars + MARGIN_CHARS))), maxChars));
}

function tail(text: string, maxChars: number): string {
  const end = plain(text.slice(-maxChars - MARGIN_CHARS));
  // A private key that began before this window has lost the header by which it is known.
  const keyEnd = end.search(KEY_END);
  const headless = keyEnd >= 0 && !end.slice(0, keyEnd).includes('-----BEGIN');
  const kept = redact(headless ? end.slice(keyEnd) : end).slice(-maxChars);
  return kept.slice(kept.indexOf('\n') + 1).replace(/^[\udc00-\udfff]/, '') || kept;
}

function diagnosticsIn(text: string): string[] {
  const lines: string[] = [];
  DIAGNOSTIC.lastIndex = 0;
  for (let match = DIAGNOSTIC.exec(text); match && lines.length < MAX_DIAGNOSTICS; match = DIAGNOSTIC.exec(text)) {
    const start = text.lastIndexOf('\n', match.index) + 1;
    const end = text.indexOf('\n', match.index);
    if (end < 0) break;
    if (start > 0 && end - start <= MAX_DIAGNOSTIC_CHARS)
      lines.push(head(text.slice(start, end), MAX_DIAGNOSTIC_CHARS));
    DIAGNOSTIC.lastIndex = end;
  }
  return lines;
}

/** The safe beginning and end of a text. */
export function ends(text: string, maxChars: number): string {
  if (text.length <= maxChars) return head(text, maxChars);
  return [head(text, maxChars / 2), tail(text, maxChars / 2)].join(GAP);
}

/** Like `ends`, with a few lines from between them that look like errors. */
export function outputExcerpt(text: string, maxChars: number): string {
  if (text.length <= maxChars) return head(text, maxChars);
  const half = maxChars / 2;
  const between = diagnosticsIn(text.slice(half, Math.min(MAX_SCANNED_CHARS, text.length - half)));
  return [head(text, half), ...(between.length > 0 ? [between.join('\n')] : []), tail(text, half)].join(GAP);
}
