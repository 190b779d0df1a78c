import { Problem } from '../../core/errors.ts';
import { ANTHROPIC_URL, type ModelSettings } from '../../core/model-settings.ts';
import { dayOf, dollars } from '../../core/text.ts';
import { readModelKey } from '../../home/model-key.ts';
import type { Home } from '../../home/paths.ts';
import { costOf, type Prices, pricesOf, worstCase } from '../../reflect/budget.ts';
import { ModelFailure } from '../../reflect/failure.ts';
import { bytesOf, type Prompt } from '../../reflect/prompt.ts';
import type { Store } from '../../store/store.ts';
import { isoNow, type Runtime } from '../runtime.ts';

/** After one failure in a row, after two, and so on. The whole queue waits, so an outage costs few sessions a try. */
const PAUSE_MINUTES = [1, 4, 16, 60];

export const MODEL_OFF = new Problem('model_off', 'No model is on. `saidonce model enable` turns one on.', 409);

/** Throws unless a call can be both made and priced. */
export function termsOfUse(home: Home, settings: ModelSettings): { key: string | undefined; prices: Prices } {
  const key = readModelKey(home);
  if (key === undefined && settings.backend === 'api' && settings.baseUrl === ANTHROPIC_URL)
    throw new Problem('no_key', 'There is no API key. `saidonce model enable` asks for one.', 409);
  return { key, prices: pricesOf(settings) };
}

function capReached({ dailyCap }: ModelSettings, spent: number, most: number): Problem {
  const sums = `${dollars(spent)} is spent, and the next call could cost ${dollars(most)}`;
  const remedy = most > dailyCap ? '`saidonce model enable --cap` raises it' : 'It starts again at midnight UTC';
  return new Problem('cap_reached', `The daily cap of ${dollars(dailyCap)} leaves no room: ${sums}. ${remedy}.`, 429);
}

/** Zero unless the latest call failed. */
export function pausedUntil({ ledger }: Store): number {
  const failures = ledger.failuresInARow(PAUSE_MINUTES.length);
  const pause = failures[0] ? Date.parse(failures[0].at) + (PAUSE_MINUTES[failures.length - 1] ?? 0) * 60_000 : 0;
  return Math.max(pause, ledger.heldUntil());
}

function askedToWait(until: number): Problem {
  const time = new Date(until).toISOString().slice(11, 19);
  return new Problem('asked_to_wait', `The server asked for no further call until ${time} UTC.`, 429);
}

/**
 * The only way to a model. The most that a call can cost is on disk before it is made, so the cap holds whatever runs
 * beside it and however this process ends. Throws a `Problem` when no call may be made. `use` gives undefined
 * for a reply that is off its schema.
 */
export async function callModel<Used>(
  runtime: Runtime,
  { session, prompt, signal }: { session: string; prompt: Prompt; signal: AbortSignal },
  use: (reply: unknown) => Promise<Used | undefined>,
): Promise<{ cost: number } & ({ used: Used } | { failure: ModelFailure })> {
  const { home, store } = runtime;
  const { askModel } = await import('../../reflect/ask.ts');
  const settings = runtime.settings().model;
  if (!settings.enabled || signal.aborted) throw MODEL_OFF;
  const { key, prices } = termsOfUse(home, settings);

  if (store.ledger.heldUntil() > runtime.now()) throw askedToWait(store.ledger.heldUntil());

  const at = isoNow(runtime);
  const most = costOf(worstCase(bytesOf(prompt), settings.backend), prices);
  const id = store.durably(() =>
    store.ledger.reserve({ at, session, model: settings.name, cost: most }, settings.dailyCap),
  );
  if (id === undefined) throw capReached(settings, store.ledger.spentOn(dayOf(at)), most);

  const asked = await askModel({ prompt, settings, key, home, signal });
  const { usage } = asked;
  const cost = usage ? costOf(usage, prices) : most;
  const used = 'json' in asked ? await use(asked.json) : undefined;
  const failure = 'failure' in asked ? asked.failure : new ModelFailure('malformed');
  store.ledger.settle(id, {
    cost,
    inputTokens: usage?.input ?? null,
    outputTokens: usage?.output ?? null,
    outcome: used === undefined ? failure.kind : 'ok',
    failure: used === undefined ? failure.message : null,
  });
  if (failure.retryAfterMs) store.ledger.holdUntil(runtime.now() + failure.retryAfterMs);
  return used === undefined ? { cost, failure } : { cost, used };
}
