import { z } from 'zod';
import type { CallInput, Todo } from '../../../core/event.ts';
import { ends, head } from '../../../core/excerpt.ts';
import { isNamedSecret, REDACTED, redact } from '../../../core/redact.ts';

const MAX_COMMAND_CHARS = 8000;
const MAX_EDIT_CHARS = 600;
const MAX_FIELD_CHARS = 400;
const MAX_OPTION_CHARS = 120;
const MAX_OPTIONS = 8;
const MAX_ARGUMENTS = 64;
const MAX_ITEMS = 1000;
const MAX_TODOS = 40;
/** No system opens a longer one. */
const MAX_PATH_CHARS = 4096;
/** A plan also comes as a session's first message, and is kept alike from there. */
export const MAX_PLAN_CHARS = 6000;

const Fields = z
  .custom<Record<string, unknown>>((raw) => typeof raw === 'object' && raw !== null && !Array.isArray(raw))
  .catch({});
const Edits = z.array(z.object({ old_string: z.string(), new_string: z.string() })).catch([]);
const Todos = z.array(z.object({ content: z.string(), status: z.string() })).catch([]);

type TextField = Exclude<keyof CallInput, 'todos' | 'options'>;

/** Which of our fields each tool's argument fills. */
const FIELDS = new Map<string, TextField>([
  ['command', 'command'],
  ['file_path', 'path'],
  ['notebook_path', 'path'],
  ['path', 'path'],
  ['pattern', 'pattern'],
  ['skill', 'target'],
  ['subagent_type', 'target'],
  ['url', 'target'],
  ['description', 'description'],
  ['old_string', 'before'],
  ['new_string', 'after'],
  ['new_source', 'after'],
  ['content', 'after'],
  ['plan', 'plan'],
]);

function excerptOf(field: TextField, value: string): string {
  if (field === 'command') return ends(value, MAX_COMMAND_CHARS);
  if (field === 'plan') return head(value, MAX_PLAN_CHARS);
  return head(value, field === 'before' || field === 'after' ? MAX_EDIT_CHARS : MAX_FIELD_CHARS);
}

/** An edit repeats the lines around its change. Leaving them out lets a short excerpt show the change. */
function changedLines(before: string, after: string): { old_string: string; new_string: string } {
  const [old, next] = [before.split('\n'), after.split('\n')];
  let start = 0;
  while (start < old.length && old[start] === next[start]) start += 1;
  let end = 0;
  while (start + end < Math.min(old.length, next.length) && old.at(-1 - end) === next.at(-1 - end)) end += 1;
  const changed = (lines: string[]): string => lines.slice(start, lines.length - end).join('\n');
  return { old_string: changed(old), new_string: changed(next) };
}

const bounded = (value: unknown): unknown => (Array.isArray(value) ? value.slice(0, MAX_ITEMS) : value);

/** A tool's arguments by name, with several edits joined into one. Each side of an edit goes through `prepare` whole. */
function argumentsOf(raw: unknown, prepare = (side: string): string => side): Record<string, unknown> {
  const given = Fields.parse(raw);
  const fields = Object.fromEntries(
    Object.keys(given)
      .slice(0, MAX_ARGUMENTS)
      .map((name) => [name, bounded(given[name])]),
  );
  if (!('edits' in fields || 'old_string' in fields)) return fields;
  const edits = Edits.parse(fields.edits ?? [fields]).map((edit) =>
    changedLines(prepare(edit.old_string), prepare(edit.new_string)),
  );
  const joined = (side: 'old_string' | 'new_string'): string => edits.map((edit) => edit[side]).join('\n');
  return { ...fields, old_string: joined('old_string'), new_string: joined('new_string') };
}

function todosOf(tool: string, { todos, subject, taskId, status }: Record<string, unknown>): Todo[] | undefined {
  const brief = (value: unknown): string | undefined =>
    typeof value === 'string' ? head(value, MAX_OPTION_CHARS) : undefined;
  if (tool === 'TaskCreate' || tool === 'TaskUpdate')
    return [{ id: brief(taskId), text: brief(subject), status: brief(status) }];
  if (tool !== 'TodoWrite') return undefined;
  return Todos.parse(todos)
    .slice(0, MAX_TODOS)
    .map((todo) => ({ text: brief(todo.content), status: brief(todo.status) }));
}

function optionValue(name: string, value: string): string {
  const brief = head(value, MAX_OPTION_CHARS);
  return isNamedSecret(name, brief) ? REDACTED : brief;
}

/** What the trace keeps of a tool's input. */
export function readCallInput(tool: string, raw: unknown): CallInput {
  // What marks a changed line as a secret, such as its name or a key's header, may be on a line that is left out.
  const fields = argumentsOf(raw, redact);
  const todos = todosOf(tool, fields);
  if (todos) return { todos };

  const input: CallInput = {};
  const options: [string, string][] = [];
  for (const [name, value] of Object.entries(fields)) {
    const field = FIELDS.get(name);
    if (field && typeof value === 'string') input[field] = excerptOf(field, value);
    else if (typeof value === 'string') options.push([head(name, 60), optionValue(name, value)]);
    else if (typeof value === 'number' || typeof value === 'boolean') options.push([head(name, 60), String(value)]);
  }
  if (options.length > 0) input.options = Object.fromEntries(options.slice(0, MAX_OPTIONS));
  return input;
}

/** A tool's input, uncut and unredacted. It must never be stored. */
export function wholeCallInput(raw: unknown): CallInput {
  const input: CallInput = {};
  for (const [name, value] of Object.entries(argumentsOf(raw))) {
    const field = FIELDS.get(name);
    if (field && typeof value === 'string') input[field] = field === 'path' ? value.slice(0, MAX_PATH_CHARS) : value;
  }
  return input;
}
