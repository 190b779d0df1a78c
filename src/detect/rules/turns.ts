import type { Agent } from '../../agents/agent.ts';
import { agentNamed } from '../../agents/index.ts';
import { once } from '../../core/once.ts';
import type { Call, Session, Step, StepOf } from '../../core/session.ts';
import { HENCEFORTH } from '../../language/grammar.ts';
import type { Prose } from '../../language/rules/prose.ts';
import { proseOf } from '../../language/rules/prose.ts';
import { plainWording, wordsLike } from '../../language/text.ts';

/** Something that the person typed, with what had just happened. */
export interface Turn {
  step: StepOf<'words'>;
  prose: Prose;
  /** The call that they had just interrupted or refused. */
  stoppedCall?: Call;
  lastReply: string;
  /** The agent answered by writing to its instructions, or with a promise. That does not depend on how the person writes. */
  vouched: boolean;
}

/** What the agent does later than this is no longer its answer. */
const ANSWER_STEPS = 8;
const ANSWER_CHARS = 300;
/** "You're right" and "sorry" are no promise: the agent says them after any remark. */
const PROMISE = wordsLike(`${HENCEFORTH}, i(?:'ll| will) (?:remember|always|never|stop)`);

function vouches({ instructions }: Agent, following: Step[]): boolean {
  const end = following.findIndex(({ kind }) => kind === 'words');
  const answer = end < 0 ? following : following.slice(0, end);
  const reply = answer.find((step) => step.kind === 'reply')?.text.slice(0, ANSWER_CHARS) ?? '';
  const saves = (step: Step): boolean =>
    step.kind === 'call' && step.action === 'edit' && instructions.path.test(step.input.path ?? '');
  return answer.some(saves) || PROMISE.test(plainWording(reply));
}

export const turnsOf = once((session: Session): Turn[] => {
  const turns: Turn[] = [];
  let stopped = false;
  let lastCall: Call | undefined;
  let lastReply = '';
  for (const [at, step] of session.steps.entries()) {
    if (step.kind === 'interrupt') stopped = true;
    else if (step.kind === 'reply') lastReply = step.text;
    else if (step.kind === 'call') [lastCall, stopped] = [step, step.result?.outcome === 'rejected'];
    // An option that was picked, or a prompt that was suggested, is in the agent's words.
    else if (step.kind === 'words' && !step.question?.picked && !step.suggested) {
      turns.push({
        step,
        prose: proseOf(step.text),
        stoppedCall: stopped ? lastCall : undefined,
        lastReply,
        vouched: vouches(agentNamed(session.agent), session.steps.slice(at + 1, at + 1 + ANSWER_STEPS)),
      });
      stopped = false;
    }
  }
  return turns;
});
