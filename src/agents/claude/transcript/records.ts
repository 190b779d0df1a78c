import { z } from 'zod';
import { remembering } from '../../../core/remembering.ts';
import { count, flag, lenient, objectIn, text } from '../../records.ts';

const TextBlock = z.object({ type: z.literal('text'), text: z.string() });
const blocksOf = <Schema extends z.ZodType>(block: Schema): z.ZodType<string | (z.infer<Schema> | undefined)[]> =>
  z.union([z.string(), z.array(lenient(block))]);

const TextContent = blocksOf(TextBlock);
const ToolUseBlock = z.object({
  type: z.literal('tool_use'),
  id: z.string(),
  name: z.string(),
  input: z.unknown().optional(),
});
const ToolResultBlock = z.object({
  type: z.literal('tool_result'),
  tool_use_id: z.string(),
  is_error: flag,
  content: lenient(TextContent),
});
export type ToolResultBlock = z.infer<typeof ToolResultBlock>;

const envelope = {
  uuid: text,
  sessionId: text,
  timestamp: text,
  cwd: text,
  gitBranch: text,
  isSidechain: flag,
  entrypoint: text,
};

/** How the client says who sent a message. */
const Marks = z.object({ isMeta: flag, origin: lenient(z.object({ kind: text })), promptSource: text });
export type Marks = z.infer<typeof Marks>;

const UserRecord = z.object({
  type: z.literal('user'),
  ...envelope,
  message: z.object({ content: blocksOf(z.discriminatedUnion('type', [TextBlock, ToolResultBlock])) }),
  ...Marks.shape,
  parentUuid: lenient(z.string().nullable()),
  isCompactSummary: flag,
  planContent: text,
  toolDenialKind: text,
  permissionDecision: lenient(z.object({ source: text })),
  toolUseResult: z.unknown().optional(),
});
export type UserRecord = z.infer<typeof UserRecord>;

const AssistantRecord = z.object({
  type: z.literal('assistant'),
  ...envelope,
  message: z.object({
    id: text,
    model: text,
    content: blocksOf(z.discriminatedUnion('type', [TextBlock, ToolUseBlock])),
    usage: lenient(
      z.object({
        input_tokens: count,
        output_tokens: count,
        cache_read_input_tokens: count,
        cache_creation_input_tokens: count,
      }),
    ),
  }),
});
export type AssistantRecord = z.infer<typeof AssistantRecord>;

const RECORDS = [
  UserRecord,
  AssistantRecord,
  z.object({ type: z.literal('system'), ...envelope, subtype: text, content: text }),
  z.object({
    type: z.literal('attachment'),
    ...envelope,
    attachment: lenient(
      z.object({
        type: text,
        commandMode: text,
        ...Marks.shape,
        prompt: lenient(TextContent),
        content: z.unknown().optional(),
      }),
    ),
  }),
  z.object({ type: z.literal('queue-operation'), ...envelope, operation: text, content: lenient(TextContent) }),
  z.object({
    type: z.literal(['summary', 'custom-title', 'ai-title']),
    ...envelope,
    summary: text,
    customTitle: text,
    aiTitle: text,
  }),
  z.object({ type: z.literal('relocated'), ...envelope, relocatedCwd: text }),
  z.object({ type: z.literal('pr-link'), ...envelope, prUrl: text }),
  z.object({
    type: z.literal('worktree-state'),
    ...envelope,
    worktreeSession: lenient(z.object({ originalCwd: z.string(), worktreePath: z.string() })),
  }),
];
export type TranscriptRecord = z.infer<(typeof RECORDS)[number]>;
export type AttachmentRecord = Extract<TranscriptRecord, { type: 'attachment' }>;

const SCHEMAS = new Map<unknown, z.ZodType<TranscriptRecord>>(
  RECORDS.flatMap((schema) => [...schema.shape.type.values].map((type) => [type, schema] as const)),
);
/** Compiling takes long, and most commands and threads read no transcript. */
const compiledFor = remembering((type) => z.compile(SCHEMAS.get(type) ?? z.never()));

export const Answers = z.object({
  answers: z.record(z.string(), z.union([z.string(), z.array(z.string())])),
  questions: z
    .array(z.object({ question: z.string(), options: z.array(z.object({ label: z.string() })).catch([]) }))
    .catch([]),
});

/** Returns undefined for a type that we have no use for, and throws when the line is broken. */
export function parseRecord(line: string): TranscriptRecord | undefined {
  const value = objectIn(line);
  const { type } = value;
  if (!SCHEMAS.has(type)) return undefined;
  const parsed = compiledFor(String(type)).safeParse(value);
  if (parsed.error) throw new Error(`it is a record of type "${String(type)}" without readable content`);
  return parsed.data;
}

export function textOf(content: string | readonly ({ type: string; text?: string } | undefined)[] | undefined): string {
  if (typeof content === 'string') return content;
  return (content ?? []).flatMap((block) => block?.text ?? []).join('\n');
}
