import type { TranscriptName, Transcripts } from '../../agent.ts';
import { eventsOf } from './events.ts';
import { parseRecord } from './records.ts';

/** `PROJECT/SESSION.jsonl`, or a subagent's file under `PROJECT/SESSION/subagents/`. Older ones lie in `PROJECT/`. */
function nameOf(steps: readonly string[]): TranscriptName | undefined {
  const file = steps.at(-1);
  if (!file?.endsWith('.jsonl')) return undefined;
  const name = file.slice(0, -'.jsonl'.length);
  const subagents = steps.lastIndexOf('subagents');
  if (!name.startsWith('agent-')) return subagents < 2 ? { session: name } : undefined;
  return { session: subagents > 0 ? (steps[subagents - 1] ?? '') : '', subagent: name };
}

export const transcripts: Transcripts = {
  edition: 2,
  nameOf,
  areNeverIn: (steps) => steps.length > 1 && ['tool-results', 'memory'].includes(steps.at(-1) ?? ''),
  eventsIn(line, state) {
    const record = parseRecord(line);
    return record ? eventsOf(record, state) : [];
  },
};
