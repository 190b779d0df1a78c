import { constants } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { ModelBacklog } from '../../core/api/model.ts';
import { Problem } from '../../core/errors.ts';
import { describeInvalid, IN_PLAIN_WORDS } from '../../core/invalid.ts';
import { ANTHROPIC_URL, ModelSettings } from '../../core/model-settings.ts';
import { clip, countOf, dollars } from '../../core/text.ts';
import { decodeText, isAllowed, statOf } from '../../home/files.ts';
import { keyIn, readModelKey, writeModelKey } from '../../home/model-key.ts';
import { inPackage } from '../../home/package.ts';
import { changeSettings, readSettings } from '../../home/settings.ts';
import { costOf, pricesOf, USUAL_OUTPUT_TOKENS } from '../../reflect/budget.ts';
import { confirm, type Invocation, isInteractive, report } from '../command.ts';
import { sync } from '../sync.ts';
import { dim, fields, print, section, wrap } from '../terminal.ts';
import { destinationOf, modelLines } from '../views/model.ts';

export interface EnableOptions {
  backend?: string;
  model?: string;
  baseUrl?: string;
  client?: string;
  cap?: string;
  prices?: string;
  keyStdin?: boolean;
  manual?: boolean;
  automatic?: boolean;
}

const SAMPLE_LINES = 8;
const SAMPLE_CHARS = 150;
const UNCHANGED = 'Nothing was changed.';
const TERMS =
  "Anthropic's terms do not clearly allow another program to run your client on a subscription, and these calls draw on your plan's limits. See https://code.claude.com/docs/en/legal-and-compliance";

function amountOf(typed: string, flag: string): number {
  if (/^\$?(?:\d+\.?\d*|\.\d+)$/.test(typed.trim())) return Number(typed.replace('$', ''));
  throw new Problem('bad_amount', `${flag} takes dollars, such as 0.50, and not "${clip(typed, 40)}".`, 400);
}

function pricesIn(typed: string): Partial<ModelSettings> {
  const [input, output, ...more] = typed.split(',');
  if (input === undefined || output === undefined || more.length > 0)
    throw new Problem(
      'bad_amount',
      '--prices takes the dollars for a million input and output tokens, such as 2,10.',
      400,
    );
  return { inputPrice: amountOf(input, '--prices'), outputPrice: amountOf(output, '--prices') };
}

const isProgram = (path: string): boolean => isAllowed(path, constants.X_OK) && statOf(path)?.isFile() === true;

/** A login service has another PATH, so the client is found now. Its link is kept, because updates move the target. */
function clientAt(name: string): string {
  const folders = name.includes('/') ? ['.'] : (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const path = folders.map((folder) => resolve(folder, name)).find(isProgram);
  if (path) return path;
  throw new Problem('no_client', `There is no program "${name}". Give the path of your client with --client.`, 400);
}

function changesFor(options: EnableOptions, before: ModelSettings): Record<string, unknown> {
  const { backend = before.backend, model = before.name, client = before.client } = options;
  // Prices and a server belong to the model and backend that they were given for.
  const changes = {
    automatic: !options.manual && (options.automatic ?? before.automatic),
    backend,
    name: model,
    baseUrl:
      options.baseUrl?.replace(/\/+$/, '').replace(/\/v1$/, '') ??
      (backend === before.backend ? before.baseUrl : ANTHROPIC_URL),
    ...(backend === 'claude' && { client: clientAt(client) }),
    ...(options.cap !== undefined && { dailyCap: amountOf(options.cap, '--cap') }),
    ...(model !== before.name && { inputPrice: null, outputPrice: null }),
    ...(options.prices !== undefined && pricesIn(options.prices)),
  };
  return Object.fromEntries(
    Object.entries(changes).filter(([name, value]) => value !== before[name as keyof ModelSettings]),
  );
}

function backlogLine({ sessions, messages, requests, inputTokens }: ModelBacklog, settings: ModelSettings): string {
  if (!settings.automatic) return 'left alone: only the sessions that you name are sent';
  if (requests === 0) return 'nothing waits yet';
  const cost = costOf({ input: inputTokens, output: requests * USUAL_OUTPUT_TOKENS }, pricesOf(settings));
  const days =
    cost > settings.dailyCap && settings.dailyCap > 0
      ? ` over ${Math.ceil(cost / settings.dailyCap)} days or more`
      : '';
  return `${countOf(messages, 'message')} to hear and ${countOf(sessions, 'session')}, about ${countOf(inputTokens, 'token')} to send: roughly ${dollars(cost)}${days}`;
}

function offerLines(backlog: ModelBacklog, settings: ModelSettings): string[] {
  const sample =
    backlog.sample?.text
      .split(/<(?:trace|messages)>\n/)[1]
      ?.split('\n')
      .filter((line) => line.startsWith('{')) ?? [];
  const firstTyped = sample.findIndex((line) => line.includes('"user":'));
  const start = Math.max(0, firstTyped);
  return [
    ...fields([
      ['To', destinationOf(settings)],
      [
        'When',
        settings.automatic &&
          `within a minute of each message that you type; when a lesson is inferred, or a rule has no check; and when a session ends with ${countOf(settings.minMessages, 'message')} or more, a correction or a confirmed fix`,
      ],
      [
        'Sent',
        "what you typed; excerpts of the agent's replies, commands, edits, errors and the output that followed them; related lessons; the rules that `audit` read from your instruction files. Secrets of known shapes are redacted. Never headless sessions or excluded projects",
      ],
      ['Prompts', inPackage('prompts')],
      ['Backlog', backlogLine(backlog, settings)],
      ['Cap', `${dollars(settings.dailyCap)} a day`],
      ['Terms', settings.backend === 'claude' && TERMS],
    ]),
    ...section(
      `From session ${backlog.sample?.session.slice(0, 8)}, as it would be sent`,
      sample.slice(start, start + SAMPLE_LINES).map((line) => dim(`  ${clip(line, SAMPLE_CHARS)}`)),
    ),
    '',
    wrap('', '`saidonce model try SESSION` shows what a model makes of one of your sessions, and stores nothing.'),
    '',
  ];
}

async function askForKey({ options }: Invocation): Promise<string | undefined> {
  if (!isInteractive() || options.json)
    throw new Problem(
      'no_key',
      'An API key is needed, and none is ever taken from the environment. Pipe it in with --key-stdin.',
      400,
    );
  const { password } = await import('@clack/prompts');
  const typed = await password({
    message: 'Your Anthropic API key',
    validate: (text) => (text?.trim() ? undefined : 'Paste the key, or leave with Ctrl-C.'),
  });
  return typeof typed === 'string' ? keyIn(typed, 'What you typed') : undefined;
}

export async function enable(invocation: Invocation<EnableOptions>): Promise<void> {
  const { api, home, options } = invocation;
  const before = readSettings(home).model;
  const changes = changesFor(options, before);
  const parsed = ModelSettings.safeParse({ ...before, ...changes }, IN_PLAIN_WORDS);
  if (!parsed.success) throw new Problem('invalid_settings', describeInvalid(parsed.error), 400);
  const settings = parsed.data;
  pricesOf(settings);

  // A key is for one server, and is never passed on to another.
  const isSameServer = !('backend' in changes || 'baseUrl' in changes);
  const kept = (): string | undefined => (isSameServer ? readModelKey(home) : undefined);
  let key = options.keyStdin ? keyIn(decodeText(await buffer(process.stdin)), 'Standard input') : kept();

  await sync(invocation);
  if (!options.json) print(...offerLines(await api('GET /v1/model/backlog', {}), settings));
  if (!(await confirm(invocation, 'Turn the model on?'))) return print(UNCHANGED);
  const [lastCall] = (await api('GET /v1/model', {})).calls;
  const wasRefused = lastCall?.outcome === 'unauthorized' && !options.keyStdin && !options.yes;
  if (settings.backend === 'api' && settings.baseUrl === ANTHROPIC_URL && (key === undefined || wasRefused)) {
    key = await askForKey(invocation);
    if (key === undefined) return print(UNCHANGED);
  }

  // Off while the two files disagree, so that a running daemon cannot send one server's key to the other.
  if (!isSameServer) await api('POST /v1/model', { enabled: false });
  changeSettings(home, Object.fromEntries(Object.entries(changes).map(([name, value]) => [`model.${name}`, value])));
  writeModelKey(home, key);
  report(invocation, await api('POST /v1/model', { enabled: true }), (state) =>
    modelLines({ ...state, days: [], calls: [] }),
  );
}
