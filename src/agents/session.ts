import { unique } from '../core/collections.ts';
import type { EventOf, TraceEvent } from '../core/event.ts';
import { ends } from '../core/excerpt.ts';
import { replaceFrom, whileUnchanged } from '../core/growing.ts';
import { allSteps, type Call, type Course, MAIN_THREAD, type Place, type Session, type Step } from '../core/session.ts';
import { compareText, oneLine } from '../core/text.ts';
import { follow, listOf } from '../core/views.ts';
import { commandsOf } from '../shell/commands.ts';
import { expandedPath, foldersAlong, repositoryFolder } from '../shell/folders.ts';
import { isFlag } from '../shell/parse.ts';
import type { Tools } from './agent.ts';
import { agentNamed } from './index.ts';
import { joinedOutput } from './kept.ts';

/** Events of one transcript file, in file order. */
export interface Thread {
  /** `MAIN_THREAD`, or the subagent's name. */
  name: string;
  /** Tells it from the others, where more may join them. */
  file?: number;
  events: TraceEvent[];
}

export type Origin = Pick<Session, 'id' | 'agent' | 'folder' | 'root'>;

/** Old clients wrote all subagents into the session's own file. */
const INLINE_THREAD = 'sidechain';
/** What a reply means for learning is said at its start or its end. The rest is kept for search. */
const REPLY_CHARS = 1200;

type Result = EventOf<'result'>;

/** A polled command has no result until it ends, and then one with the ends of all its output. */
function resultOf(parts: Result[] = []): Result | undefined {
  const at = parts.findLastIndex(({ part }) => part !== 'early');
  const last = parts[at];
  if (!last?.part) return last;
  const printed = [...parts.slice(0, at).filter(({ part }) => part === 'early'), last];
  return { ...last, output: printed.reduce((before, { output }) => joinedOutput(before, output), '') };
}

/** The steps of one file. */
class Strand {
  readonly steps: Step[] = [];
  /** For each step, the latest time up to it. */
  readonly reached: string[] = [];
  readonly name: string;
  /** By call. */
  readonly results: Map<string, Result[]>;
  readonly #tools: Tools;
  /** How many calls have each id, which need not be unique. */
  readonly #calls = new Map<string, number>();
  #firstChanged = 0;

  /** `twin` is another file of the same thread: one copy of a transcript may end between a call and its result. */
  constructor(name: string, tools: Tools, twin?: Strand) {
    this.name = name;
    this.results = twin?.results ?? new Map();
    this.#tools = tools;
  }

  add(event: Exclude<TraceEvent, { kind: 'result' }>): void {
    this.steps.push(this.#stepOf(event));
    if (event.kind === 'call') this.#count(event, 1);
  }

  remove(id: string): void {
    const at = this.steps.findLastIndex((step) => step.id === id);
    const [step] = at < 0 ? [] : this.steps.splice(at, 1);
    if (step) this.#firstChanged = Math.min(this.#firstChanged, at);
    if (step?.kind === 'call') this.#count(step, -1);
  }

  /** Returns the times from which on it is not as it was: none if nothing changed. */
  settle(): string[] {
    const { steps, reached } = this;
    const from = this.#firstChanged;
    const [before] = reached.splice(from);
    let latest = reached.at(-1) ?? '';
    for (const { at } of steps.slice(from)) reached.push((latest = at > latest ? at : latest));
    this.#firstChanged = steps.length;
    return [before, reached[from]].filter((time) => time !== undefined);
  }

  #count({ callId }: EventOf<'call'>, more: number): void {
    this.#calls.set(callId, (this.#calls.get(callId) ?? 0) + more);
  }

  #stepOf(event: Exclude<TraceEvent, { kind: 'result' }>): Step {
    const thread = this.name === MAIN_THREAD && event.sidechain ? INLINE_THREAD : this.name;
    if (event.kind === 'reply' && event.text.length > REPLY_CHARS)
      return { ...event, thread, text: ends(event.text, REPLY_CHARS), unabridged: event.text };
    if (event.kind !== 'call') return Object.assign({ thread }, event);
    const result = resultOf(this.results.get(event.callId));
    return Object.assign({ thread, result }, event, this.#tools.factsOf(event.tool, event.input));
  }

  /** What was worked out about a step stays with it, so a call that gets its result is a new one. */
  answer(part: Result): void {
    const { callId } = part;
    const parts = (this.results.get(callId) ?? []).filter(({ id }) => id !== part.id).concat(part);
    this.results.set(callId, parts);
    if (part.part === 'early') return;
    const result = resultOf(parts);
    for (let at = this.steps.length - 1, left = this.#calls.get(callId) ?? 0; left > 0; at -= 1) {
      const step = this.steps[at];
      if (step?.kind !== 'call' || step.callId !== callId) continue;
      this.steps[at] = { ...step, result };
      this.#firstChanged = Math.min(this.#firstChanged, at);
      left -= 1;
    }
  }
}

/** A queued message is recorded when it is typed and usually again when it is delivered. Only one may stay. */
function queueEchoesIn(steps: readonly Step[]): Set<Step> {
  const echoes = new Set<Step>();
  let waiting: { step: Step; text: string }[] = [];
  let isWorking = false;

  for (const step of steps) {
    if (step.kind === 'call' || step.kind === 'reply') isWorking = true;
    if (step.kind !== 'words' && step.kind !== 'plan') continue;
    if (step.kind === 'words' && step.via === 'enqueued') {
      // Before any work there is nothing to queue behind: the message's own record follows, and says who sent it.
      if (isWorking) waiting = [...waiting.slice(-20), { step, text: oneLine(step.text) }];
      else echoes.add(step);
      continue;
    }
    const text = waiting.length > 0 ? oneLine(step.text) : '';
    const isSameMessage = (queued: { text: string }): boolean =>
      text.includes(queued.text) || (queued.text.endsWith(text.slice(-200)) && text.length > 200);
    for (const queued of waiting.filter(isSameMessage)) echoes.add(queued.step);
    waiting = waiting.filter((queued) => !echoes.has(queued.step));
    if (step.kind === 'words' && step.via === 'withdrawn') echoes.add(step);
  }
  return echoes;
}

/** A rewind leaves the abandoned branch in the file. Its calls did run, but the person took back what they said in it. */
function rewoundIn(steps: Step[]): Set<Step> {
  const rewound = new Set<Step>();
  const branches = new Map<string, number>();
  for (const [at, rewind] of steps.entries()) {
    if (rewind.kind !== 'rewind') continue;
    const takenBack =
      'to' in rewind
        ? steps.slice(0, at).filter(({ place = -1 }) => place >= rewind.to)
        : steps.filter((step) => step.kind === 'words' && step.at >= rewind.since && step.at < rewind.at);
    for (const step of takenBack) rewound.add(step);
  }
  for (const [at, { parent }] of steps.entries()) {
    if (parent === undefined) continue;
    for (const step of steps.slice(branches.get(parent) ?? at, at)) if (step.kind === 'words') rewound.add(step);
    branches.set(parent, at);
  }
  return rewound;
}

const MESSAGES = new Set<Step['kind']>(['words', 'plan', 'scripted', 'rewind']);

/** The steps that decide whose words count: the messages, and the first work. */
const exchangeIn = follow<Course, Step, boolean, Step>(allSteps, false, (hasWorked, step, look) => {
  const { kind, parent } = step;
  const isWork = kind === 'call' || kind === 'reply';
  const isMessage = MESSAGES.has(kind) || parent !== undefined;
  if (isMessage || (isWork && !hasWorked)) look.give(step);
  return hasWorked || isWork;
});

const hearing = whileUnchanged((exchange: readonly Step[]) => {
  const echoes = queueEchoesIn(exchange);
  const delivered = exchange.filter((step) => !echoes.has(step));
  const rewound = rewoundIn(delivered);
  const said = delivered.filter((step) => !rewound.has(step));
  const hasPerson = said.some((step) => step.kind === 'words' && step.via === 'prompt');
  const headless = !hasPerson && said.some(({ kind }) => kind === 'scripted');
  return { headless, said: new Set(headless ? [] : said) };
});

function isSaid(all: Course): (words: Step) => boolean {
  const { said } = hearing(exchangeIn(all).given);
  return (words) => said.has(words);
}

const stepsIn = listOf(allSteps, (step, look) => (step.kind !== 'words' || look.ask(isSaid, step) ? step : undefined));

function worktreesAddedBy(call: Call, { folder, root }: Place): string[] | undefined {
  if (!call.input.command?.includes('worktree add')) return undefined;
  const commands = commandsOf(call);
  const folders = foldersAlong(commands, call.cwd ?? folder, root);
  return commands.flatMap((command, at) => {
    const path = command.rest.find((arg, index, all) => !isFlag(arg) && !/^-[bB]$/.test(all[index - 1] ?? ''));
    if (command.name !== 'git worktree add' || !path) return [];
    return expandedPath(root, repositoryFolder(command, folders[at], root), path) ?? [];
  });
}

const worktreesIn = listOf(allSteps, (step, { place }) => {
  if (step.kind === 'call') return worktreesAddedBy(step, place);
  return step.kind === 'worktree' ? step.path : undefined;
});

/** Pairs calls with their results and puts all threads in one order, whatever order and pieces they come in. */
export class Assembly {
  readonly #strands = new Map<number, Strand>();
  readonly #named = new Map<string, Strand[]>();
  /** Every event, with the one strand that it counts for. */
  readonly #seen = new Map<string, { strand: Strand; at: string }>();
  /** With the words that do not count. */
  readonly #all: Course & { steps: Step[] };
  /** For each of those steps, the time that its thread had reached. */
  readonly #reached: string[] = [];
  #times = { startedAt: '', endedAt: '' };
  #session: Session | undefined;

  constructor(origin: Origin) {
    this.#all = { ...origin, headless: false, checkouts: [], steps: [] };
  }

  /**
   * Takes every thread, with the events that it has gained. One that its thread already had has moved to the end; one
   * that another thread had stays there.
   * The session is the same object as last time, for views to resume, unless its `Place` has changed.
   */
  extend(threads: Thread[]): Session {
    const { tools } = agentNamed(this.#all.agent);
    const strands = threads
      .toSorted((a, b) => compareText(a.name, b.name))
      .map(({ name, events, ...thread }, at) => {
        const { file = at } = thread;
        const named = this.#named.get(name) ?? [];
        const strand = this.#strands.get(file) ?? new Strand(name, tools, named[0]);
        if (!this.#strands.has(file)) named.push(strand);
        this.#strands.set(file, strand);
        this.#named.set(name, named);
        for (const event of events) this.#add(strand, event);
        return strand;
      });
    this.#interleave(strands);

    const all = this.#all;
    const { headless } = hearing(exchangeIn(all).given);
    const checkouts = unique([all.root, ...worktreesIn(all)]).sort((a, b) => b.length - a.length);
    const last = this.#session;
    const isSame = last?.headless === headless && last.checkouts.join('\n') === checkouts.join('\n');
    const session = isSame ? last : { ...all, headless, checkouts };
    this.#session = Object.assign(session, this.#times, { steps: stepsIn(all) });
    return this.#session;
  }

  #add(strand: Strand, event: TraceEvent): void {
    const { id, at } = event;
    const earlier = this.#seen.get(id);
    if (earlier && earlier.strand !== strand) return;
    if (earlier) strand.remove(id);
    if (event.kind !== 'result') strand.add(event);
    else for (const each of this.#named.get(strand.name) ?? []) each.answer(event);
    this.#seen.set(id, { strand, at });

    const { startedAt, endedAt } = this.#times;
    const wasBound =
      earlier && (at > earlier.at ? earlier.at === startedAt : at < earlier.at && earlier.at === endedAt);
    if (!wasBound && (at || !earlier?.at)) return this.#widen(at);
    this.#times = { startedAt: '', endedAt: '' };
    for (const each of this.#seen.values()) this.#widen(each.at);
  }

  #widen(at: string): void {
    const times = this.#times;
    if (at > times.endedAt) times.endedAt = at;
    if (at && (!times.startedAt || at < times.startedAt)) times.startedAt = at;
  }

  /** Timestamps sometimes run backwards, so they only interleave the threads, and never reorder one. */
  #interleave(strands: Strand[]): void {
    const [since] = strands.flatMap((strand) => strand.settle()).sort();
    if (since === undefined) return;
    const startIn = (reached: string[]): number => reached.findLastIndex((time) => time < since) + 1;
    const tail = strands
      .flatMap(({ steps, reached }) => {
        const start = startIn(reached);
        return steps.slice(start).map((step, at) => ({ step, time: reached[start + at] ?? '' }));
      })
      .sort((a, b) => compareText(a.time, b.time));
    const from = startIn(this.#reached);
    this.#reached.length = from;
    for (const { time } of tail) this.#reached.push(time);
    replaceFrom(
      this.#all.steps,
      from,
      tail.map(({ step }) => step),
    );
  }
}

export const assembleSession = (origin: Origin, threads: Thread[]): Session => new Assembly(origin).extend(threads);
