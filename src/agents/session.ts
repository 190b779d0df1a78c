import { groupBy } from '../core/collections.ts';
import type { EventOf, TraceEvent } from '../core/event.ts';
import { ends } from '../core/excerpt.ts';
import { MAIN_THREAD, type Session, type Step } from '../core/session.ts';
import { compareText, oneLine } from '../core/text.ts';
import type { Tools } from './agent.ts';
import { agentNamed } from './index.ts';
import { joinedOutput } from './kept.ts';

/** The events of one transcript file, in file order. */
export interface Thread {
  /** `MAIN_THREAD`, or the subagent's name. */
  name: string;
  events: TraceEvent[];
}

/** Old clients wrote all subagents into the session's own file. */
const INLINE_THREAD = 'sidechain';
/** What a reply means for learning is said at its start or its end. The rest is kept for search. */
const REPLY_CHARS = 1200;

/** By call. A polled command has no result until it ends, and then one with the ends of all its output. */
function resultsIn(events: TraceEvent[]): Map<string, EventOf<'result'>> {
  const results = new Map<string, EventOf<'result'>>();
  const printed = new Map<string, string>();
  for (const event of events) {
    if (event.kind !== 'result') continue;
    const { callId, part } = event;
    const output = part ? joinedOutput(printed.get(callId) ?? '', event.output) : event.output;
    if (part === 'early') printed.set(callId, output);
    else results.set(callId, part ? { ...event, output } : event);
  }
  return results;
}

/** `files` are all that hold some of the thread: one copy of a transcript may end between a call and its result. */
function stepsOfThread({ name, events }: Thread, files: Thread[], { factsOf }: Tools): Step[] {
  const results = resultsIn(files.flatMap((file) => file.events));
  return events.flatMap((event): Step | [] => {
    const thread = name === MAIN_THREAD && event.sidechain ? INLINE_THREAD : name;
    if (event.kind === 'result') return [];
    if (event.kind === 'reply' && event.text.length > REPLY_CHARS)
      return { ...event, thread, text: ends(event.text, REPLY_CHARS), unabridged: event.text };
    if (event.kind !== 'call') return Object.assign({ thread }, event);
    return Object.assign({ thread, result: results.get(event.callId) }, event, factsOf(event.tool, event.input));
  });
}

/** Timestamps sometimes run backwards, so they only interleave the threads, and never reorder one. */
function interleave(threads: Step[][]): Step[] {
  if (threads.length === 1) return threads.flat();
  return threads
    .flatMap((steps) => {
      let reached = '';
      return steps.map((step) => {
        if (step.at > reached) reached = step.at;
        return { step, reached };
      });
    })
    .sort((a, b) => compareText(a.reached, b.reached))
    .map(({ step }) => step);
}

/** A queued message is recorded when it is typed and usually again when it is delivered. Only one may stay. */
function withoutQueueEchoes(steps: Step[]): Step[] {
  const echoes = new Set<Step>();
  let waiting: { step: Step; text: string }[] = [];
  let isWorking = false;

  for (const step of steps) {
    if (step.kind === 'call' || step.kind === 'reply') isWorking = true;
    if (step.kind !== 'words' && step.kind !== 'plan') continue;
    const text = oneLine(step.text);
    if (step.kind === 'words' && step.via === 'enqueued') {
      // Before any work there is nothing to queue behind: the message's own record follows, and says who sent it.
      if (isWorking) waiting = [...waiting.slice(-20), { step, text }];
      else echoes.add(step);
      continue;
    }
    const isSameMessage = (queued: { text: string }): boolean =>
      text.includes(queued.text) || (queued.text.endsWith(text.slice(-200)) && text.length > 200);
    for (const queued of waiting.filter(isSameMessage)) echoes.add(queued.step);
    waiting = waiting.filter((queued) => !echoes.has(queued.step));
    if (step.kind === 'words' && step.via === 'withdrawn') echoes.add(step);
  }
  return steps.filter((step) => !echoes.has(step));
}

/** A rewind leaves the abandoned branch in the file. Its calls did run, but the person took back what they said in it. */
function withoutRewoundWords(steps: Step[]): Step[] {
  const rewound = new Set<Step>();
  const branches = new Map<string, number>();
  for (const [at, rewind] of steps.entries()) {
    if (rewind.kind !== 'rewind') continue;
    for (const step of steps.slice(0, at)) if ((step.place ?? -1) >= rewind.to) rewound.add(step);
  }
  for (const [at, { parent }] of steps.entries()) {
    if (parent === undefined) continue;
    for (const step of steps.slice(branches.get(parent) ?? at, at)) if (step.kind === 'words') rewound.add(step);
    branches.set(parent, at);
  }
  return steps.filter((step) => !rewound.has(step));
}

/** Pairs calls with their results and puts all threads in one order, whatever order they were read in. */
export function assembleSession(place: Pick<Session, 'id' | 'agent' | 'folder' | 'root'>, threads: Thread[]): Session {
  const { tools } = agentNamed(place.agent);
  const seen = new Set<string>();
  const distinct = threads
    .toSorted((a, b) => compareText(a.name, b.name))
    .map(({ name, events }) => ({ name, events: events.filter((event) => !seen.has(event.id) && seen.add(event.id)) }));
  const named = groupBy(distinct, ({ name }) => name);
  const steps = withoutRewoundWords(
    withoutQueueEchoes(
      interleave(distinct.map((thread) => stepsOfThread(thread, named.get(thread.name) ?? [], tools))),
    ),
  );

  const hasPerson = steps.some((step) => step.kind === 'words' && step.via === 'prompt');
  const headless = !hasPerson && steps.some((step) => step.kind === 'scripted');
  const times = distinct
    .flatMap(({ events }) => events.map(({ at }) => at))
    .filter(Boolean)
    .sort();
  return {
    ...place,
    headless,
    startedAt: times[0] ?? '',
    endedAt: times.at(-1) ?? '',
    steps: headless ? steps.filter((step) => step.kind !== 'words') : steps,
  };
}
