import { allSteps, type Step } from '../../core/session.ts';
import { oneLine } from '../../core/text.ts';
import { listOf } from '../../core/views.ts';

export interface Plan {
  step: Step;
  title: string;
  text: string;
  approved: boolean;
}

function titleOf(text: string): string {
  const heading = /^#{1,3} +(.+)/m.exec(text)?.[1] ?? text.trimStart().split('\n', 1)[0] ?? '';
  return oneLine(heading).replace(/^(?:implementation )?plan ?[:—–-] ?| (?:[—–-] )?(?:implementation )?plan$/gi, '');
}

/** The plans that the agent put forward, and the one that the session was opened to carry out. */
export const plansIn = listOf(allSteps, (step): Plan | undefined => {
  if (step.kind === 'plan') return { step, title: titleOf(step.text), text: step.text, approved: true };
  if (step.kind !== 'call' || step.action !== 'plan' || !step.input.plan) return undefined;
  return { step, title: titleOf(step.input.plan), text: step.input.plan, approved: step.result?.outcome === 'ok' };
});
