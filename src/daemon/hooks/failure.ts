import { z } from 'zod';
import { readCallInput } from '../../agents/claude/transcript/call-input.ts';
import { readCallResult } from '../../agents/claude/transcript/call-result.ts';
import { DEFAULT_AGENT } from '../../agents/index.ts';
import type { HookPayload } from '../../core/hook.ts';
import type { Card } from '../../core/lesson.ts';
import type { FinishedCall } from '../../core/session.ts';
import { answerKeysOf, classify } from '../../detect/pitfalls/causes/index.ts';
import { failureMessage } from '../../recall/failure.ts';
import { isForAnotherSystem } from '../../recall/machine.ts';
import { type Message, NOTHING } from '../../recall/message.ts';
import type { Runtime } from '../runtime.ts';
import type { Audience } from './audience.ts';
import { CALLS, type Context, tally } from './contexts.ts';

/** After this many more calls, a lesson lies too far back in the context to be counted on. */
const CALLS_IN_VIEW = 20;

const ShellResponse = z
  .object({ stdout: z.string().default(''), stderr: z.string().default('') })
  .catch({ stdout: '', stderr: '' });

/** The call as the transcript will show it, so that hooks and detectors see one and the same thing. */
export function callOf(payload: HookPayload): FinishedCall {
  const tool = payload.tool_name ?? '';
  const isError = payload.hook_event_name === 'PostToolUseFailure';
  const { stdout, stderr } = ShellResponse.parse(payload.tool_response ?? {});
  const output = isError ? (payload.error ?? '') : `${stdout}\n${stderr}`;
  const input = readCallInput(tool, payload.tool_input);
  return {
    ...DEFAULT_AGENT.tools.factsOf(tool, input),
    tool,
    input,
    cwd: payload.cwd,
    result: readCallResult(tool, { output, isError }),
  };
}

export function answerResult({ store }: Runtime, audience: Audience, context: Context, payload: HookPayload): Message {
  if (payload.is_interrupt) return NOTHING;
  const call = callOf(payload);
  const failureClass = classify(call, audience.root);
  const answersTo = (key: string): Card[] =>
    store.lessons.cardsFor(key, audience.projectId).filter((card) => !isForAnotherSystem(card, audience.root));
  const calls = tally(context, CALLS);
  return failureMessage({
    cards: answerKeysOf(call, audience.root).flatMap((keys) => keys.flatMap(answersTo).slice(0, 1)),
    isInView: (id) => context.lessons.has(id) && calls - (context.toldAtCall.get(id) ?? 0) <= CALLS_IN_VIEW,
    failureClass,
    repeats: failureClass ? tally(context, failureClass) : 0,
    heard: context,
  });
}
