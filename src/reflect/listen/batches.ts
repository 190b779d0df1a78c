import { sumOf } from '../../core/collections.ts';
import type { TokenUsage } from '../budget.ts';

/** Few requests are cheap, but a small model reads a long one less well, and its reply has to fit. */
const BATCH_BYTES = 20_000;
const BATCH_MESSAGES = 150;
/** For a message's number and the marks around it. */
const FRAME_BYTES = 20;
/** The instructions, the schema and some known rules. */
const REQUEST_BYTES = 8000;
const REPLY_TOKENS_PER_MESSAGE = 6;

/** One project's messages, in order. Answering one batch leaves the others as they were. */
export function batchesOf<Item extends { bytes: number }>(messages: Item[]): [Item, ...Item[]][] {
  const batches: [Item, ...Item[]][] = [];
  let room = 0;
  for (const message of messages) {
    const batch = batches.at(-1);
    if (batch && message.bytes <= room && batch.length < BATCH_MESSAGES) batch.push(message);
    else {
      batches.push([message]);
      room = BATCH_BYTES;
    }
    room -= message.bytes;
  }
  return batches;
}

/** An estimate, from what each project has waiting. */
export function usageToHear(projects: { messages: number; bytes: number }[]): TokenUsage {
  const requests = sumOf(projects, ({ messages, bytes }) =>
    Math.ceil(Math.max(messages / BATCH_MESSAGES, bytes / BATCH_BYTES)),
  );
  const sent = sumOf(projects, ({ messages, bytes }) => bytes + messages * FRAME_BYTES) + requests * REQUEST_BYTES;
  return { input: Math.ceil(sent / 4), output: sumOf(projects, ({ messages }) => messages * REPLY_TOKENS_PER_MESSAGE) };
}
