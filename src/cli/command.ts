import type { Api } from '../core/api/index.ts';
import { Problem } from '../core/errors.ts';
import { plain } from '../core/text.ts';
import type { Home } from '../home/paths.ts';
import { print } from './terminal.ts';

/** What a command is run with. `Options` are its own flags, beside the common ones that it declares. */
export interface Invocation<Options = object> {
  args: string[];
  options: Options & { json?: boolean; yes?: boolean; project?: string };
  home: Home;
  api: Api;
  /** The project that `-p` or the current folder picks, as the API takes it. */
  place: { project?: string; cwd: string };
}

/** What a command's file exports. A command that returns a number exits with it. */
export interface CommandModule {
  run(invocation: Invocation<never>): Promise<number | void>;
}

/** Prints `data` as JSON under `--json`, and otherwise the lines that `describe` makes of it. */
export function report<Data>({ options }: Invocation, data: Data, describe: (data: Data) => string[]): void {
  if (!options.json) return print(...describe(data));
  // JSON leaves C1 control characters as they are, and a terminal obeys them.
  const escaped = (control: string): string => `\\u00${control.charCodeAt(0).toString(16)}`;
  print(JSON.stringify(data, null, 2).replace(/[\u007f-\u009f]/g, escaped));
}

/** Takes an id as it is printed: `41`, `#41` or `[#41]`. */
export function lessonId(typed = ''): number {
  const [, id] = /^\[?#?([1-9]\d{0,14})\]?$/.exec(typed) ?? [];
  if (id) return Number(id);
  throw new Problem('bad_id', `"${typed}" is not a lesson's id, which is a number such as 41.`, 400);
}

export const isInteractive = (): boolean => process.stdin.isTTY === true && process.stdout.isTTY === true;

/** Asks before something is changed. `--yes` answers for a script, which otherwise gets an error and no change. */
export async function confirm({ options }: Invocation, question: string): Promise<boolean> {
  if (options.yes) return true;
  if (!isInteractive() || options.json)
    throw new Problem('needs_yes', `${question} There is nobody to ask here: pass --yes to go ahead.`, 400);
  const prompts = await import('@clack/prompts');
  return (await prompts.confirm({ message: plain(question), initialValue: false })) === true;
}
