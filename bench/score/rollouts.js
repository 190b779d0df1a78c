// A Codex history, for the replay and the scenes. Like the rest of the scorer, it does not use the product's reader.
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { recordOf, textOf } from './history.js';

const STATUS = /^(?:Exit code: |Process exited with code )(-?\d+)|^Process running with session ID (\d+)/m;

const lineOf = (command) => (Array.isArray(command) ? command.at(-1) : command);

/** The thread that a subagent works for. */
const parentOf = (meta) => meta.parent_thread_id ?? meta.source?.subagent?.thread_spawn?.parent_thread_id;

function ended(command, output, exitCode, calls) {
  calls.delete(command.id);
  calls.set(`ended ${command.id}`, true);
  return { ...command, output, exitCode };
}

function started({ call_id: id, name, arguments: given = '{}' }, calls) {
  const input = recordOf(given);
  const command = lineOf(input.cmd ?? input.command);
  const polled = name === 'write_stdin' && calls.get(`process ${input.session_id}`);
  const cwd = resolve(calls.get('cwd') ?? '/', input.workdir ?? '');
  if (polled) calls.set(id, polled);
  else if (command) calls.set(id, { id, command, cwd, printed: '', isEscalated: 'sandbox_permissions' in input });
}

function answered({ call_id: id, output }, calls) {
  const command = calls.get(id);
  const [header, ...rest] = textOf(output).split('Output:\n');
  const [, exitCode, process] = STATUS.exec(header) ?? [];
  if (!command || calls.has(`ended ${command.id}`)) return undefined;
  command.printed += rest.join('Output:\n');
  if (!process) return ended(command, rest.length > 0 ? command.printed : header, exitCode && Number(exitCode), calls);
  calls.set(`process ${process}`, command);
  return undefined;
}

/** What a record shows: `{ prompt }`, `{ reply }`, `{ patch }`, or a command that has ended. `calls` is for it to keep. */
function happeningIn({ type, payload }, calls) {
  const record = payload?.item ?? payload ?? {};
  if (record.cwd && (type === 'session_meta' || type === 'turn_context')) calls.set('cwd', record.cwd);
  if (type === 'response_item') {
    if (record.name === 'apply_patch') return { patch: record.input ?? '' };
    if (record.type === 'function_call') started(record, calls);
    return record.type === 'function_call_output' ? answered(record, calls) : undefined;
  }
  if (/^user_?message$/i.test(record.type)) return { prompt: record.message ?? textOf(record.content) };
  if (/^agent_?message$/i.test(record.type)) return { reply: record.message ?? textOf(record.content) };
  const { call_id: id = record.id, command, cwd = '', aggregated_output: output = '', exit_code: exitCode } = record;
  if (!command || record.source === 'user_shell' || calls.has(`ended ${id}`)) return undefined;
  const known = calls.get(id) ?? { id, command: lineOf(command), cwd: decodeURI(cwd.replace('file://', '')) };
  return ended(known, output, record.status === 'declined' ? undefined : exitCode, calls);
}

function payloadsOf(record, calls) {
  if (record.type === 'compacted') return [{ hook_event_name: 'SessionStart', source: 'compact' }];
  const { prompt, id, command, cwd, output, exitCode } = happeningIn(record, calls) ?? {};
  if (prompt) return [{ hook_event_name: 'UserPromptSubmit', prompt }];
  if (!command) return [];
  const call = { cwd, tool_name: 'Bash', tool_input: { command }, tool_use_id: id };
  const after =
    exitCode === undefined ? [] : [{ hook_event_name: 'PostToolUse', ...call, tool_response: output, exitCode }];
  return [{ hook_event_name: 'PreToolUse', ...call }, ...after];
}

/**
 * A hook looks in the rollout for who drives the session and for an exit code, but the replay writes it only later. So the
 * hook is given a stand-in with just those. Nothing is learned from it, as its command is marked as the person's own.
 */
function located({ exitCode, ...payload }, session, live) {
  const path = join(live, 'hooks', basename(session.file).replace(/\.jsonl$/, '_hooks.jsonl'));
  if (payload.source === 'startup' || exitCode) {
    const item = {
      type: 'CommandExecution',
      id: payload.tool_use_id,
      source: 'user_shell',
      command: [],
      exit_code: exitCode,
    };
    const records = [session.first, { type: 'event_msg', payload: { type: 'item_completed', item } }];
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  }
  return { ...payload, transcript_path: path };
}

function stepsIn(records) {
  const calls = new Map();
  const startedAt = new Map();
  return records.flatMap((record) => {
    const { timestamp, payload } = record;
    if (!startedAt.has(payload?.call_id)) startedAt.set(payload?.call_id, timestamp);
    const { prompt, reply, patch, id, command, cwd, output, exitCode, isEscalated } = happeningIn(record, calls) ?? {};
    const marks = [timestamp, id && startedAt.get(id)];
    if (prompt || reply) return { marks, who: prompt ? 'USER' : 'AGENT', words: prompt ?? reply };
    // What a script ran may have no record of its own.
    const input = payload?.name === 'exec' ? payload.input : patch;
    if (input) return { marks, name: payload.name, cwd: calls.get('cwd'), input, output: '' };
    if (payload?.type === 'custom_tool_call_output') return { marks, who: 'OUTPUT', words: textOf(payload.output) };
    const name = isEscalated ? 'Shell, outside the sandbox,' : 'Shell';
    return command ? { marks, name, cwd, input: command, output, hasFailed: exitCode !== 0 } : [];
  });
}

export const rollouts = {
  folder: 'sessions',
  route: 'POST /v1/hook/codex',
  liveFolder: (home) => home.agents.codex.projects,
  /** A subagent's file is there to be learned from, and starts no session. */
  sessionIn: (file, [first]) =>
    first?.payload?.cwd && !parentOf(first.payload)
      ? { id: first.payload.id, file, cwd: first.payload.cwd, first }
      : undefined,
  isOfSession: (id, _file, { payload = {} }) => [payload.id, payload.session_id, parentOf(payload)].includes(id),
  payloadsOf,
  located,
  stepsIn,
};
