import type { Todo } from '../../core/event.ts';
import type { Call } from '../../core/session.ts';
import { oneLine } from '../../core/text.ts';

/** The agent's to-do list as it last stood. */
export function todosAfter(calls: Call[]): { done: string[]; open: string[] } {
  let written: Todo[] = [];
  const tasks = new Map<string, Todo>();
  for (const { action, input, result, sidechain } of calls) {
    if (!input.todos || result?.outcome !== 'ok') continue;
    const [todo = {}] = input.todos;
    // A subagent has a written list of its own, but shares the session's tasks.
    if (action === 'set-todos') written = sidechain ? written : input.todos;
    else if (action === 'add-todo') tasks.set(/#(\w+)/.exec(result.output)?.[1] ?? String(tasks.size + 1), todo);
    else if (todo.id !== undefined) {
      const known = tasks.get(todo.id);
      tasks.set(todo.id, { text: todo.text ?? known?.text, status: todo.status ?? known?.status });
    }
  }
  const all = [...written, ...tasks.values()].filter(({ status }) => status !== 'deleted');
  const textsOf = (todos: Todo[]): string[] => todos.flatMap(({ text }) => (text ? oneLine(text) : []));
  return {
    done: textsOf(all.filter(({ status }) => status === 'completed')),
    open: textsOf(all.filter(({ status }) => status !== 'completed')),
  };
}
