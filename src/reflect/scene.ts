/** Steps as a model reads them, and which of them show what came of a failure. */

import { outputExcerpt } from '../core/excerpt.ts';
import { taggedIds } from '../core/lesson.ts';
import type { Call, Session, Step, StepOf } from '../core/session.ts';
import { clip } from '../core/text.ts';
import { REFUSAL } from '../detect/pitfalls/causes/index.ts';
import { pathInSession } from '../detect/work/edits.ts';
import { failed, wasRefused, worked } from '../detect/work/failed.ts';
import { proseOf } from '../language/rules/prose.ts';
import { typedIn } from './listen/messages.ts';
import { bothEnds, cut } from './prompt.ts';

const CHARS = { message: 400, reply: 300, command: 300, error: 500, output: 200, edit: 160, name: 100 };
/** The calls after a failure among which its remedy is likely to be. */
const AFTERMATH_CALLS = 3;
/** What the agent says later than this is no longer about the failure. */
const AFTERMATH_STEPS = 20;

/** A person, a permission rule or a hook, be it git's, did not let it run. */
export const isRefused = (call: Call): boolean =>
  wasRefused(call) || (failed(call) && REFUSAL.test(call.result?.output ?? ''));

/** Without the lines that repeat what we told the agent. */
export const withoutEchoes = (text: string): string =>
  text
    .split('\n')
    .filter((line) => taggedIds(line).length === 0)
    .join('\n');

function outcomeOf(call: Call): string {
  if (isRefused(call)) return 'refused';
  if (failed(call)) return 'failed';
  return worked(call) ? 'ok' : 'unfinished';
}

/** A pipe hides a failure, so only its output shows whether a supposed remedy worked. */
function outputOf(call: Call): string | undefined {
  const output = call.result?.output;
  if (!output || isRefused(call)) return undefined;
  if (failed(call)) return outputExcerpt(output, CHARS.error);
  return call.action === 'run' ? bothEnds(output, CHARS.output) : undefined;
}

export function recordOfStep(session: Session, step: Step): object {
  if (step.kind === 'words') return { user: bothEnds(typedIn(proseOf(step.text)), CHARS.message) };
  if (step.kind === 'reply') return { agent: cut(withoutEchoes(step.text), CHARS.reply) };
  if (step.kind !== 'call') return { event: step.kind };
  const { command, path, pattern, target, before, after, options } = step.input;
  return {
    tool: clip(step.tool, CHARS.name),
    command: command && bothEnds(command, CHARS.command),
    unsandboxed: step.leftSandbox,
    on: cut(path ? (pathInSession(session, path) ?? path) : (pattern ?? target), CHARS.command),
    with: command === undefined && step.action !== 'edit' ? options : undefined,
    before: cut(before, CHARS.edit),
    after: cut(after, CHARS.edit),
    outcome: outcomeOf(step),
    output: outputOf(step),
  };
}

/** The agent's first words on a failure, which are its diagnosis, and the next few calls that could have mended it. */
export function aftermathOf(failure: StepOf<'call'>, steps: readonly Step[], maxCalls = AFTERMATH_CALLS): Step[] {
  const later = steps
    .slice(steps.indexOf(failure) + 1)
    .filter(({ thread, kind }) => thread === failure.thread && (kind === 'call' || kind === 'reply'))
    .slice(0, AFTERMATH_STEPS);
  const mayMend = ({ action, tool }: Call): boolean =>
    action === 'run' || action === 'edit' || tool === failure.tool || failure.action !== 'run';
  const calls = later.filter((step) => step.kind === 'call' && mayMend(step)).slice(0, maxCalls);
  const diagnosis = later.find((step) => step.kind === 'reply' && withoutEchoes(step.text));
  return later.filter((step) => step === diagnosis || calls.includes(step));
}
