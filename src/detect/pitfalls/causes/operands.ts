import type { NamedCommand } from '../../work/commands.ts';
import type { Failure } from '../failure.ts';

const NOT_THERE =
  /o such file or directory|ENOENT|did not match any file|unknown revision or path|directory not found|file or directory not found|[Cc]annot find (?:the )?path|does not exist|Could not open input file|Cannot find module '[./A-Z]|No files matching|No test files found|couldn't read/;

export interface MissingOperand {
  /** As it was typed. */
  operand: string;
  /** Absent for a file tool. */
  culprit?: NamedCommand;
  line: string;
}

/** The paths among a command's arguments, those quoted in an inline script included. */
function pathsTypedIn({ program, args, words, writes }: NamedCommand): string[] {
  const typed = [...words.slice(0, 1).filter((word) => word.includes('/')), ...args, ...writes].flatMap((word) =>
    /[\s(]/.test(word) ? (word.match(/(?<=['"])[\w.@-]{1,80}(?:\/[\w.@-]{1,80}){1,20}(?=['"])/g) ?? []) : word,
  );
  const takesOnlyPaths = /^(?:cd|pushd|ls|cat|find|git|grep|rg)$/.test(program);
  return typed
    .map((word) => word.replace(/\/\.\.\.$|\/$|::.*/, ''))
    .filter((word) => /^[\w.@/~]/.test(word) && !/^\.+$|\w\.\.+\w/.test(word) && (takesOnlyPaths || /[./]/.test(word)));
}

/** The whole path or its end, as when a tool prints it made absolute. */
function mentions(line: string, path: string): boolean {
  return line.split(/[\s'"`‘’:,()]+/).some((word) => {
    const named = word.replace(/\/?\.*$/, '');
    return named === path || named.endsWith(`/${path}`);
  });
}

/** The path that a call was given and could not find. One that only the output names was not the agent's guess. */
export function missingOperand({ call, said, commands }: Failure): MissingOperand | undefined {
  if (call.input.path !== undefined) {
    const [line] = /^(?:File|Path|Directory) does not exist/.exec(said) ?? [];
    return line === undefined ? undefined : { operand: call.input.path, line };
  }
  if (!NOT_THERE.test(said)) return undefined;
  for (const line of said.split('\n').filter((each) => NOT_THERE.test(each))) {
    // An interpreter starts its complaint with its own path.
    const complaint = line.replace(/\\+/g, '/').replace(/^\S+: (?=.+: )/, '');
    for (const culprit of commands) {
      const operand = pathsTypedIn(culprit).find((path) => mentions(complaint, path.replace(/^\.\//, '')));
      if (operand !== undefined) return { operand, culprit, line };
    }
  }
  return undefined;
}
