// Scripts what a model makes of a digest, and turns a mock of it on.
import { execFileSync } from 'node:child_process';
import { writeModelKey } from '../../src/home/model-key.ts';
import { mockModel } from './mock-model.js';
import { story } from './transcript.js';
import { world } from './world.js';

export const KEY = 'dummy-key';

/** A request's text, whether it came through the routes or reached the mock. */
const textOf = (request) =>
  request.prompt ??
  request.messages
    .flatMap(({ content }) => (Array.isArray(content) ? content.map((block) => block.text) : content))
    .join('\n');

/** The records of one block of a request, as the model reads them. Undefined when it has no such block. */
export function blockOf(request, name) {
  const block = new RegExp(`^<${name}>\\n([^]*?)^</${name}>$`, 'm').exec(textOf(request))?.[1];
  return block?.split('\n').filter(Boolean).map(JSON.parse);
}

/** An item's `quote` finds its message, and `same`, `ends` and `misread` name a rule by a part of its text. */
function hearingOf(request, { heard = [], misread = [] }) {
  const messages = blockOf(request, 'messages');
  const rules = [...blockOf(request, 'known'), ...messages.flatMap(({ guess }) => guess ?? [])];
  const idOf = (part) => (typeof part === 'string' ? rules.find(({ text }) => text.includes(part)).id : part);
  return {
    heard: heard.map(({ same, ends, ...item }) => ({
      n: messages.find(({ user }) => user?.includes(item.quote))?.n ?? 1,
      kind: 'rule',
      sure: true,
      same: idOf(same),
      ends: idOf(ends),
      ...item,
    })),
    misread: misread.map(idOf),
  };
}

/** Keeps every lesson but those that a verdict is `about`. */
function vettingOf(request, { verdicts = [] }) {
  const lessons = blockOf(request, 'lessons');
  const idOf = (part) => (typeof part === 'string' ? lessons.find(({ text }) => text?.includes(part)).id : part);
  return {
    verdicts: verdicts.map(({ about, verdict, of = null }) => ({ id: idOf(about), why: '', verdict, of: idOf(of) })),
  };
}

const BLANKS = {
  semantic: { category: 'rule', confidence: 'high', snippet: null, check: null },
  gotchas: { cause: '', solution: null, tags: [] },
  episodic: { context: '', file: null, severity: 'medium' },
  procedural: { trigger: '' },
  decisions: { rationale: '', alternatives_considered: [] },
  deletions: {},
};

/**
 * A whole reply from the lists that a test cares about. An item `cites` quotes, each of the first step that holds it
 * (or of step 1, when it is invented), and is `about` the known lesson that holds a text.
 */
export function replyTo(body, lists = {}) {
  if (blockOf(body, 'messages')) return hearingOf(body, lists);
  if (blockOf(body, 'lessons')) return vettingOf(body, lists);
  if (blockOf(body, 'failures')) return { failures: lists.failures ?? [] };
  if (blockOf(body, 'rules')) return { checks: lists.checks ?? [] };
  const holding = (name, text) =>
    blockOf(body, name).find((record) => Object.values(record).some((value) => String(value).includes(text)));
  const itemsOf = (list) =>
    (lists[list] ?? []).map(({ cites = [], about, ...item }) => ({
      ...(list !== 'deletions' && { op: about ? 'UPDATE' : 'ADD' }),
      lesson: about ? holding('known', about).id : null,
      citations: cites.map((quote) => ({ n: holding('trace', quote)?.n ?? 1, quote })),
      ...BLANKS[list],
      ...item,
    }));
  return {
    session_summary: 'It went well.',
    ...Object.fromEntries(Object.keys(BLANKS).map((list) => [list, itemsOf(list)])),
  };
}

/** A turn for the mock, in the form that the asking backend expects. */
export const answering = (lists, more) => (body) =>
  body.tools
    ? { tool: 'StructuredOutput', input: replyTo(body, lists), ...more }
    : { text: JSON.stringify(replyTo(body, lists)), ...more };

export const failing = (status) => ({ status, error: { type: 'api_error', message: 'Not now.' } });

/** A session with a correction, which makes it eligible, and with nothing that a detector takes for a rule. */
export const corrected = (options) =>
  story(options).says('Sort the basket').replies('Sorted by name.').says('That is wrong, it goes by price');

/** A mock that gives every request the turn last passed to `answers`, and the settings that turn it on. */
export async function scriptedModel(settings) {
  let turn = answering();
  const mock = await mockModel({ fallback: (body) => (typeof turn === 'function' ? turn(body) : turn) });
  return {
    ...mock,
    settings: { enabled: true, baseUrl: mock.url, ...settings },
    answers(next) {
      turn = next;
    },
    /** Answers nothing until the returned function is called. */
    holds(next) {
      let release;
      const released = new Promise((resolve) => {
        release = resolve;
      });
      turn = (body) => released.then(() => next(body));
      return release;
    },
  };
}

/** The command lines of running processes that hold a text. */
export const processesNaming = (text) =>
  execFileSync('ps', ['-Aww', '-o', 'args'], { encoding: 'utf8', maxBuffer: 2 ** 26 })
    .split('\n')
    .filter((line) => line.includes(text));

/** Answers every waiting request of one kind through the routes, and returns what each reply came to. */
export async function answerAll({ api }, kind, lists) {
  const answers = [];
  for (const request of (await api('GET /v1/model/requests', { kind, limit: 1000 })).requests)
    answers.push(await api('POST /v1/model/requests/:id', { id: request.id, reply: replyTo(request, lists) }));
  return answers;
}

/** The whole product with a scripted model on. Its `reflect` first answers the other kinds of work with nothing. */
export async function reflectingWorld(settings, others) {
  const model = await scriptedModel(settings);
  const w = world({ settings: { model: model.settings, ...others } });
  writeModelKey(w.home, KEY);

  async function reflect(input = {}) {
    await answerAll(w, 'listen');
    await answerAll(w, 'vet');
    return w.api('POST /v1/reflect', input);
  }

  /** Learns from a session, has the model answer it with `lists`, and returns the verdicts on them. */
  async function reflectOn(session, lists) {
    await w.learn(session);
    model.answers(answering(lists));
    const { verdicts } = await w.api('POST /v1/model/try', { session: session.id });
    await w.api('POST /v1/reflect', { session: session.id });
    return verdicts;
  }
  return { w, model, reflect, reflectOn };
}
