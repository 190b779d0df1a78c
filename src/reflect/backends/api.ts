import Anthropic from '@anthropic-ai/sdk';
import { jsonSchemaOutputFormat } from '@anthropic-ai/sdk/helpers/json-schema';
import { z } from 'zod';
import { codeOf, messageOf } from '../../core/errors.ts';
import { REDACTED } from '../../core/redact.ts';
import { DAY_MS } from '../../core/time.ts';
import { MAX_OUTPUT_TOKENS, NO_USAGE } from '../budget.ts';
import { failureOfStatus, failureOfStop, ModelFailure } from '../failure.ts';
import { type Backend, type ModelAnswer, parsedOrNothing } from './backend.ts';

/** Stands in when a local server needs no key. Given none, the SDK would look for one in the environment and on disk. */
const NO_KEY = 'none';
const OWN_HEADERS = ['accept', 'anthropic-version', 'content-type', 'user-agent'];
/** After any other network error, the request may have been served and billed. */
const NEVER_SENT = /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:NET|HOST)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT/;

const Count = z.number().min(0);
const Billed = z.object({
  usage: z.object({
    input_tokens: Count,
    output_tokens: Count,
    cache_creation_input_tokens: Count.nullish(),
    cache_read_input_tokens: Count.nullish(),
  }),
});
/** The server may be anybody's, so the SDK's types promise nothing. */
const Message = z.object({
  stop_reason: z.string().nullish(),
  content: z.array(z.object({ type: z.string(), text: z.string().optional() })),
});
const Explained = z.object({ error: z.object({ message: z.string() }) });

/** Drops the headers that the SDK takes from the environment, and follows no redirect, which would pass the key on. */
function fetchWith(key: string): typeof fetch {
  return (url, init) => {
    const headers = [...new Headers(init?.headers)].filter(([name]) => OWN_HEADERS.includes(name));
    return fetch(url, { ...init, headers: [...headers, ['x-api-key', key]], redirect: 'manual' });
  };
}

const rootCauseOf = (error: unknown): unknown =>
  error instanceof Error && error.cause ? rootCauseOf(error.cause) : error;

/** `retry-after` holds seconds or a date. A server that is wrong by years must not stop learning for good. */
function waitAskedBy(header: string): number | undefined {
  const wait = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return wait > 0 ? Math.min(wait, DAY_MS) : undefined;
}

function answerOfError(error: unknown, key: string | undefined): ModelAnswer {
  if (error instanceof Anthropic.APIError && error.status !== undefined) {
    const explanation = Explained.safeParse(error.error).data?.error.message;
    const failure = failureOfStatus(error.status, key ? explanation?.replaceAll(key, REDACTED) : explanation);
    failure.retryAfterMs = waitAskedBy(error.headers?.get('retry-after') ?? '');
    return { usage: NO_USAGE, failure };
  }
  if (error instanceof SyntaxError) return { failure: new ModelFailure('malformed') };
  const cause = rootCauseOf(error);
  const usage = NEVER_SENT.test(codeOf(cause) ?? '') ? NO_USAGE : undefined;
  return { usage, failure: new ModelFailure('unreachable', codeOf(cause) ?? messageOf(cause)) };
}

function answerOfMessage(received: unknown): ModelAnswer {
  const billed = Billed.safeParse(received).data?.usage;
  const usage = billed && {
    input: billed.input_tokens + (billed.cache_creation_input_tokens ?? 0) + (billed.cache_read_input_tokens ?? 0),
    output: billed.output_tokens,
  };
  const message = Message.safeParse(received).data;
  const failure = failureOfStop(message?.stop_reason);
  if (failure) return { usage, failure };
  const text = message?.content.map((block) => (block.type === 'text' ? block.text : '')).join('') ?? '';
  // A local server that cannot enforce a schema lets its model fence the JSON.
  return { usage, json: parsedOrNothing(text.trim().replace(/^```(?:json)?|```$/g, '')) };
}

export const ask: Backend = async ({ prompt, settings, key, signal }) => {
  const client = new Anthropic({
    apiKey: key ?? NO_KEY,
    baseURL: settings.baseUrl,
    fetch: fetchWith(key ?? NO_KEY),
    // Every request has its own line in the ledger, so retrying is the queue's job, and so is the time limit.
    maxRetries: 0,
    timeout: (settings.timeoutSeconds + 60) * 1000,
    logLevel: 'off',
  });
  const { type, schema } = jsonSchemaOutputFormat(prompt.schema);
  try {
    const message = await client.messages.create(
      {
        model: settings.name,
        max_tokens: MAX_OUTPUT_TOKENS,
        system: prompt.system,
        messages: [{ role: 'user', content: prompt.user }],
        output_config: { format: { type, schema } },
      },
      { signal },
    );
    return answerOfMessage(message);
  } catch (error) {
    return answerOfError(error, key);
  }
};
