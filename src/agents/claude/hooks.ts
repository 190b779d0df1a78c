import { z } from 'zod';
import type { HookAnswer, HookRequest, Occasion } from '../../core/hook.ts';
import { isWalkable } from '../../core/paths.ts';
import type { FinishedCall } from '../../core/session.ts';
import type { Headers, Hooks } from '../agent.ts';
import { tools } from './tools.ts';
import { readCallInput, wholeCallInput } from './transcript/call-input.ts';
import { readCallResult } from './transcript/call-result.ts';

/** Carries `CLAUDE_CODE_ENTRYPOINT`, the only early sign that a session is headless. */
export const ENTRYPOINT_HEADER = 'x-claude-entrypoint';

/** Claude Code adds events and fields freely, so only the name of the event is required. */
export const Payload = z.object({
  hook_event_name: z.string(),
  session_id: z.string().default(''),
  agent_id: z.string().nullish(),
  transcript_path: z.string().nullish(),
  cwd: z.string().default(''),
  source: z.string().nullish(),
  prompt: z.string().nullish(),
  tool_name: z.string().nullish(),
  tool_use_id: z.string().nullish(),
  tool_input: z.unknown().optional(),
  tool_response: z.unknown().optional(),
  error: z.string().nullish(),
  is_interrupt: z.boolean().nullish(),
});
export type Payload = z.infer<typeof Payload>;

export const ClaudeReply = z.object({
  hookSpecificOutput: z
    .object({
      hookEventName: z.string(),
      additionalContext: z.string().optional(),
      permissionDecision: z.enum(['ask', 'deny']).optional(),
      permissionDecisionReason: z.string().optional(),
    })
    .optional(),
  systemMessage: z.string().optional(),
});

const ShellResponse = z
  .object({ stdout: z.string().default(''), stderr: z.string().default('') })
  .catch({ stdout: '', stderr: '' });

function finishedCall(tool: string, payload: Payload): FinishedCall {
  const isError = payload.hook_event_name === 'PostToolUseFailure';
  const { stdout, stderr } = ShellResponse.parse(payload.tool_response ?? {});
  const output = isError ? (payload.error ?? '') : `${stdout}\n${stderr}`;
  const input = readCallInput(tool, payload.tool_input);
  const result = readCallResult(tool, { output, isError });
  return { ...tools.factsOf(tool, input), tool, input, cwd: payload.cwd, result };
}

function occasionOf(payload: Payload): Occasion {
  const tool = payload.tool_name ?? '';
  const how = payload.source === 'resume' ? 'resumed' : payload.source === 'compact' ? 'compacted' : 'new';
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return { moment: 'start', how };
    case 'SubagentStart':
      return { moment: 'subagent-start', how };
    case 'UserPromptSubmit':
      return { moment: 'prompt', prompt: payload.prompt ?? '' };
    case 'PreToolUse': {
      const input = wholeCallInput(payload.tool_input);
      return { moment: 'before-call', call: { ...tools.factsOf(tool, input), tool, input, cwd: payload.cwd } };
    }
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return payload.is_interrupt ? { moment: 'other' } : { moment: 'after-call', call: finishedCall(tool, payload) };
    case 'Stop':
      return { moment: 'turn-end' };
    case 'SessionEnd':
      return { moment: 'end' };
    default:
      return { moment: 'other' };
  }
}

function requestOf(body: unknown, headers: Headers): HookRequest {
  const payload = Payload.parse(body);
  if (!isWalkable(payload.cwd)) payload.cwd = '';
  return {
    ...occasionOf(payload),
    hook: payload.hook_event_name,
    session: payload.session_id,
    subagent: payload.agent_id ?? '',
    cwd: payload.cwd,
    transcript: payload.transcript_path ?? undefined,
    callId: payload.tool_use_id ?? null,
    isHeadless: String(headers[ENTRYPOINT_HEADER]).startsWith('sdk-'),
  };
}

function replyOf(hookEventName: string, { context, stop, notice }: HookAnswer): z.infer<typeof ClaudeReply> {
  const output = stop
    ? { permissionDecision: stop.decision, permissionDecisionReason: stop.reason }
    : context && { additionalContext: context };
  return {
    ...(output && { hookSpecificOutput: { hookEventName, ...output } }),
    ...(notice && { systemMessage: notice }),
  };
}

export const hooks: Hooks = { schemas: { input: Payload, output: ClaudeReply }, requestOf, replyOf };
