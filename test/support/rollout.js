// Writes invented sessions as Codex does, in either of its formats.

import { randomUUID } from 'node:crypto';
import { codex } from '../../src/agents/codex/index.ts';
import { assembleSession } from '../../src/agents/session.ts';

const FIRST_DAY = Date.UTC(2026, 2, 1, 9);
const DAY_MS = 86_400_000;
const ITEMS = {
  user_message: 'UserMessage',
  agent_message: 'AgentMessage',
  exec_command_end: 'CommandExecution',
  patch_apply_end: 'FileChange',
  mcp_tool_call_end: 'McpToolCall',
};

/** Codex's ids begin with their time. */
const idAt = (time) => time.toString(16).padStart(12, '0').replace(/.{8}/, '$&-') + randomUUID().slice(13);

/** An event of a legacy file, as a paginated one has it. */
function asItem({ type, call_id: id = randomUUID(), message, invocation, result, ...fields }) {
  const content = message === undefined ? undefined : [{ type: 'text', text: message }];
  const item = { type: ITEMS[type], id, content, ...invocation, result: result?.Ok, ...fields };
  return { type: 'item_completed', item: { ...item, cwd: fields.cwd && `file://${encodeURI(fields.cwd)}` } };
}

/** What the model is told of a command. One with a `process` still runs. */
export const commandOutput = (output, { exit = 0, process } = {}) =>
  `Chunk ID: 1a\nWall time: 0.1 seconds\nProcess ${process ? `running with session ID ${process}` : `exited with code ${exit}`}\nOutput:\n${output}`;

/**
 * `rollout({ day: 2 }).says('…').runs('npm tset', { fails: '…' }).runs('npm test')`; `day` counts from 1 March 2026.
 * `meta` goes on its first record, and `suffix` on the name of its file, as after a rewind.
 */
export function rollout({ day = 1, folder = '/work/shop', format = 'paginated', meta, suffix = '', ...given } = {}) {
  let time = FIRST_DAY + (day - 1) * DAY_MS;
  const { id = idAt(time) } = given;
  const began = new Date(time).toISOString();
  const records = [];
  const nextCall = () => `call_${randomUUID().slice(0, 8)}`;

  const self = {
    id,
    folder,
    records,
    /** Below Codex's folder. */
    path: `sessions/${began.slice(0, 10).replaceAll('-', '/')}/rollout-${began.slice(0, 19).replaceAll(':', '-')}-${id}${suffix}.jsonl`,
    record(type, payload, ms = 1000) {
      time += ms;
      records.push({ timestamp: new Date(time).toISOString(), type, payload });
      return self;
    },
    event: (type, fields) => self.record('event_msg', { type, ...fields }),
    response: (type, fields) => self.record('response_item', { type, ...fields }),
    /** A message that only the model sees. */
    injects: (role, text, fields) =>
      self.response('message', { role, content: [{ type: 'input_text', text }], ...fields }),
    starts: (fields, cwd = folder) =>
      self.event('task_started', { turn_id: idAt(time), ...fields }).record('turn_context', { cwd, model: 'gpt-test' }),
    says: (message, turn) => self.starts(turn).injects('user', message).event('user_message', { message }),
    replies: (message) => self.event('agent_message', { message }).injects('assistant', message),
    interrupts: () => self.event('turn_aborted', { reason: 'interrupted' }),
    /** Any tool, with a text or an object for its input. `between` gets the call's id, and writes what precedes the output. */
    uses(name, input, output, { between, ...fields } = {}) {
      const call_id = nextCall();
      const [type, given] =
        typeof input === 'string'
          ? ['custom_tool_call', { input }]
          : ['function_call', { arguments: JSON.stringify(input) }];
      self.response(type, { name, ...fields, ...given, call_id });
      between?.(call_id);
      return self.response(`${type}_output`, { call_id, output });
    },
    /** The record of a command's ending. Without a `call_id`, it is one that a script started. */
    ends: (cmd, { prints = '', fails, exit = fails === undefined ? 0 : 1, cwd = folder, ...fields } = {}) =>
      self.event('exec_command_end', {
        call_id: `exec-${randomUUID()}`,
        command: ['/bin/bash', '-lc', cmd],
        cwd,
        status: exit === 0 ? 'completed' : 'failed',
        aggregated_output: fails ?? prints,
        exit_code: exit,
        ...fields,
      }),
    /** The outcome is `{ prints }` or `{ fails, exit }`; the rest are the tool's arguments. */
    runs: (cmd, { prints = '', fails, exit = fails === undefined ? 0 : 1, ...input } = {}) =>
      self.uses('exec_command', { cmd, ...input }, commandOutput(fails ?? prints, { exit }), {
        between: (call_id) => format === 'paginated' && self.ends(cmd, { call_id, prints, fails, exit }),
      }),
    /** Code mode. The outcome is `{ prints }` or `{ throws }`. */
    scripts: (code, { prints = '', throws, between } = {}) =>
      self.uses(
        'exec',
        code,
        [
          { type: 'input_text', text: `Script ${throws ? 'failed' : 'completed'}\nWall time 0.1 seconds\nOutput:\n` },
          { type: 'input_text', text: throws ? `Script error:\n${throws}` : prints },
        ],
        { between },
      ),
    patches: (body, { fails } = {}) =>
      self.uses(
        'apply_patch',
        `*** Begin Patch\n${body}\n*** End Patch`,
        fails ?? 'Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess.',
      ),
    /** Begins the file as a fork or subagent does. */
    copies(parent) {
      for (const { type, payload } of parent.records) self.record(type, payload, 0);
      return self;
    },
    /** The same records in the other format are what a migration leaves. */
    text: (as = format) =>
      records
        .map(({ timestamp, type, payload }, index) => {
          if (as === 'legacy') return { timestamp, type, payload };
          const ordinal = (meta?.history_base?.end_ordinal_exclusive ?? 0) + index;
          return {
            timestamp,
            ordinal,
            type,
            payload: type === 'event_msg' && ITEMS[payload.type] ? asItem(payload) : payload,
          };
        })
        .map((record) => `${JSON.stringify(record)}\n`)
        .join(''),
    /** As detectors get it, with the other files of its session. */
    session: (...others) =>
      assembleSession(
        { id, agent: codex.name, folder, root: folder },
        [self, ...others].map((each) => threadOf(each.text())),
      ),
  };
  return self.record('session_meta', { id, cwd: folder, source: 'cli', git: { branch: 'main' }, ...meta }, 0);
}

/** The reader's state is saved and loaded at every line, as it may be at any. */
export function threadOf(text) {
  let state = { session: '', openCalls: [] };
  const events = new Map();
  for (const line of text.trimEnd().split('\n')) {
    for (const event of codex.transcripts.eventsIn(line, state)) events.set(event.id, event);
    state = JSON.parse(JSON.stringify(state));
  }
  return { name: state.subagent ?? '', events: [...events.values()], state };
}
