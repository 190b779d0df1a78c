// How a call begins: as the model made it, or as a script of its spells it out.
import { z } from 'zod';
import { unlessThrown } from '../../../core/errors.ts';
import { type CallInput, partId } from '../../../core/event.ts';
import { hashOf } from '../../../core/hash.ts';
import { baseName, isOnWindows, resolvePath } from '../../../core/paths.ts';
import { redact } from '../../../core/redact.ts';
import { shellWord } from '../../../shell/quote.ts';
import { changedLines, keptInput, keptTodos, type TextField } from '../../kept.ts';
import { Fields } from '../../records.ts';
import { changesIn, type FileChange, sideOf } from '../patch.ts';
import { PATCH, POWERSHELL, SHELL } from '../tools.ts';
import type { ToolCall } from './records.ts';
import { callsIn } from './script.ts';
import { type Entry, type OpenCall, type Rollout, remember } from './state.ts';

const MAX_OPEN_CALLS = 120;
/** Enough of a diff for the excerpts that are kept of it. */
const MAX_DIFF_CHARS = 4000;

const SHELL_TOOLS = new Set(['exec_command', 'shell_command', 'shell', 'container.exec']);
const FIELDS = new Map<string, TextField>([
  ['command', 'command'],
  ['path', 'path'],
  ['pattern', 'pattern'],
  ['agent_type', 'target'],
  ['url', 'target'],
  ['task_name', 'description'],
  ['description', 'description'],
]);
const EDIT_FIELDS = new Map<string, TextField>([
  ['path', 'path'],
  ['before', 'before'],
  ['after', 'after'],
]);

const Words = z.array(z.string()).catch([]);
const Steps = z.array(z.object({ step: z.string(), status: z.string() })).catch([]);
const Questions = z.array(z.object({ options: z.array(z.object({ label: z.string() })).catch([]) })).catch([]);

export const callEntry = (callId: string, tool: string, input: CallInput, cwd?: string): Entry => ({
  kind: 'call',
  key: callId,
  callId,
  tool,
  input,
  ...(cwd && { cwd }),
});

export const otherInput = (fields: Record<string, unknown>): CallInput => keptInput(fields, FIELDS);

function open(rollout: Rollout, call: OpenCall): void {
  remember(rollout.open, call, MAX_OPEN_CALLS);
}

/** The line that a shell was given, or else the program with its arguments. */
export function lineOf(words: string[]): string {
  const [program = '', ...args] = words;
  const isShell = /(?:sh|powershell)(?:\.exe)?$/i.test(program) && /^-(?:l?c|Command)$/i.test(args.at(-2) ?? '');
  if (isShell) return args.at(-1) ?? '';
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : shellWord(word))).join(' ');
}

/** `shell` is the program that ran it, where Codex says. */
export function commandEntry(id: string, command: string, fields: Record<string, unknown>, rollout: Rollout): Entry {
  const { workdir, shell, sandbox_permissions, with_escalated_permissions, timeout_ms } = fields;
  const cwd = typeof workdir === 'string' && workdir ? resolvePath(rollout.cwd ?? '/', workdir) : rollout.cwd;
  const isPowerShell = typeof shell === 'string' ? /powershell|pwsh/i.test(shell) : isOnWindows(cwd ?? '');
  const input = otherInput({ command, sandbox_permissions, with_escalated_permissions, timeout_ms });
  return callEntry(id, isPowerShell ? POWERSHELL : SHELL, input, cwd);
}

/** What marks a changed line as a secret, such as its name or a key's header, may be on a line around it. */
function editOf({ change, path, diff }: FileChange): CallInput {
  const end = diff.length > MAX_DIFF_CHARS ? diff.indexOf('\n', MAX_DIFF_CHARS) : -1;
  const hunks = (end < 0 ? diff : diff.slice(0, end))
    .split(/^@@.*/m)
    .map((hunk) => changedLines(redact(sideOf(hunk, ' -')), redact(sideOf(hunk, ' +'))));
  const joined = (side: 0 | 1): string => hunks.flatMap((hunk) => hunk[side] || []).join('\n');
  return keptInput({ path, ...(change === 'update' && { before: joined(0) }), after: joined(1), change }, EDIT_FIELDS);
}

export function patchEntries(id: string, changes: FileChange[], rollout: Rollout, cwd = rollout.cwd): Entry[] {
  return changes.map((change, index) => {
    const own = index === 0 ? id : partId(id, index);
    open(rollout, { id: own, by: id, kind: 'patch', keys: [hashOf(baseName(change.path))] });
    return callEntry(own, PATCH, editOf(change), cwd);
  });
}

function patchCall(id: string, patch: string, rollout: Rollout, cwd?: string): Entry[] {
  const changes = changesIn(patch);
  if (changes.length > 0) return patchEntries(id, changes, rollout, cwd);
  open(rollout, { id, by: id, kind: 'patch' });
  return [callEntry(id, PATCH, {})];
}

/** Codex applies a patch itself when a command asks for it. */
const isPatchCommand = (command: string): boolean => /^(?:cd \S+ && )?apply_?patch\b/.test(command);

function shellCall(id: string, fields: Record<string, unknown>, rollout: Rollout): Entry[] {
  const given = fields.cmd ?? fields.command;
  const words = Words.parse(given);
  const command = typeof given === 'string' ? given : lineOf(words);
  const entry = commandEntry(id, command, { shell: words[0], ...fields }, rollout);
  if (isPatchCommand(command)) return patchCall(id, command, rollout, entry.cwd);
  open(rollout, { id, by: id, kind: 'command' });
  return [entry];
}

/**
 * Only the script says that a command left the sandbox, and only its output shows one that the sandbox or a hook stopped.
 * A command that the script works out as it runs is read from the record of its ending instead.
 */
function scriptCall(id: string, script: string, rollout: Rollout): Entry[] {
  const calls = callsIn(script);
  const entries = calls.flatMap(({ tool, fields }, index) => {
    const command = fields.get('cmd') ?? fields.get('command');
    const isPlain = command && !isPatchCommand(command) && (!fields.has('workdir') || fields.get('workdir'));
    if (!SHELL_TOOLS.has(tool) || !isPlain) return [];
    open(rollout, { id: partId(id, index), by: id, kind: 'command', keys: [hashOf(command)] });
    return commandEntry(partId(id, index), command, Object.fromEntries(fields), rollout);
  });
  const isSole = entries.length === 1 && calls.filter(({ tool }) => tool !== 'update_plan').length === 1;
  open(rollout, { id, by: id, kind: 'script', ...(isSole && { sole: entries[0]?.key }) });
  return entries;
}

/** A poll is no call of its own: its output is more of the command's or script's. */
function poll(id: string, handle: string, typed: unknown, rollout: Rollout): Entry[] {
  const polled = rollout.open.findLast((call) => call.handle === handle)?.by;
  for (const call of rollout.open.filter(({ by }) => by === polled)) {
    call.by = id;
    if (typeof typed === 'string' && typed.includes('\x03')) call.fate = 'cancelled';
  }
  return [];
}

export function callEntries(call: ToolCall, rollout: Rollout): Entry[] {
  const { call_id: id, name, namespace = '', input } = call;
  const fields = call.arguments ? Fields.parse(unlessThrown(() => JSON.parse(call.arguments ?? ''))) : call.action;
  const tool = namespace.startsWith('mcp__') ? `${namespace.replace(/_+$/, '')}__${name.replace(/^_/, '')}` : name;
  if (SHELL_TOOLS.has(tool)) return shellCall(id, fields, rollout);
  if (tool === PATCH) return patchCall(id, input ?? String(fields.input), rollout);
  if (tool === 'exec') return scriptCall(id, input ?? '', rollout);
  if (tool === 'write_stdin') return poll(id, `process ${String(fields.session_id)}`, fields.chars, rollout);
  if (tool === 'wait' && 'cell_id' in fields) return poll(id, `cell ${String(fields.cell_id)}`, '', rollout);

  const keys = Questions.parse(fields.questions).flatMap(({ options }) => options.map(({ label }) => hashOf(label)));
  open(rollout, tool === 'request_user_input' ? { id, by: id, kind: 'question', keys } : { id, by: id, kind: 'other' });
  if (tool !== 'update_plan') return [callEntry(id, tool, otherInput(fields))];
  const todos = keptTodos(Steps.parse(fields.plan).map(({ step, status }) => ({ text: step, status })));
  return [callEntry(id, tool, { todos })];
}
