import { redact } from '../core/redact.ts';
import { clip } from '../core/text.ts';

/** The trace is redacted already, but perhaps by an earlier version that knew fewer kinds of secret. */
export const cut = (text: string | undefined, chars: number): string | undefined =>
  text ? clip(redact(text), chars) : undefined;

/** What matters is as often at the end of a text as at its start. */
export function bothEnds(text: string, chars: number): string {
  const safe = redact(text);
  return safe.length <= chars
    ? safe
    : `${clip(safe, chars / 2)}${safe.slice(-chars / 2).replace(/^[\udc00-\udfff]/, '')}`;
}
