import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { redact } from '../core/redact.ts';
import { remembering } from '../core/remembering.ts';
import { clip } from '../core/text.ts';
import { inPackage } from '../home/package.ts';

export interface Prompt {
  system: string;
  user: string;
  /** The JSON Schema of the reply. */
  schema: { type: 'object'; [keyword: string]: unknown };
}

/** The records that a model is given, under the names by which its instructions know them. */
export type Blocks = Record<string, string[]>;

export const instructionsFor = remembering((work): string => readFileSync(inPackage(`prompts/${work}.md`), 'utf8'));

/** A record as one line in which no text can start another, or open or close a block. */
export const recordLine = (record: object): string =>
  JSON.stringify(record).replace(/<(?=\s{0,8}\/|[a-z])/gi, '\\u003c');

export function promptOf(work: string, reply: z.ZodType, blocks: Blocks): Prompt {
  return {
    system: instructionsFor(work),
    user: Object.entries(blocks)
      .map(([name, lines]) => [`<${name}>`, ...lines, `</${name}>\n`].join('\n'))
      .join('\n'),
    schema: { ...z.toJSONSchema(reply, { target: 'draft-7' }), type: 'object' },
  };
}

/** All that is sent for it. */
export const bytesOf = ({ system, user, schema }: Prompt): number =>
  Buffer.byteLength(system + user + JSON.stringify(schema));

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
