import { sumOf, unique } from '../core/collections.ts';
import type { Call, Session, Step, StepOf } from '../core/session.ts';
import { taggedIds } from '../core/tag.ts';
import { clip } from '../core/text.ts';
import { isEditTool, isShellTool } from '../core/tools.ts';
import { lineOf } from '../detect/grounds.ts';
import { REFUSAL } from '../detect/pitfalls/diagnose.ts';
import { onlyReads } from '../detect/work/commands.ts';
import { projectPath } from '../detect/work/edits.ts';
import { failed, wasRefused, worked } from '../detect/work/outcome.ts';
import { bothEnds, cut } from './excerpt.ts';
import { recordLine } from './prompt.ts';

export const MAX_DIGEST_BYTES = 32_000;
/** What the user typed may take this much. The rest is for what it was typed about. */
const MAX_WORDS_BYTES = 26_000;
const MIN_MESSAGE_CHARS = 60;
const CHARS = { reply: 400, command: 300, output: 400, edit: 200, question: 200 };
/** The calls after a failure among which its remedy is likely to be. */
const AFTERMATH_CALLS = 3;

/** A session as the model reads it. */
export interface Digest {
  lines: string[];
  /** The id of the event behind each step number. */
  events: Record<number, string>;
}

interface Entry {
  n: number;
  step: Step;
  line: string;
}

const sizeOf = (entries: Entry[]): number => sumOf(entries, ({ line }) => Buffer.byteLength(line) + 1);

/** A person, a permission rule or a hook, be it git's, did not let it run. */
export const isRefused = (call: Call): boolean =>
  wasRefused(call) || (failed(call) && REFUSAL.test(call.result?.output ?? ''));

function outcomeOf(call: Call): string {
  if (isRefused(call)) return 'refused';
  if (failed(call)) return 'failed';
  return worked(call) ? 'ok' : 'unfinished';
}

/** The output of a call that worked is never sent: it is the bulk of a session, and where strangers' text gets in. */
function recordOfCall(session: Session, call: Call): object {
  const { command, path, pattern, target, before, after } = call.input;
  const outcome = outcomeOf(call);
  return {
    tool: clip(call.tool, CHARS.question),
    command: cut(command, CHARS.command),
    on: cut(path ? (projectPath(session, path) ?? path) : (pattern ?? target), CHARS.command),
    before: cut(before, CHARS.edit),
    after: cut(after, CHARS.edit),
    outcome,
    output: outcome === 'failed' ? bothEnds(call.result?.output ?? '', CHARS.output) : undefined,
  };
}

/** Without the lines that repeat what we told the agent. */
export const withoutEchoes = (text: string): string =>
  text
    .split('\n')
    .filter((line) => taggedIds(line).length === 0)
    .join('\n');

function entriesOfWords(words: { n: number; step: StepOf<'words'> }[], chars: number): Entry[] {
  return words.map(({ n, step }) => ({
    n,
    step,
    line: recordLine({
      n,
      asked: cut(step.question?.text, Math.min(chars, CHARS.question)),
      user: cut(withoutEchoes(step.text), chars),
    }),
  }));
}

/** Every message whole if they fit. Otherwise the longest, which are mostly pasted, are cut first; then the oldest go. */
function fittedWords(steps: Step[]): Entry[] {
  const words = steps.flatMap((step, index) =>
    step.kind === 'words' && withoutEchoes(step.text) ? { n: index + 1, step } : [],
  );
  let chars = MAX_WORDS_BYTES;
  let entries = entriesOfWords(words, chars);
  while (sizeOf(entries) > MAX_WORDS_BYTES && chars > MIN_MESSAGE_CHARS) {
    chars = Math.floor(chars * 0.75);
    entries = entriesOfWords(words, chars);
  }
  return fitting(entries.toReversed(), MAX_WORDS_BYTES);
}

function fitting(entries: Entry[], bytes: number): Entry[] {
  let left = bytes;
  return entries.filter((entry) => {
    const fits = sizeOf([entry]) <= left;
    if (fits) left -= sizeOf([entry]);
    return fits;
  });
}

/** The agent's steps, the most telling first: what the user answered, failures with what followed, then the other work. */
function byInterest(steps: Step[]): Step[] {
  const [answered, troubles, work, remarks]: [Step[], Step[], Step[], Step[]] = [[], [], [], []];
  const failing = new Set<string>();
  let aftermath = 0;
  let lastReply: Step | undefined;

  for (const step of steps) {
    if (step.kind === 'words' && lastReply) {
      answered.push(lastReply);
      lastReply = undefined;
    } else if (step.kind === 'reply' && !step.sidechain && withoutEchoes(step.text)) {
      remarks.push(step);
      lastReply = step;
    } else if (step.kind === 'call' && (failed(step) || isRefused(step))) {
      troubles.push(step);
      failing.add(lineOf(step));
      aftermath = AFTERMATH_CALLS;
    } else if (step.kind === 'call' && (isEditTool(step.tool) || isShellTool(step.tool))) {
      const acts = isEditTool(step.tool) || !onlyReads(step);
      const passesNow = isShellTool(step.tool) && failing.delete(lineOf(step));
      if (passesNow || aftermath > 0) troubles.push(step);
      else if (acts) work.push(step);
      aftermath -= 1;
    }
  }
  // Neither a talkative session nor a troubled one may crowd the other out.
  const inTurns = Array.from({ length: Math.max(answered.length, troubles.length) }, (_, index) =>
    [answered[index], troubles[index]].flatMap((step) => step ?? []),
  );
  return unique([...inTurns.flat(), ...work, ...remarks]);
}

/** The steps after `since`, within `MAX_DIGEST_BYTES`. */
export function digestOf(session: Session, since: string): Digest {
  const steps = session.steps.filter(({ at }) => at > since);
  const numbers = new Map(steps.map((step, index) => [step, index + 1]));
  const words = fittedWords(steps);
  const others = byInterest(steps).flatMap((step): Entry | [] => {
    const n = numbers.get(step) ?? 0;
    if (step.kind === 'call') return { n, step, line: recordLine({ n, ...recordOfCall(session, step) }) };
    return step.kind === 'reply'
      ? { n, step, line: recordLine({ n, agent: cut(withoutEchoes(step.text), CHARS.reply) }) }
      : [];
  });
  const entries = [...words, ...fitting(others, MAX_DIGEST_BYTES - sizeOf(words))].sort((a, b) => a.n - b.n);
  return {
    lines: entries.map(({ line }) => line),
    events: Object.fromEntries(entries.map(({ n, step }) => [n, step.id])),
  };
}
