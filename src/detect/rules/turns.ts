import type { Call, Session, StepOf } from '../../core/session.ts';
import { once } from '../work/once.ts';
import { type Prose, proseOf } from './prose.ts';

/** Something that the person typed, with what had just happened. */
export interface Turn {
  step: StepOf<'words'>;
  prose: Prose;
  /** They interrupted the agent, or refused a call. */
  stopped: boolean;
  lastCall?: Call;
  lastReply: string;
}

export const turnsOf = once((session: Session): Turn[] => {
  const turns: Turn[] = [];
  let stopped = false;
  let lastCall: Call | undefined;
  let lastReply = '';
  for (const step of session.steps) {
    if (step.kind === 'interrupt') stopped = true;
    else if (step.kind === 'reply') lastReply = step.text;
    else if (step.kind === 'call') [lastCall, stopped] = [step, step.result?.outcome === 'rejected'];
    // An option that was picked is in the agent's words.
    else if (step.kind === 'words' && !step.question?.picked) {
      turns.push({
        step,
        prose: proseOf(step.text),
        stopped: stopped || step.via === 'rejection',
        lastCall,
        lastReply,
      });
      stopped = false;
    }
  }
  return turns;
});
