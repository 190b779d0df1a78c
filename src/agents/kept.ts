// How much the trace keeps of each thing, whichever agent recorded it. All that passes through here is redacted.
import type { CallInput, CallResult, EventBody, Reply, Todo, Words } from '../core/event.ts';
import { ends, head, outputExcerpt } from '../core/excerpt.ts';
import { taggedIds } from '../core/lesson.ts';
import { notesIn } from '../core/note.ts';
import { isNamedSecret, REDACTED } from '../core/redact.ts';

const MAX_WORDS_CHARS = 8000;
const MAX_REPLY_CHARS = 8000;
const MAX_COMMAND_CHARS = 8000;
const MAX_PLAN_CHARS = 6000;
const MAX_ERROR_CHARS = 2400;
const MAX_OUTPUT_CHARS = 1000;
const MAX_EDIT_CHARS = 600;
const MAX_FIELD_CHARS = 400;
const MAX_LABEL_CHARS = 200;
const MAX_OPTION_CHARS = 120;
const MAX_OPTIONS = 8;
const MAX_TODOS = 40;

/** What a tool that drives the client puts before the person's words. No HTML element has such a name. */
const BANNERS = /^(?:<(?!pasted_content|user-memory-input)([a-z]+[_-][\w-]+)(?: [^>]{0,200})?>[^]*?<\/\1>\s*)+/;

export function keptWords(via: Words['via'], said: string, extra: Partial<Words> = {}): Words[] {
  const text = said.trim().replace(BANNERS, '');
  return text ? [{ kind: 'words', via, text: ends(text, MAX_WORDS_CHARS), ...extra }] : [];
}

/** The question that `answer` was given to. */
export function keptQuestion(asked: string, options: string[], answer: string): Words['question'] {
  const picked = options.reduce((rest, label) => rest.replace(label, ''), answer).replace(/[\s,]/g, '') === '';
  return {
    text: head(asked, MAX_FIELD_CHARS),
    options: options.map((label) => head(label, MAX_LABEL_CHARS)),
    picked: picked || options.includes(answer),
  };
}

export function keptReply(said: string): Reply[] {
  const text = said.trim();
  if (!text) return [];
  const notes = notesIn(text).map((note) => head(note, MAX_FIELD_CHARS));
  return [{ kind: 'reply', text: ends(text, MAX_REPLY_CHARS), ...(notes.length > 0 && { notes }) }];
}

export const keptPlan = (plan: string): string => head(plan, MAX_PLAN_CHARS);

/** Of what a hook added to the context, only which lessons it named. */
export function keptReceipt(context: string): EventBody[] {
  const lessons = taggedIds(context);
  return lessons.length > 0 ? [{ kind: 'receipt', lessons }] : [];
}

/** An edit repeats the lines around its change. Leaving them out lets a short excerpt show the change. */
export function changedLines(before: string, after: string): [before: string, after: string] {
  const [old, next] = [before.split('\n'), after.split('\n')];
  let start = 0;
  while (start < old.length && old[start] === next[start]) start += 1;
  let end = 0;
  while (start + end < Math.min(old.length, next.length) && old.at(-1 - end) === next.at(-1 - end)) end += 1;
  const changed = (lines: string[]): string => lines.slice(start, lines.length - end).join('\n');
  return [changed(old), changed(next)];
}

export type TextField = Exclude<keyof CallInput, 'todos' | 'options'>;

function excerptOf(field: TextField, value: string): string {
  if (field === 'command') return ends(value, MAX_COMMAND_CHARS);
  if (field === 'plan') return keptPlan(value);
  return head(value, field === 'before' || field === 'after' ? MAX_EDIT_CHARS : MAX_FIELD_CHARS);
}

function optionValue(name: string, value: string): string {
  const brief = head(value, MAX_OPTION_CHARS);
  return isNamedSecret(name, brief) ? REDACTED : brief;
}

/** `fields` says which of our fields each of the tool's arguments fills. The others become options. */
export function keptInput(given: Record<string, unknown>, fields: ReadonlyMap<string, TextField>): CallInput {
  const input: CallInput = {};
  const options: [string, string][] = [];
  for (const [name, value] of Object.entries(given)) {
    const field = fields.get(name);
    if (field && typeof value === 'string') input[field] = excerptOf(field, value);
    else if (options.length >= MAX_OPTIONS) continue;
    else if (typeof value === 'string') options.push([head(name, 60), optionValue(name, value)]);
    else if (typeof value === 'number' || typeof value === 'boolean') options.push([head(name, 60), String(value)]);
  }
  if (options.length > 0) input.options = Object.fromEntries(options);
  return input;
}

export function keptTodos(todos: Partial<Record<keyof Todo, unknown>>[]): Todo[] {
  const brief = (value: unknown): string | undefined =>
    typeof value === 'string' ? head(value, MAX_OPTION_CHARS) : undefined;
  return todos
    .slice(0, MAX_TODOS)
    .map(({ id, text, status }) => ({ id: brief(id), text: brief(text), status: brief(status) }));
}

/** A call that worked. What a command printed may still show a failure that a pipe hid. */
export const keptSuccess = (output: string, isCommand: boolean): CallResult => ({
  outcome: 'ok',
  output: isCommand ? outputExcerpt(output, MAX_OUTPUT_CHARS) : head(output, MAX_FIELD_CHARS),
});

export const keptFailure = (output: string, exitCode?: number): CallResult => ({
  outcome: 'failed',
  ...(exitCode !== undefined && { exitCode }),
  output: outputExcerpt(output, MAX_ERROR_CHARS),
});

/** Two parts of one command's output, as one. */
export function joinedOutput(earlier: string, later: string): string {
  const whole = `${earlier}\n${later}`.trim();
  return whole.length > 2 * MAX_ERROR_CHARS ? outputExcerpt(whole, MAX_ERROR_CHARS) : whole;
}
