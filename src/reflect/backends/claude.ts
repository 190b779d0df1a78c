import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { sumOf } from '../../core/collections.ts';
import { ANTHROPIC_URL } from '../../core/model-settings.ts';
import { MAX_OUTPUT_TOKENS, NO_USAGE } from '../budget.ts';
import { failureOfStatus, failureOfStop, ModelFailure } from '../failure.ts';
import { type Backend, type BackendRequest, type ModelAnswer, parsedOrNothing } from './backend.ts';

/**
 * Runs its arguments beside a watchdog that kills their whole process group once descriptor 3 closes. The system
 * closes it however we end, so not even a daemon that is killed leaves a client behind.
 */
const LEASH = '(read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';
const COULD_NOT_RUN = [126, 127];

/** What the client needs to find its login and the network. Keys, base URLs and cloud profiles are not among them. */
const INHERITED = /^(?:USER|LOGNAME|LANG|LC_ALL|(?:HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE)$/i;

const Count = z.number().min(0).default(0);
const Result = z.object({
  is_error: z.boolean(),
  api_error_status: z.number().nullish(),
  stop_reason: z.string().nullish(),
  terminal_reason: z.string().nullish(),
  result: z.string().default(''),
  structured_output: z.unknown().optional(),
  // `usage` leaves out a request whose reply broke the schema.
  modelUsage: z.record(
    z.string(),
    z.object({ inputTokens: Count, outputTokens: Count, cacheReadInputTokens: Count, cacheCreationInputTokens: Count }),
  ),
});

function argumentsFor({ prompt, settings }: BackendRequest): string[] {
  return [
    // `--safe-mode` loads no hook, memory or plugin. `--bare` would ignore a subscription's login too.
    ['-p', '--safe-mode', '--no-session-persistence', '--strict-mcp-config', '--disable-slash-commands'],
    // The `env` of the user's settings would override ours: the server, the key and the most that a call can cost.
    ['--setting-sources', ''],
    ['--tools', ''],
    ['--max-turns', '1'],
    ['--model', settings.name],
    ['--system-prompt', prompt.system],
    ['--output-format', 'json'],
    ['--json-schema', JSON.stringify(prompt.schema)],
  ].flat();
}

function environmentFor({ settings, key, home }: BackendRequest, folder: string): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    // A client from npm may be a script, and a login service has no Node on its path.
    PATH: `${process.env.PATH ?? '/usr/bin:/bin'}:${dirname(process.execPath)}`,
    HOME: home.user,
    // Naming the default folder would make the client look for its login elsewhere.
    CLAUDE_CONFIG_DIR: home.agent.folder === join(home.user, '.claude') ? undefined : home.agent.folder,
    TMPDIR: folder,
    CLAUDE_CODE_TMPDIR: folder,
    ANTHROPIC_API_KEY: key,
    ANTHROPIC_BASE_URL: settings.baseUrl === ANTHROPIC_URL ? undefined : settings.baseUrl,
    // Otherwise an `@path` in the digest is read from disk and sent.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    // These bound what one call can cost.
    CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(MAX_OUTPUT_TOKENS),
    CLAUDE_CODE_MAX_RETRIES: '0',
    MAX_STRUCTURED_OUTPUT_RETRIES: '1',
    DISABLE_PROMPT_CACHING: '1',
  };
}

function failureOf({ api_error_status, stop_reason, terminal_reason, result }: z.infer<typeof Result>): ModelFailure {
  if (api_error_status) return failureOfStatus(api_error_status, result);
  const ofStop = failureOfStop(stop_reason);
  if (ofStop) return ofStop;
  if (terminal_reason !== 'api_error') return new ModelFailure('malformed');
  if (/output token maximum/.test(result)) return new ModelFailure('truncated');
  return /\/login|logged in/i.test(result)
    ? new ModelFailure('unauthorized', result)
    : new ModelFailure('unreachable', result);
}

function answerOf(code: number | null, stdout: string, stderr: string): ModelAnswer {
  const result = Result.safeParse(parsedOrNothing(stdout)).data;
  if (!result) {
    const failure = new ModelFailure('unreachable', stderr.trim() || `the client exited with ${code ?? 'a signal'}`);
    return { usage: code !== null && COULD_NOT_RUN.includes(code) ? NO_USAGE : undefined, failure };
  }
  const models = Object.values(result.modelUsage);
  const usage = {
    input: sumOf(models, (used) => used.inputTokens + used.cacheReadInputTokens + used.cacheCreationInputTokens),
    output: sumOf(models, (used) => used.outputTokens),
  };
  const failure = result.is_error ? failureOf(result) : failureOfStop(result.stop_reason);
  return failure ? { usage, failure } : { usage, json: result.structured_output };
}

export const ask: Backend = async (request) => {
  const { prompt, settings, home, signal } = request;
  mkdirSync(home.modelScratch, { recursive: true });
  const folder = mkdtempSync(join(home.modelScratch, 'call-'));
  const child = spawn('/bin/sh', ['-c', LEASH, 'sh', settings.client, ...argumentsFor(request)], {
    cwd: folder,
    env: environmentFor(request, folder),
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  const letGo = (): void => void child.stdio[3]?.destroy();
  signal.addEventListener('abort', letGo);
  child.on('exit', letGo);
  // A client that ends without reading says why in its output.
  child.stdin.on('error', () => undefined).end(prompt.user);
  try {
    const [[code], stdout, stderr] = await Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
    return answerOf(code, stdout, stderr);
  } finally {
    signal.removeEventListener('abort', letGo);
    letGo();
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
};
