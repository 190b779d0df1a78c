import { z } from 'zod';

/** The client adds events and fields freely, so only the name of the event is required. */
export const HookPayload = z.object({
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
export type HookPayload = z.infer<typeof HookPayload>;

/** There is no way to spell an approval here, or a changed input. */
export const HookReply = z.object({
  hookSpecificOutput: z
    .object({
      hookEventName: z.string(),
      additionalContext: z.string().optional(),
      permissionDecision: z.enum(['ask', 'deny']).optional(),
      permissionDecisionReason: z.string().optional(),
    })
    .optional(),
  /** Shown to the user, and not to the model. */
  systemMessage: z.string().optional(),
});
export type HookReply = z.infer<typeof HookReply>;

/** Carries the client's `CLAUDE_CODE_ENTRYPOINT`, the only early sign that a session is headless. */
export const ENTRYPOINT_HEADER = 'x-claude-entrypoint';
