import { z } from 'zod';
import type { Occasion } from '../../core/hook.ts';
import type { FinishedCall } from '../../core/session.ts';
import type { Hooks } from '../agent.ts';
import { headOf, Payload, Reply, replyOf, sessionOccasionOf } from '../hook-protocol.ts';
import { tools } from './tools.ts';
import { readCallInput, wholeCallInput } from './transcript/call-input.ts';
import { readCallResult } from './transcript/call-result.ts';

/** Carries `CLAUDE_CODE_ENTRYPOINT`, the only early sign that a session is headless. */
export const ENTRYPOINT_HEADER = 'x-claude-entrypoint';

const ClaudePayload = Payload.extend({ error: z.string().nullish(), is_interrupt: z.boolean().nullish() });
type ClaudePayload = z.infer<typeof ClaudePayload>;

const ShellResponse = z
  .object({ stdout: z.string().default(''), stderr: z.string().default('') })
  .catch({ stdout: '', stderr: '' });

function finishedCall(tool: string, payload: ClaudePayload, cwd: string): FinishedCall {
  const isError = payload.hook_event_name === 'PostToolUseFailure';
  const { stdout, stderr } = ShellResponse.parse(payload.tool_response ?? {});
  const output = isError ? (payload.error ?? '') : `${stdout}\n${stderr}`;
  const input = readCallInput(tool, payload.tool_input);
  const result = readCallResult(tool, { output, isError });
  return { ...tools.factsOf(tool, input), tool, input, cwd, result };
}

function occasionOf(payload: ClaudePayload, cwd: string): Occasion {
  const tool = payload.tool_name ?? '';
  switch (payload.hook_event_name) {
    case 'PreToolUse': {
      const input = wholeCallInput(payload.tool_input);
      return { moment: 'before-call', parts: [{ ...tools.factsOf(tool, input), tool, input, cwd }] };
    }
    case 'PostToolUse':
    case 'PostToolUseFailure':
      if (payload.is_interrupt) return { moment: 'other' };
      return { moment: 'after-call', call: finishedCall(tool, payload, cwd) };
    default:
      return sessionOccasionOf(payload);
  }
}

export const hooks: Hooks = {
  schemas: { input: ClaudePayload, output: Reply },
  canAsk: true,
  requestOf(body, headers) {
    const payload = ClaudePayload.parse(body);
    const head = headOf(payload);
    const isHeadless = String(headers[ENTRYPOINT_HEADER]).startsWith('sdk-');
    return { ...head, ...occasionOf(payload, head.cwd), agent: 'claude', isHeadless };
  },
  replyOf,
};
