import { z } from 'zod';
import type { HookPayload } from '../../core/hook.ts';
import type { FinishedCall } from '../../core/session.ts';
import { classify, diagnose } from '../../detect/pitfalls/diagnose.ts';
import { failureMessage } from '../../recall/failure.ts';
import { type Message, NOTHING } from '../../recall/message.ts';
import { readCallInput } from '../../transcript/call-input.ts';
import { readCallResult } from '../../transcript/call-result.ts';
import type { Workshop } from '../workshop.ts';
import type { Audience } from './audience.ts';
import { type Context, tally } from './contexts.ts';

const ShellResponse = z
  .object({ stdout: z.string().default(''), stderr: z.string().default('') })
  .catch({ stdout: '', stderr: '' });

/** The call as the transcript will show it, so that hooks and detectors see one and the same thing. */
export function callOf(payload: HookPayload): FinishedCall {
  const tool = payload.tool_name ?? '';
  const isError = payload.hook_event_name === 'PostToolUseFailure';
  const { stdout, stderr } = ShellResponse.parse(payload.tool_response ?? {});
  const output = isError ? (payload.error ?? '') : `${stdout}\n${stderr}`;
  return {
    tool,
    input: readCallInput(tool, payload.tool_input),
    cwd: payload.cwd,
    result: readCallResult(tool, { output, isError }),
  };
}

export function answerResult({ store }: Workshop, audience: Audience, context: Context, payload: HookPayload): Message {
  if (payload.is_interrupt) return NOTHING;
  const call = callOf(payload);
  const failureClass = classify(call, audience.root);
  const cards = diagnose(call, audience.root).flatMap(({ key }) => store.lessons.cardsFor(key, audience.projectId));
  return failureMessage({
    cards,
    failureClass,
    repeats: failureClass ? tally(context, failureClass) : 0,
    heard: context,
  });
}
