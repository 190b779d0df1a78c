import { z } from 'zod';
import type { CallInput, Todo } from '../../../core/event.ts';
import { redact } from '../../../core/redact.ts';
import { changedLines, keptInput, keptTodos, type TextField } from '../../kept.ts';
import { Fields } from '../../records.ts';

const MAX_ARGUMENTS = 64;
const MAX_ITEMS = 1000;
/** No system opens a longer one. */
const MAX_PATH_CHARS = 4096;

const Edits = z.array(z.object({ old_string: z.string(), new_string: z.string() })).catch([]);
const Todos = z.array(z.object({ content: z.string(), status: z.string() })).catch([]);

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
  const joined = (side: 0 | 1): string => edits.map((edit) => edit[side]).join('\n');
  return { ...fields, old_string: joined(0), new_string: joined(1) };
}

function todosOf(tool: string, { todos, subject, taskId, status }: Record<string, unknown>): Todo[] | undefined {
  if (tool === 'TaskCreate' || tool === 'TaskUpdate') return keptTodos([{ id: taskId, text: subject, status }]);
  if (tool !== 'TodoWrite') return undefined;
  return keptTodos(Todos.parse(todos).map((todo) => ({ text: todo.content, status: todo.status })));
}

/** What the trace keeps of a tool's input. */
export function readCallInput(tool: string, raw: unknown): CallInput {
  // What marks a changed line as a secret, such as its name or a key's header, may be on a line that is left out.
  const fields = argumentsOf(raw, redact);
  const todos = todosOf(tool, fields);
  return todos ? { todos } : keptInput(fields, FIELDS);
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
