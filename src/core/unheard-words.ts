import { reviewText } from './agent-words.ts';
import type { AgentName } from './agents.ts';
import { countOf, dollars } from './text.ts';
import type { Unheard } from './unheard.ts';

const BY_A_MODEL: Record<Unheard['model'], string> = {
  off: '`saidonce model enable` with an API key',
  manual: '`saidonce extract SESSION` to send one session to your model',
  automatic: '`saidonce extract-all` to ask your model before the daemon does',
};

/** How many wait, what they would cost, and the two ways to have them heard. Empty for none. */
export function unheardText({ messages, cost, model }: Unheard, agents: readonly AgentName[]): string {
  if (messages === 0) return '';
  const price =
    cost === null || cost === 0
      ? ''
      : ` (${cost < 0.01 ? 'under $0.01' : `about ${dollars(Number(cost.toFixed(2)))}`})`;
  return (
    `No model has heard ${countOf(messages, 'message')} of yours, answers and interruptions included, so a rule said in ` +
    `passing is missed. Run ${reviewText(agents)} (\`saidonce install\` adds it; it uses your plan), ` +
    `or ${BY_A_MODEL[model]}${price}.`
  );
}
