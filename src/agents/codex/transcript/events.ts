import type { EventHead, TraceEvent } from '../../../core/event.ts';
import { hashOf } from '../../../core/hash.ts';
import { pathWithin } from '../../../core/paths.ts';
import type { ReaderState } from '../../agent.ts';
import { keptReceipt, keptReply } from '../../kept.ts';
import { isoTime } from '../../records.ts';
import { callEntries } from './calls.ts';
import { withoutWrites } from './output.ts';
import { type Meta, type Payload, parseRecord, type RolloutRecord, textOf } from './records.ts';
import { commandEnded, mcpEnded, outputEntries, patchEnded } from './results.ts';
import { driverOf, messageIn, parentOf } from './speaker.ts';
import { type Entry, type Rollout, remember } from './state.ts';

/** As far back as a rewind is followed in a legacy file. */
const MAX_PROMPTS = 50;
/** A copy is written in one go. */
const COPYING_MS = 5000;
const ID_TIME_CHARS = 13;
/** Codex notes the branch only as a thread starts. */
const CHANGES_BRANCH = /\b(?:checkout|switch)\b/;

type PayloadOf<Type> = Extract<Payload, { type: Type }>;

function begin(meta: Meta, time: number, state: ReaderState, rollout: Rollout): Entry[] {
  const { id, history_base: base } = meta;
  const copy = { at: time, end: meta.subagent_history_start_ordinal };
  if (rollout.thread === '') {
    const parent = parentOf(meta);
    Object.assign(state, { session: parent ?? id }, parent && { subagent: id });
    Object.assign(rollout, { thread: id, driver: driverOf(meta), cwd: meta.cwd, branch: meta.git?.branch });
    state.folder ??= meta.cwd || undefined;
    if (meta.forked_from_id && !base) rollout.copy = copy;
    // A fork has this mark too, but nothing before it in its own session.
    return base ? [{ kind: 'rewind', to: base.end_ordinal_exclusive }] : [];
  }
  if (id === rollout.thread) rollout.branch = meta.git?.branch;
  else rollout.copy ??= copy;
  return [];
}

/**
 * A migration marks all of a subagent's file as copied, so the mark alone would lose its work. Ids begin with their time,
 * which shows the first turn that is the thread's own.
 */
function isCopied({ ordinal = 0, payload }: RolloutRecord, time: number, rollout: Rollout): boolean {
  const { copy, thread } = rollout;
  if (!copy) return false;
  const turn = (payload?.type === 'task_started' && payload.turn_id) || '';
  const isOwnTurn = turn.length === thread.length && turn >= thread.slice(0, ID_TIME_CHARS);
  if (isOwnTurn || ordinal >= (copy.end ?? Infinity) || time > copy.at + COPYING_MS) rollout.copy = undefined;
  return rollout.copy !== undefined;
}

function promptEntries(prompt: string, at: string, rollout: Rollout): Entry[] {
  if (rollout.driver === 'agent' || rollout.turnBy === 'review') return [];
  remember(rollout.prompts, at, MAX_PROMPTS);
  return rollout.driver === 'person' && !rollout.turnBy ? messageIn(prompt) : [{ kind: 'scripted' }];
}

/** Before Codex labelled them, a hook's words were the only ones to the model that began with no tag. */
function receiptEntries(message: PayloadOf<'message'>): Entry[] {
  const kinds = message.internal_chat_message_metadata_passthrough?.content_item_kinds;
  const ofHooks = (message.role === 'developer' ? (message.content ?? []) : []).filter((part, index) =>
    kinds ? kinds[index] === 'hooks.additional_context' : !part?.text?.startsWith('<'),
  );
  return keptReceipt(textOf(ofHooks));
}

/** The count is repeated whenever the limits of the account change. */
function usageEntries({ info }: PayloadOf<'token_count'>, rollout: Rollout): Entry[] {
  const total = info?.total_token_usage.total_tokens;
  if (!info || total === rollout.tokens) return [];
  rollout.tokens = total;
  const { input_tokens: all, output_tokens: output, ...cache } = info.last_token_usage;
  const { cached_input_tokens: cacheRead, cache_write_input_tokens: cacheWrite } = cache;
  const input = Math.max(0, all - cacheRead - cacheWrite);
  const model = rollout.model ?? '';
  return all + output > 0
    ? [{ kind: 'usage', key: `usage:${total}`, model, input, output, cacheRead, cacheWrite }]
    : [];
}

/** A thread can be resumed in another folder, and then works there. */
function enter(turn: PayloadOf<'turn_context'>, state: ReaderState, rollout: Rollout): Entry[] {
  const { cwd, model, sandbox_policy: sandbox } = turn;
  Object.assign(rollout, { model, isReadOnly: (sandbox?.type ?? sandbox?.mode) === 'read-only' });
  if (!cwd) return [];
  rollout.cwd = cwd;
  state.folder ??= cwd;
  if (state.subagent || pathWithin(state.folder, cwd) !== undefined) return [];
  state.movesTo = cwd;
  rollout.branch = undefined;
  return [];
}

function entriesOf(payload: Payload, at: string, state: ReaderState, rollout: Rollout): Entry[] {
  switch (payload.type) {
    case 'turn_context':
      return enter(payload, state, rollout);
    case 'task_started':
      if (rollout.turnBy !== 'review')
        rollout.turnBy = payload.turn_attribution?.turn_trigger === 'exec' ? 'script' : undefined;
      return [];
    case 'entered_review_mode':
    case 'EnteredReviewMode':
      rollout.turnBy = 'review';
      return [rollout.driver === 'person' ? { kind: 'command', name: 'review' } : { kind: 'scripted' }];
    case 'exited_review_mode':
    case 'ExitedReviewMode':
      rollout.turnBy = undefined;
      return [];
    case 'user_message':
    case 'UserMessage':
      return promptEntries(payload.message ?? textOf(payload.content), at, rollout);
    case 'agent_message':
    case 'AgentMessage':
    case 'Plan':
      return keptReply(payload.message ?? payload.text ?? textOf(payload.content));
    case 'function_call':
    case 'custom_tool_call':
    case 'local_shell_call':
      return callEntries(payload, rollout);
    case 'function_call_output':
    case 'custom_tool_call_output':
      return outputEntries(payload.call_id, textOf(payload.output), rollout);
    case 'exec_command_end':
    case 'CommandExecution':
      return commandEnded(payload, rollout);
    case 'patch_apply_end':
    case 'FileChange':
      return patchEnded(payload, rollout);
    case 'mcp_tool_call_end':
    case 'McpToolCall':
      return mcpEnded(payload, rollout);
    case 'turn_aborted':
      rollout.turnBy = undefined;
      return payload.reason === 'interrupted' && rollout.driver === 'person' ? [{ kind: 'interrupt' }] : [];
    case 'thread_rolled_back': {
      const [since] = rollout.prompts.splice(Math.max(0, rollout.prompts.length - payload.num_turns));
      return since ? [{ kind: 'rewind', since }] : [];
    }
    case 'compacted':
      return [{ kind: 'compaction' }];
    case 'message':
      return receiptEntries(payload);
    case 'token_count':
      return usageEntries(payload, rollout);
    case 'session_meta':
      return [];
  }
}

/** A migration keeps each record's time and each call's id, but neither its line nor the ids of messages. */
function eventOf({ key, ...entry }: Entry, at: string, place: number | undefined, rollout: Rollout): TraceEvent {
  if (!key) rollout.unnamed = [at, rollout.unnamed?.[0] === at ? rollout.unnamed[1] + 1 : 0];
  const id = hashOf(`${rollout.thread} ${key ?? String(rollout.unnamed)}`);
  const head: EventHead = { id, uuid: id, at };
  if (rollout.driver === 'agent') head.sidechain = true;
  if (entry.kind === 'result' && rollout.isReadOnly) Object.assign(entry, withoutWrites(entry));
  if (entry.kind === 'result' || entry.kind === 'usage') return Object.assign(head, entry);

  const { cwd: start = '', branch } = rollout;
  if (start) head.cwd = start;
  if (branch && pathWithin(start, entry.cwd ?? start) !== undefined) head.branch = branch;
  if (entry.kind === 'words') head.place = place;
  if (entry.kind === 'call' && CHANGES_BRANCH.test(entry.input.command ?? '')) rollout.branch = undefined;
  return Object.assign(head, entry);
}

export function eventsIn(line: string, state: ReaderState<Rollout>): TraceEvent[] {
  state.own ??= { thread: '', driver: 'person', prompts: [], open: [], ended: [] };
  const rollout = state.own;
  const record = parseRecord(line, (call) => rollout.open.some(({ by }) => by === call));
  state.lastAt = isoTime(record.timestamp) ?? state.lastAt;
  const { payload } = record;
  if (!payload) return [];
  const at = state.lastAt ?? '';
  const time = Date.parse(at) || 0;
  const isMeta = payload.type === 'session_meta';
  if (!isMeta && (rollout.driver === 'codex' || isCopied(record, time, rollout))) return [];
  const entries = isMeta ? begin(payload, time, state, rollout) : entriesOf(payload, at, state, rollout);
  return entries.map((entry) => eventOf(entry, at, record.ordinal, rollout));
}
