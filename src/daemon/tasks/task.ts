import type { Store } from '../../store/store.ts';

/** Heavy work that only reads the store and returns plain data, so that it can run on another thread. */
export interface Task<Input = unknown, Output = unknown> {
  /** How another thread is asked for it. */
  id: string;
  run(store: Store, input: Input): Promise<Output>;
}

type Body<Input, Output> = (store: Store, input: Input) => Output;
type Loader<Name extends PropertyKey, Input, Output> = () => Promise<Record<Name, Body<Input, Output>>>;
type Tasks<Table> = {
  [Name in keyof Table]: Table[Name] extends Loader<Name, infer Input, infer Output> ? Task<Input, Output> : never;
};

/**
 * A feature's tasks, each named after the function that does it and given as an import of that function's file.
 * The file is loaded only by the thread that runs the task.
 */
export function defineTasks<Table extends Record<string, () => Promise<object>>>(
  feature: string,
  table: Table,
): Tasks<Table> {
  const tasks = Object.entries(table).map(([name, load]): [string, Task] => [
    name,
    {
      id: `${feature}.${name}`,
      async run(store, input) {
        const body: Body<unknown, unknown> = Reflect.get(await load(), name);
        // One transaction, so that all its reads see one state.
        return store.transaction(() => body(store, input));
      },
    },
  ]);
  return Object.fromEntries(tasks) as Tasks<Table>;
}
