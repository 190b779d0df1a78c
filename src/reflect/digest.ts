import { sumOf, unique, uniqueBy } from '../core/collections.ts';
import type { Session, Step } from '../core/session.ts';
import { lineOf } from '../detect/grounds.ts';
import { turnsOf } from '../detect/rules/index.ts';
import { failed } from '../detect/work/failed.ts';
import { onlyReads } from '../shell/commands.ts';
import { typedIn } from './listen/messages.ts';
import { bothEnds, cut, recordLine } from './prompt.ts';
import { aftermathOf, isRefused, recordOfStep, withoutEchoes } from './scene.ts';

export const MAX_DIGEST_BYTES = 20_000;
/** What the user typed may take this much. It is here as context: `listen` reads it in full. */
const MAX_WORDS_BYTES = 8000;
/** The agent's words and commands that bear on no failure may take this much. */
const MAX_BACKGROUND_BYTES = 3000;
const CHARS = { message: 600, leastMessage: 60, question: 200, background: 160 };
/** Of the edits between a failure and its passing, the last few. */
const MAX_FIXING_EDITS = 5;

/** A session as the model reads it. */
export interface Digest {
  lines: string[];
  /** The id of the event behind each step number. */
  events: Record<number, string>;
}

interface Entry {
  step: Step;
  record: object;
}

const FRAME_BYTES = '"n":99999,\n'.length;
const sizeOf = (entries: Entry[]): number =>
  sumOf(entries, ({ record }) => Buffer.byteLength(recordLine(record)) + FRAME_BYTES);

/** Whole groups only, in the order given. A step that two groups hold is paid for once. */
function fitting(groups: Entry[][], bytes: number): Entry[] {
  const kept = new Map<Step, Entry>();
  let left = bytes;
  for (const group of groups) {
    const fresh = group.filter(({ step }) => !kept.has(step));
    if (sizeOf(fresh) > left) continue;
    left -= sizeOf(fresh);
    for (const entry of fresh) kept.set(entry.step, entry);
  }
  return [...kept.values()];
}

/** Without what was pasted. If they do not fit, the longest are cut first, and then the oldest go. */
function wordsIn(session: Session, since: string): Entry[] {
  const typed = turnsOf(session).filter(({ step, prose }) => step.at > since && prose.lines.length > 0);
  const cutTo = (chars: number): Entry[] =>
    typed.map(({ step, prose }) => ({
      step,
      record: { asked: cut(step.question?.text, Math.min(chars, CHARS.question)), user: cut(typedIn(prose), chars) },
    }));
  let chars = CHARS.message;
  while (chars > CHARS.leastMessage && sizeOf(cutTo(chars)) > MAX_WORDS_BYTES) chars = Math.floor(chars * 0.75);
  const latestFirst = cutTo(chars).reverse();
  return fitting(
    latestFirst.map((entry) => [entry]),
    MAX_WORDS_BYTES,
  );
}

/** Each failure with what followed it, and if the same command passed later, the edits before that. */
function troublesIn(steps: Step[]): Step[][] {
  const calls = steps.filter((step) => step.kind === 'call');
  const troubles = calls.filter((call) => failed(call) || isRefused(call));
  const firsts = uniqueBy(troubles, (call) => lineOf(call) || call.id);
  // A command that failed again and again must not crowd out the other failures.
  return unique([...firsts, ...troubles]).map((failure) => {
    if (isRefused(failure)) return [failure];
    const later = calls.slice(calls.indexOf(failure) + 1).filter(({ thread }) => thread === failure.thread);
    const passedAt = later.findIndex(
      (call) => call.action === 'run' && lineOf(call) === lineOf(failure) && !failed(call),
    );
    const edits = later.slice(0, Math.max(0, passedAt)).filter(({ action }) => action === 'edit');
    return unique([
      failure,
      ...aftermathOf(failure, steps),
      ...edits.slice(-MAX_FIXING_EDITS),
      later[passedAt] ?? failure,
    ]);
  });
}

/** How the session ended, the commands that did something, and the replies that the user answered. */
function backgroundIn(steps: Step[]): Entry[] {
  const talk = steps.filter((step) => step.kind === 'words' || (step.kind === 'reply' && !step.sidechain));
  const answered = talk
    .flatMap((step, at) => (step.kind === 'reply' && talk[at + 1]?.kind !== 'reply' ? step : []))
    .map((step) => ({ step, record: { agent: bothEnds(withoutEchoes(step.text), 2 * CHARS.background) } }))
    .filter(({ record }) => record.agent)
    .reverse();
  const acts = steps
    .flatMap((step) => (step.kind === 'call' && step.action === 'run' && !onlyReads(step) && !failed(step) ? step : []))
    .filter((call) => !isRefused(call) && lineOf(call).length <= CHARS.background);
  const commands = uniqueBy(acts, lineOf).map((step) => ({
    step,
    record: { ran: cut(lineOf(step), CHARS.background) },
  }));
  const inTurns = Array.from({ length: Math.max(answered.length, commands.length) }, (_, at) => [
    answered[at],
    commands[at],
  ]);
  return inTurns.flat().flatMap((entry) => entry ?? []);
}

/** The steps after `since`, within `MAX_DIGEST_BYTES`. */
export function digestOf(session: Session, since: string): Digest {
  const steps = session.steps.filter(({ at }) => at > since);
  const words = wordsIn(session, since);
  const troubles = fitting(
    troublesIn(steps).map((scene) => scene.map((step) => ({ step, record: recordOfStep(session, step) }))),
    MAX_DIGEST_BYTES - sizeOf(words),
  );
  const shown = new Set(troubles.map(({ step }) => step));
  const background = fitting(
    backgroundIn(steps).flatMap((entry) => (shown.has(entry.step) ? [] : [[entry]])),
    Math.min(MAX_BACKGROUND_BYTES, MAX_DIGEST_BYTES - sizeOf(words) - sizeOf(troubles)),
  );

  const records = new Map([...words, ...troubles, ...background].map(({ step, record }) => [step, record]));
  const numbered = steps.flatMap((step, at) => (records.has(step) ? { n: at + 1, step } : []));
  return {
    lines: numbered.map(({ n, step }) => recordLine({ n, ...records.get(step) })),
    events: Object.fromEntries(numbered.map(({ n, step }) => [n, step.id])),
  };
}
