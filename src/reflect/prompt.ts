import { readFileSync } from 'node:fs';
import { remembering } from '../core/remembering.ts';
import { inPackage } from '../home/package.ts';
import { REPLY_SCHEMA } from './reply.ts';

export interface Prompt {
  system: string;
  user: string;
}

const promptFile = remembering((name): string => readFileSync(inPackage(`prompts/${name}.md`), 'utf8'));

/** A record as one line in which no text can start another, or open or close a block. */
export const recordLine = (record: object): string =>
  JSON.stringify(record).replace(/<(?=\s{0,8}\/|[a-z])/gi, '\\u003c');

export function promptOf(blocks: { known: string[]; trace: string[] }): Prompt {
  return {
    system: promptFile('reflect'),
    user: promptFile('session').replace(/\{\{(known|trace)\}\}/g, (_, name: keyof typeof blocks) =>
      blocks[name].join('\n'),
    ),
  };
}

/** All that is sent for it, the schema too. */
export const bytesOf = ({ system, user }: Prompt): number =>
  Buffer.byteLength(system + user + JSON.stringify(REPLY_SCHEMA));
