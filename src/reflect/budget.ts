import { Problem } from '../core/errors.ts';
import type { ModelSettings } from '../core/model-settings.ts';

export const MAX_OUTPUT_TOKENS = 6000;
/** A guess, used only to estimate a backlog. */
export const USUAL_OUTPUT_TOKENS = 1000;
/** For what the server and the client add to a request. */
const FRAMING_TOKENS = 3000;
/** `claude -p` asks the model to go on with a reply that was cut short, and cannot be told not to. */
const MAX_REQUESTS = { api: 1, claude: 4 };

export interface TokenUsage {
  input: number;
  output: number;
}

export const NO_USAGE: TokenUsage = { input: 0, output: 0 };

/** Dollars for a million tokens. */
export type Prices = TokenUsage;

const BUILT_IN = new Map<string, Prices>([
  ['claude-haiku-5-5', { input: 0.1, output: 0.5 }],
  ['claude-sonnet-5-6', { input: 2, output: 10 }],
  ['claude-opus-5-6', { input: 4, output: 20 }],
  ['claude-fable-5-2', { input: 8, output: 40 }],
]);

export function knownPricesOf({ name, inputPrice, outputPrice }: ModelSettings): Prices | undefined {
  const [input, output] = [inputPrice ?? BUILT_IN.get(name)?.input, outputPrice ?? BUILT_IN.get(name)?.output];
  return input === undefined || output === undefined ? undefined : { input, output };
}

/** A cap means nothing without a price, so none is ever guessed. */
export function pricesOf(settings: ModelSettings): Prices {
  const prices = knownPricesOf(settings);
  if (prices) return prices;
  const { name } = settings;
  throw new Problem(
    'unknown_price',
    `The price of ${name} is not known. Give it in dollars for a million tokens: \`saidonce model enable --model ${name} --prices IN,OUT\` (0,0 for a local model).`,
    400,
  );
}

export const costOf = (usage: TokenUsage, prices: Prices): number =>
  (usage.input * prices.input + usage.output * prices.output) / 1e6;

/** The most that a call can use. No token is shorter than a byte, and each further request repeats the replies so far. */
export function worstCase(bytes: number, backend: ModelSettings['backend']): TokenUsage {
  const requests = MAX_REQUESTS[backend];
  const repeated = (MAX_OUTPUT_TOKENS * requests * (requests - 1)) / 2;
  return { input: requests * (bytes + FRAMING_TOKENS) + repeated, output: requests * MAX_OUTPUT_TOKENS };
}
