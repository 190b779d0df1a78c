import { z } from 'zod';
import { countOf, dollars } from './text.ts';

/** The typed messages that no model has heard. Keywords have taken only the plainest rules from them. */
export const Unheard = z.object({
  messages: z.number(),
  cost: z.number().nullable().describe("An estimate in dollars, at the set model's price. Null when that is not known"),
  model: z.enum(['off', 'manual', 'automatic']),
});
export type Unheard = z.infer<typeof Unheard>;

const BY_A_MODEL: Record<Unheard['model'], string> = {
  off: '`saidonce model enable` with an API key',
  manual: '`saidonce extract SESSION` to send one session to your model',
  automatic: '`saidonce extract-all` to ask your model before the daemon does',
};

/** How many wait, what they would cost, and the two ways to have them heard. Empty for none. */
export function unheardText({ messages, cost, model }: Unheard): string {
  if (messages === 0) return '';
  const price =
    cost === null || cost === 0
      ? ''
      : ` (${cost < 0.01 ? 'under $0.01' : `about ${dollars(Number(cost.toFixed(2)))}`})`;
  return (
    `No model has heard ${countOf(messages, 'message')} of yours, answers and interruptions included, so a rule said in ` +
    `passing is missed. Run \`/saidonce-review\` in Claude Code (\`saidonce install\` adds it; it uses your plan), ` +
    `or ${BY_A_MODEL[model]}${price}.`
  );
}
