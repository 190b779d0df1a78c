// The payloads and replies of Claude Code's hooks, which Codex has adopted.
import { z } from 'zod';
import type { HookAnswer, HookHead, Occasion } from '../core/hook.ts';
import { isWalkable } from '../core/paths.ts';

/** Agents add events and fields freely, so only the name of the event is required. */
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
});
export type Payload = z.infer<typeof Payload>;

export const Reply = z.object({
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

export const headOf = (payload: Payload): HookHead => ({
  hook: payload.hook_event_name,
  session: payload.session_id,
  subagent: payload.agent_id ?? '',
  cwd: isWalkable(payload.cwd) ? payload.cwd : '',
  transcript: payload.transcript_path ?? undefined,
  callId: payload.tool_use_id ?? null,
});

/** Of every hook but those around a call, whose tools are the agent's own. */
export function sessionOccasionOf({ hook_event_name: hook, source, prompt }: Payload): Occasion {
  const how = source === 'resume' ? 'resumed' : source === 'compact' ? 'compacted' : 'new';
  switch (hook) {
    case 'SessionStart':
      return { moment: 'start', how };
    case 'SubagentStart':
      return { moment: 'subagent-start', how };
    case 'UserPromptSubmit':
      return { moment: 'prompt', prompt: prompt ?? '' };
    case 'Stop':
      return { moment: 'turn-end' };
    case 'SessionEnd':
      return { moment: 'end' };
    default:
      return { moment: 'other' };
  }
}

export function replyOf(hookEventName: string, { context, stop, notice }: HookAnswer): z.infer<typeof Reply> {
  const output = stop
    ? { permissionDecision: stop.decision, permissionDecisionReason: stop.reason }
    : context && { additionalContext: context };
  return {
    ...(output && { hookSpecificOutput: { hookEventName, ...output } }),
    ...(notice && { systemMessage: notice }),
  };
}

/** What a hook prints when no daemon answers. There is one such file, which every agent's hooks read. */
export const noticeReply = (notice: string): string => JSON.stringify(replyOf('', { notice }));

/** A hook's call that the daemon answers with `{}`, and that changes nothing. */
export const PROBE = '{"hook_event_name":"Probe"}';
