import { z } from 'zod';
import { unlessThrown } from '../../core/errors.ts';
import type { CallInput } from '../../core/event.ts';
import { type HookHead, MAX_PARTS, type Occasion } from '../../core/hook.ts';
import type { FinishedCall, ToolUse } from '../../core/session.ts';
import type { Glance, Hooks } from '../agent.ts';
import { headOf, Payload, Reply, replyOf, sessionOccasionOf } from '../hook-protocol.ts';
import { wholeEditsIn } from './patch.ts';
import { PATCH, SHELL, tools } from './tools.ts';
import { otherInput } from './transcript/calls.ts';
import { resultOf } from './transcript/output.ts';
import { parseRecord, type RolloutRecord } from './transcript/records.ts';
import { driverOf } from './transcript/speaker.ts';

/** Carries `CODEX_HOME`, for a session that keeps no rollout. */
export const PROFILE_HEADER = 'x-codex-home';

/** Several times the longest record of a command, and more than a subagent's copy of its parent's first turn. */
const GLANCE_BYTES = 256 * 1024;

const Input = z.object({ command: z.string() }).catch({ command: '' });

const useOf = (tool: string, input: CallInput, cwd: string): ToolUse => ({
  ...tools.factsOf(tool, input),
  tool,
  input,
  cwd,
});

function partsOf(tool: string, command: string, cwd: string): ToolUse[] {
  // A patch in a command comes a second time, as a patch.
  if (tool === SHELL) return [useOf(SHELL, { command }, cwd)];
  return tool === PATCH ? wholeEditsIn(command, MAX_PARTS + 1).map((edit) => useOf(PATCH, edit, cwd)) : [];
}

/** Undefined for a line that the glance has cut. */
const recordIn = (line: string): RolloutRecord['payload'] =>
  unlessThrown(() => parseRecord(line, () => false))?.payload;

/** No hook carries it, but the command's record is written first. An older Codex writes none. */
function exitCodeOf({ transcript = '', callId }: HookHead, glance: Glance): number | undefined {
  if (!callId) return undefined;
  const lines = glance(transcript, 'end', GLANCE_BYTES).split('\n');
  for (const line of lines.filter((each) => each.includes(callId)).reverse()) {
    const record = recordIn(line);
    if (record && 'exit_code' in record && (record.call_id ?? record.id) === callId) return record.exit_code;
  }
  return undefined;
}

/** Without its exit code, a command is known to have failed only by what it printed, as behind a pipe. */
function finishedCall(payload: Payload, head: HookHead, glance: Glance): FinishedCall {
  const output = typeof payload.tool_response === 'string' ? payload.tool_response : '';
  const result = resultOf({ output, exitCode: exitCodeOf(head, glance) ?? 0 });
  return { ...useOf(SHELL, otherInput(Input.parse(payload.tool_input)), head.cwd), result };
}

function occasionOf(payload: Payload, head: HookHead, glance: Glance): Occasion {
  const tool = payload.tool_name ?? '';
  switch (payload.hook_event_name) {
    case 'PreToolUse':
      return { moment: 'before-call', parts: partsOf(tool, Input.parse(payload.tool_input).command, head.cwd) };
    case 'PostToolUse':
      return tool === SHELL ? { moment: 'after-call', call: finishedCall(payload, head, glance) } : { moment: 'other' };
    case 'SubagentStart': {
      const isBriefed = glance(head.transcript ?? '', 'start', GLANCE_BYTES).includes('"hooks.additional_context"');
      return { moment: 'subagent-start', how: isBriefed ? 'inherited' : 'new' };
    }
    default:
      return sessionOccasionOf(payload);
  }
}

/** No payload says who drives a session, but its rollout's first record does. One that keeps none is a script's too. */
function isDrivenByPerson({ transcript = '' }: HookHead, glance: Glance): boolean {
  const [first = ''] = glance(transcript, 'start', GLANCE_BYTES).split('\n', 1);
  const meta = recordIn(first);
  return meta?.type === 'session_meta' && driverOf(meta) === 'person';
}

export const hooks: Hooks = {
  schemas: { input: Payload, output: Reply },
  // Codex takes `ask` for a broken reply, and runs the call.
  canAsk: false,
  requestOf(body, headers, glance) {
    const payload = Payload.parse(body);
    const head = headOf(payload);
    const occasion = occasionOf(payload, head, glance);
    const isHeadless = occasion.moment === 'start' && !isDrivenByPerson(head, glance);
    // Node reads a header's bytes as Latin-1.
    const profile = Buffer.from(String(headers[PROFILE_HEADER] ?? ''), 'latin1').toString();
    return { ...head, ...occasion, agent: 'codex', profile, isHeadless };
  },
  replyOf,
};
