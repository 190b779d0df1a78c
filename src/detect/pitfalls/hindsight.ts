import type { FinishedCall, Session, Step, StepOf } from '../../core/session.ts';
import { commandsOf } from '../work/commands.ts';
import { absolutePath, folderOf, foldersAbove, lastingPath, placeOf } from './places.ts';
import { hasWorked, pathOf } from './trials.ts';

export type PastCall = StepOf<'call'> & FinishedCall;

/** What the rest of a session adds to one failure. */
export interface Hindsight {
  /** The next calls of the same agent that ran, up to the first that was refused. */
  later: PastCall[];
  /** The calls after those. So much later, only a change of program, folder or environment can still be the remedy. */
  distant: PastCall[];
  /** What the agent said next. */
  reply: () => string;
  /** The files and folders that the session opened, listed or worked in. */
  known: () => ReadonlySet<string>;
  /** The project's folders that the shell was ever in. */
  visited: () => ReadonlySet<string>;
}

const MAX_LATER_CALLS = 10;
const MAX_SCANNED_CALLS = 40;
const MAX_STEPS_TO_REPLY = 16;
/** Their operands need not exist. */
const MAKES_OR_NAMES = /^(?:echo|printf|test|\[|rm|gh .*|git (?!add).*)$/;
const BOOKKEEPING = /^(?:Task(?:Create|Update|List|Get)|TodoWrite|ToolSearch|SendMessage|AskUserQuestion)$/;

export function finishedCalls({ steps }: Session): PastCall[] {
  return steps.filter((step): step is PastCall => step.kind === 'call' && step.result !== undefined);
}

/** The paths that a search for names printed. */
export function pathsFoundBy(call: FinishedCall, root: string): string[] {
  if (call.tool !== 'Glob' && call.tool !== 'Grep' && !call.input.command?.startsWith('find ')) return [];
  return call.result.output
    .split('\n')
    .filter((line) => /^(?:[A-Z]:)?[\w./\\@-]+\.\w+$/.test(line))
    .flatMap((line) => lastingPath(root, absolutePath(root, call.cwd ?? root, line)) ?? []);
}

/** The paths that a call used without trouble. */
export function pathsUsedBy(call: FinishedCall, root: string): string[] {
  if (!hasWorked(call) || call.tool === 'Glob' || call.input.command?.includes('2>/dev/null')) return [];
  const operands = commandsOf(call).flatMap((command) =>
    // What `find` is given is a name to look for, and says nothing of where it is.
    !MAKES_OR_NAMES.test(command.name) && command.name !== 'find'
      ? [command.words[0] ?? '', ...command.args]
          .filter((arg) => /^[\w./:@~][\w./:@-]*$/.test(arg) && /[./]/.test(arg))
          .map((arg) => lastingPath(root, absolutePath(root, folderOf(call, root, command), arg)))
      : [],
  );
  return [pathOf(call, root), ...operands].filter((path) => path !== undefined);
}

function lazy<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}

function laterCalls(calls: PastCall[], index: number): PastCall[] {
  const later: PastCall[] = [];
  for (const call of calls.slice(index + 1, index + MAX_SCANNED_CALLS)) {
    const { outcome } = call.result;
    if (call.thread !== calls[index]?.thread || outcome === 'cancelled' || BOOKKEEPING.test(call.tool)) continue;
    // What follows a refusal is a way around it, and must not be taught.
    if (outcome === 'rejected' || outcome === 'blocked') break;
    later.push(call);
  }
  return later;
}

/** Hindsight for the call at each index. Most sessions never ask for their paths, so those are gathered on demand. */
export function hindsightOver({ root, steps }: Session, calls: PastCall[]): (index: number) => Hindsight {
  const visited = lazy(() => new Set(calls.flatMap((call) => placeOf(call, root) ?? [])));
  const known = lazy(() => {
    const paths = new Set([
      ...visited(),
      ...calls.flatMap((call) => [...pathsUsedBy(call, root), ...pathsFoundBy(call, root)]),
    ]);
    return new Set([...paths].flatMap((path) => [path, ...foldersAbove(path)]));
  });
  const positions = lazy(() => new Map<Step | undefined, number>(steps.map((step, position) => [step, position])));
  const replyTo = (call?: PastCall): string => {
    const start = positions().get(call) ?? steps.length;
    const replies = steps
      .slice(start, start + MAX_STEPS_TO_REPLY)
      .flatMap((step) => (step.kind === 'reply' && step.thread === call?.thread ? step.text : []));
    return replies.slice(0, 2).join('\n');
  };
  return (index) => {
    const following = laterCalls(calls, index);
    const [later, distant] = [following.slice(0, MAX_LATER_CALLS), following.slice(MAX_LATER_CALLS)];
    return { later, distant, reply: () => replyTo(calls[index]), known, visited };
  };
}
