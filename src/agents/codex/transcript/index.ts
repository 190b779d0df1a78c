import type { TranscriptName, Transcripts } from '../../agent.ts';
import { eventsIn } from './events.ts';

/** `rollout-TIME-THREAD.jsonl`. After a rewind the thread goes on in a file with a second id. */
const ROLLOUT = /^rollout-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-([^_]+)(?:_.+)?\.jsonl$/;

/** Only its first record says whether a thread is a subagent, and of which session. */
function nameOf(steps: readonly string[]): TranscriptName | undefined {
  const [, session] = ROLLOUT.exec(steps.at(-1) ?? '') ?? [];
  return session === undefined ? undefined : { session };
}

export const transcripts: Transcripts = { edition: 1, nameOf, areNeverIn: () => false, eventsIn };
