import { type Step, stepsOf } from '../../core/session.ts';
import type { SessionSummary, TaskType } from '../../core/summary.ts';
import { countOf } from '../../core/text.ts';
import { isDocument } from '../work/edits.ts';
import { isSince, type Work } from './work.ts';

type Ending = Pick<SessionSummary, 'outcome' | 'outcomeReason'>;

const FALSE_START_CALLS = 3;

const HANDS_OVER =
  /\bI(?:'m| am| was) (?:unable|not able|blocked|stuck)\b|\bI (?:can(?:no|')t|could ?n(?:o|')t) (?:proceed|continue|fix|resolve|complete)\b|\byou(?:'ll| will)? (?:need|have) to [^.\n]{0,60}\b(?:manually|yourself)\b/i;
const APPROVAL =
  /^(?:thanks|thank you|perfect|great|lgtm|merged|(?:it |that )?works|looks (?:good|great))\b[^?]{0,40}$/i;

const ending = (outcome: Ending['outcome'], outcomeReason: string): Ending => ({ outcome, outcomeReason });

function isTurn({ kind, sidechain }: Step): boolean {
  return !sidechain && (kind === 'call' || kind === 'reply' || kind === 'interrupt');
}

function wasStopped({ session, calls }: Work): boolean {
  // Approving a plan into a fresh session is recorded as a rejection and an interrupt.
  if (calls.findLast(({ sidechain }) => !sidechain)?.action === 'plan') return false;
  const last = session.steps.findLast(isTurn);
  return last?.kind === 'interrupt' || (last?.kind === 'call' && last.result?.outcome === 'rejected');
}

/** What shows that the last change was good, if anything does. */
function proofOf({ session, edits, latest }: Work): string | undefined {
  const changedAt = (edits.findLast(({ file }) => !isDocument(file)) ?? edits.at(-1))?.call.at ?? '';
  if (isSince(latest.commit, changedAt)) return 'The last change was committed.';
  const isChecked = edits.length > 0 && isSince(latest.pass, changedAt);
  if (isChecked) return 'A check passed after the last change.';
  const said = stepsOf(session, 'words').at(-1);
  return said && said.at > changedAt && APPROVAL.test(said.text) ? 'The user approved at the end.' : undefined;
}

/** How the session ended. The agent's own claim that a change works counts for nothing. */
export function outcomeOf(work: Work, taskType: TaskType): Ending {
  const { session, stillFailing, commits, todos, corrections, edits } = work;
  const last = session.steps.findLast(isTurn);
  const proof = proofOf(work);
  const hasProgress = commits.length > 0 || todos.done.length > 0;
  if (!last || work.calls.length === 0) return ending('unknown', 'No tool was used.');

  if (!proof && last.kind === 'reply' && HANDS_OVER.test(last.text))
    return ending('escalated', 'The agent asked the user to step in.');
  if (work.calls.length <= FALSE_START_CALLS && edits.length === 0 && wasStopped(work))
    return ending('unknown', 'It was stopped before the work began.');
  if (!proof && wasStopped(work))
    return ending('escalated', 'The user stopped the agent, and the session ended there.');
  if (corrections.some(({ step }) => step.at > last.at && step.via !== 'rejection')) {
    return ending(hasProgress ? 'partial' : 'failed', 'It ended on a correction that got no answer.');
  }
  if (stillFailing.length > 0 && edits.length > 0) {
    const isSpoiled = !hasProgress && !proof && stillFailing.some((run) => !isSince(work.latest.edit, run.call.at));
    return ending(isSpoiled ? 'failed' : 'partial', 'A check failed and was not seen to pass again.');
  }
  if (todos.open.length > 0) return ending('partial', `It left ${countOf(todos.open.length, 'to-do')} open.`);
  if (proof) return ending('success', proof);
  const isAnswered = taskType === 'research' && last.kind === 'reply' && corrections.length === 0;
  if (isAnswered) return ending('success', 'It ended with an answer, and the user corrected nothing.');
  return ending(
    'unknown',
    edits.length > 0
      ? 'The last change was neither checked nor committed.'
      : 'Nothing was changed, so there was nothing to check.',
  );
}
