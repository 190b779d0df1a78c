import { z } from 'zod';
import { count, Fields, lenient, objectIn, text } from '../../records.ts';

const number = lenient(z.number());
const Parts = z.array(lenient(z.object({ text })));
const Content = z.union([z.string(), Parts]);

export const textOf = (content: z.infer<typeof Content> | undefined): string =>
  typeof content === 'string' ? content : (content ?? []).flatMap((part) => part?.text ?? []).join('\n');

const is = <const Type extends string, Shape extends z.ZodRawShape>(
  types: Type[],
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> => z.object({ type: z.literal(types), ...shape });

const Spawn = z.object({ thread_spawn: lenient(z.object({ parent_thread_id: text })), other: text });
const Meta = is(['session_meta'], {
  id: z.string(),
  session_id: text,
  parent_thread_id: text,
  forked_from_id: text,
  cwd: text,
  originator: text,
  source: lenient(z.union([z.string(), z.object({ subagent: lenient(z.union([z.string(), Spawn])) })])),
  thread_source: text,
  git: lenient(z.object({ branch: text })),
  history_base: lenient(z.object({ end_ordinal_exclusive: z.number() })),
  subagent_history_start_ordinal: number,
});
export type Meta = z.infer<typeof Meta>;

/** What a legacy file has as an event with a `call_id`, a paginated one has as an item with an `id`. */
const ending = { id: text, call_id: text, status: text };
const CommandEnd = is(['exec_command_end', 'CommandExecution'], {
  ...ending,
  command: z.array(z.string()),
  cwd: text,
  source: text,
  aggregated_output: text,
  exit_code: number,
});
export type CommandEnd = z.infer<typeof CommandEnd>;

const PatchEnd = is(['patch_apply_end', 'FileChange'], {
  ...ending,
  success: lenient(z.boolean()),
  stderr: text,
  changes: z.record(z.string(), z.object({ type: text, unified_diff: text, content: text, move_path: text })).catch({}),
});
export type PatchEnd = z.infer<typeof PatchEnd>;

const invocation = { server: text, tool: text, arguments: Fields };
const McpResult = z.object({ content: lenient(Parts), isError: lenient(z.boolean()) });
const McpEnd = is(['mcp_tool_call_end', 'McpToolCall'], {
  ...ending,
  ...invocation,
  invocation: lenient(z.object(invocation)),
  result: lenient(McpResult.extend({ Ok: lenient(McpResult), Err: text })),
  error: lenient(z.object({ message: text })),
});
export type McpEnd = z.infer<typeof McpEnd>;

const ToolCall = is(['function_call', 'custom_tool_call', 'local_shell_call'], {
  call_id: z.string(),
  name: z.string().default('shell'),
  namespace: text,
  arguments: text,
  input: text,
  action: Fields,
});
export type ToolCall = z.infer<typeof ToolCall>;

const Tokens = z.object({
  input_tokens: count,
  cached_input_tokens: count,
  cache_write_input_tokens: count,
  output_tokens: count,
  total_tokens: count,
});

const EVENTS = [
  CommandEnd,
  PatchEnd,
  McpEnd,
  is(['user_message', 'UserMessage'], { message: text, content: lenient(Content) }),
  is(['agent_message', 'AgentMessage', 'Plan'], { message: text, content: lenient(Content), text }),
  is(['task_started'], { turn_id: text, turn_attribution: lenient(z.object({ turn_trigger: text })) }),
  is(['turn_aborted'], { reason: text }),
  is(['thread_rolled_back'], { num_turns: count }),
  is(['entered_review_mode', 'EnteredReviewMode', 'exited_review_mode', 'ExitedReviewMode'], {}),
  is(['token_count'], { info: lenient(z.object({ total_token_usage: Tokens, last_token_usage: Tokens })) }),
];
const RESPONSES = [
  ToolCall,
  is(['function_call_output', 'custom_tool_call_output'], { call_id: z.string(), output: lenient(Content) }),
  is(['message'], {
    role: text,
    content: lenient(Parts),
    internal_chat_message_metadata_passthrough: lenient(z.object({ content_item_kinds: z.array(z.string()) })),
  }),
];
const OTHERS = [
  Meta,
  is(['turn_context'], { cwd: text, model: text, sandbox_policy: lenient(z.object({ type: text, mode: text })) }),
  is(['compacted'], {}),
];

export type Payload = z.infer<(typeof EVENTS | typeof RESPONSES | typeof OTHERS)[number]>;

const byType = (
  schemas: (typeof EVENTS | typeof RESPONSES | typeof OTHERS)[number][],
): Map<unknown, z.ZodType<Payload>> =>
  new Map(schemas.flatMap((schema) => [...schema.shape.type.values].map((type) => [type, schema] as const)));

/** These records hold a payload with a type of its own. One word, such as `agent_message`, means a different thing in each. */
const WRAPPED = new Map<unknown, ReturnType<typeof byType>>([
  ['event_msg', byType(EVENTS)],
  ['response_item', byType(RESPONSES)],
]);
const BARE = byType(OTHERS);

export interface RolloutRecord {
  timestamp?: string;
  /** Only paginated files number their records. */
  ordinal?: number;
  /** Absent when we have no use for it. */
  payload?: Payload;
}

const HEAD =
  /^\{"timestamp":"([^"]{1,40})",(?:"ordinal":(\d{1,15}),)?"type":"(\w+)","payload":\{(?:"type":"(\w+)",(?:[^{]{0,200}"item":\{"type":"(\w+)"|[^{]{0,100}"role":"(\w+)"|[^{]{0,100}"call_id":"([^"]+)")?)?/;

/** Most of a rollout's bytes repeat other records or are for the model alone, as the start of their line shows. */
function skimmed(line: string, isAwaited: (call: string) => boolean): RolloutRecord | undefined {
  const [, timestamp, ordinal, outer, inner, item, role, call] = HEAD.exec(line) ?? [];
  // A crash may have cut the line, or glued the next to it.
  if (!outer || !line.endsWith('}') || line.includes('{"timestamp":"', 1)) return undefined;
  const record = { timestamp, ordinal: ordinal === undefined ? undefined : Number(ordinal) };
  const schemas = WRAPPED.get(outer);
  if (outer === 'compacted') return { ...record, payload: { type: outer } };
  if (!schemas) return BARE.has(outer) ? undefined : record;
  if (inner === undefined || (inner === 'item_completed' && !item)) return undefined;
  if (inner === 'message') return role === 'user' || role === 'assistant' ? record : undefined;
  if (inner.endsWith('_output') && call && !isAwaited(call)) return record;
  return schemas.has(item ?? inner) ? undefined : record;
}

/** Throws when the line is broken. `isAwaited` says whether a call's output is still of use. */
export function parseRecord(line: string, isAwaited: (call: string) => boolean): RolloutRecord {
  const skipped = skimmed(line, isAwaited);
  if (skipped) return skipped;
  const { timestamp, ordinal, type, payload } = objectIn(line);
  const given = Fields.parse(payload);
  const schemas = WRAPPED.get(type);
  const fields = !schemas ? { ...given, type } : given.type === 'item_completed' ? Fields.parse(given.item) : given;
  const parsed = (schemas ?? BARE).get(fields.type)?.safeParse(fields);
  if (parsed?.error) throw new Error(`it is a record of type "${String(fields.type)}" without readable content`);
  return { timestamp: text.parse(timestamp), ordinal: number.parse(ordinal), payload: parsed?.data };
}
