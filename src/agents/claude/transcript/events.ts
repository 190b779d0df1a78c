import type { EventBody, EventHead, TraceEvent } from '../../../core/event.ts';
import { head } from '../../../core/excerpt.ts';
import { hashOf } from '../../../core/hash.ts';
import type { ReaderState } from '../../agent.ts';
import { keptReceipt, keptReply } from '../../kept.ts';
import { isoTime } from '../../records.ts';
import { readCallInput } from './call-input.ts';
import { type RawResult, readCallResult } from './call-result.ts';
import {
  type AssistantRecord,
  type AttachmentRecord,
  type ToolResultBlock,
  type TranscriptRecord,
  textOf,
  type UserRecord,
} from './records.ts';
import { answersIn, messageIn, queuedWords, rejectionReason, senderOf } from './speaker.ts';

const MAX_OPEN_CALLS = 200;

function assistantBodies({ message }: AssistantRecord, state: ReaderState): EventBody[] {
  const bodies: EventBody[] = message.model === '<synthetic>' ? [] : keptReply(textOf(message.content));
  for (const block of typeof message.content === 'string' ? [] : message.content) {
    if (block?.type !== 'tool_use') continue;
    bodies.push({ kind: 'call', callId: block.id, tool: block.name, input: readCallInput(block.name, block.input) });
    if (state.openCalls.push([block.id, block.name]) > MAX_OPEN_CALLS) state.openCalls.shift();
  }
  return bodies;
}

function refuserOf({ toolDenialKind, permissionDecision }: UserRecord): RawResult['refusedBy'] {
  if (!toolDenialKind) return undefined;
  return toolDenialKind === 'user-rejected' && permissionDecision?.source !== 'hook' ? 'person' : 'machine';
}

function resultBodies(record: UserRecord, block: ToolResultBlock, state: ReaderState): EventBody[] {
  const open = state.openCalls.findIndex(([id]) => id === block.tool_use_id);
  const tool = open < 0 ? undefined : state.openCalls.splice(open, 1)[0]?.[1];
  const output = textOf(block.content);
  const result = readCallResult(tool, { output, isError: block.is_error ?? false, refusedBy: refuserOf(record) });
  const end: EventBody = { kind: 'result', callId: block.tool_use_id, ...result };
  if (result.outcome === 'rejected') return [end, ...rejectionReason(tool, output)];
  return tool === 'AskUserQuestion' ? [end, ...answersIn(record.toolUseResult)] : [end];
}

function userBodies(record: UserRecord, state: ReaderState): EventBody[] {
  const { content } = record.message;
  const results = typeof content === 'string' ? [] : content.filter((block) => block?.type === 'tool_result');
  if (results.length > 0) return results.flatMap((block) => resultBodies(record, block, state));
  // The queue's own records have no marks, so what they showed of a timer's prompt must be taken back.
  if (state.isDelivering && senderOf(record) === 'machine') return queuedWords('withdrawn', textOf(content));
  return messageIn(record);
}

function attachmentBodies({ attachment = {}, isSidechain }: AttachmentRecord): EventBody[] {
  const { type, commandMode, prompt, content } = attachment;
  if (type === 'queued_command') {
    const isTyped = commandMode === 'prompt' && senderOf(attachment) !== 'machine' && !isSidechain;
    return queuedWords(isTyped ? 'queued' : 'withdrawn', textOf(prompt), attachment);
  }
  if (type !== 'hook_additional_context') return [];
  const parts = [content].flat().filter((part) => typeof part === 'string');
  return keptReceipt(parts.join('\n'));
}

function bodiesOf(record: TranscriptRecord, state: ReaderState): EventBody[] {
  switch (record.type) {
    case 'user':
      return userBodies(record, state);
    case 'assistant':
      state.isDelivering = undefined;
      return assistantBodies(record, state);
    case 'system':
      if (record.subtype === 'compact_boundary') return [{ kind: 'compaction' }];
      return record.subtype === 'away_summary' && record.content
        ? [{ kind: 'recap', text: head(record.content, 600) }]
        : [];
    case 'attachment':
      return attachmentBodies(record);
    case 'queue-operation':
      if (record.operation === 'dequeue') state.isDelivering = true;
      if (record.operation === 'popAll') return queuedWords('withdrawn', textOf(record.content));
      return record.operation === 'enqueue' ? queuedWords('enqueued', textOf(record.content)) : [];
    case 'relocated':
      // The client repeats this record, as it does a session's title.
      state.folder ??= record.relocatedCwd || undefined;
      if (record.relocatedCwd && record.relocatedCwd !== state.folder) state.movesTo = record.relocatedCwd;
      return [];
    case 'pr-link':
      return record.prUrl ? [{ kind: 'pull-request', url: head(record.prUrl, 300) }] : [];
    case 'worktree-state': {
      const { worktreeSession } = record;
      return worktreeSession
        ? [{ kind: 'worktree', path: worktreeSession.worktreePath, of: worktreeSession.originalCwd }]
        : [];
    }
    default: {
      const title = record.customTitle ?? record.aiTitle ?? record.summary;
      return title ? [{ kind: 'title', text: head(title, 200) }] : [];
    }
  }
}

/** A record without a uuid is known by its content: with its time if it is a message, else within its session. */
function contentId(body: EventBody, at: string, state: ReaderState): string {
  const place = body.kind === 'words' ? at : state.session;
  return hashOf(`${place} ${JSON.stringify(body)}`);
}

/** Each line of an API message repeats its usage. They share one id here, so the last one stands. */
function usageOf({ message }: AssistantRecord, at: string): TraceEvent[] {
  const { id, model = '', usage } = message;
  if (!id || !usage || model === '<synthetic>') return [];
  const cache = { cacheRead: usage.cache_read_input_tokens, cacheWrite: usage.cache_creation_input_tokens };
  return [
    { id, uuid: null, at, kind: 'usage', model, input: usage.input_tokens, output: usage.output_tokens, ...cache },
  ];
}

const isMessage = (body: EventBody): boolean =>
  body.kind === 'command' || (body.kind === 'words' && body.via === 'prompt');

/** Turns one record into its events, and advances `state`. */
export function eventsOf(record: TranscriptRecord, state: ReaderState): TraceEvent[] {
  state.lastAt = isoTime(record.timestamp) ?? state.lastAt;
  state.folder ??= record.cwd || undefined;
  state.session ||= record.sessionId ?? '';
  const uuid = record.uuid || null;
  const { cwd, gitBranch, isSidechain } = record;
  const at = state.lastAt ?? '';
  const parent = record.type === 'user' ? record.parentUuid : undefined;

  const events = bodiesOf(record, state).map((body, index): TraceEvent => {
    const id = uuid === null ? contentId(body, at, state) : index === 0 ? uuid : `${uuid}:${index}`;
    const place: EventHead = { id, uuid, at };
    if (cwd && body.kind !== 'result') place.cwd = cwd;
    if (gitBranch && body.kind !== 'result') place.branch = gitBranch;
    if (isSidechain) place.sidechain = true;
    if (parent !== undefined && isMessage(body)) place.parent = parent ?? '';
    return Object.assign(place, body);
  });
  return record.type === 'assistant' ? [...events, ...usageOf(record, at)] : events;
}
