import { evidenceOf } from '../../core/finding.ts';
import type { Session } from '../../core/session.ts';
import type { Corrections } from '../../core/summary.ts';

const MAX_QUOTED = 3;
const OPENING_CHARS = 300;

const OBJECTION =
  /^(?:no|nope|wrong|stop|wait)\b[,.! ]|\b(?:that's (?:not|wrong)|you (?:forgot|missed|broke|didn't|did not|should have)|i (?:said|told you|asked)|still (?:fail|not|broken|doesn't)|(?:doesn't|does not|didn't|not) work)/i;
const CALLED_DONE = /\b(?:done|fixed|implemented|completed?|all (?:\d+ )?tests pass|ready)\b/i;

/** The times that the person set the agent right. */
export function correctionsIn({ id, steps }: Session): Corrections {
  const corrections: Corrections = { count: 0, afterDone: [] };
  let last: 'nothing' | 'working' | 'done' | 'stopped' = 'nothing';
  for (const step of steps) {
    if (step.sidechain) continue;
    if (step.kind === 'call') last = 'working';
    else if (step.kind === 'reply') last = CALLED_DONE.test(step.text) ? 'done' : 'working';
    else if (step.kind === 'interrupt') last = 'stopped';
    if (step.kind !== 'words' || last === 'nothing') continue;
    if (step.via !== 'rejection' && !OBJECTION.test(step.text.slice(0, OPENING_CHARS))) continue;
    corrections.count += 1;
    if (last === 'done' && corrections.afterDone.length < MAX_QUOTED)
      corrections.afterDone.push(evidenceOf(id, step, step.text));
  }
  return corrections;
}
