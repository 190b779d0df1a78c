import { type Command, parse, type Redirection, type SyntaxNode } from 'unbash';
import { baseName } from '../core/paths.ts';
import { Effort } from './effort.ts';
import { toolNamed } from './tools.ts';

/** A shell that the line's own has started, directly or through `parent`. */
export interface Subshell {
  parent?: Subshell;
}

/** One program that a command line runs. */
export interface ShellCommand {
  /** Without its folder, and from behind wrappers such as `env` and `sudo`. */
  program: string;
  /** With quotes removed. */
  args: string[];
  /** The program and its arguments as they were typed. */
  words: string[];
  wrappers: string[];
  /** Variables set for this command, as `NAME=value`. */
  env: string[];
  /** Files that its output is redirected to. */
  writes: string[];
  /** Its exit status is hidden by a later command of its pipeline. */
  piped: boolean;
  /** It stands in parentheses, in a substitution, or in the text that is given to `sh -c` or `eval`. */
  nested: boolean;
  /** Absent when it runs in the line's own shell. */
  subshell?: Subshell;
  /** It stands after `||` or in a branch, so it may not have run. */
  optional: boolean;
  /** Its errors go to a file, or with its output into a pipe. */
  errors: 'shown' | 'piped' | 'dropped';
}

export type Invoked = Pick<ShellCommand, 'program' | 'args'>;

const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const MAY_HOLD_COMMAND = /[$`(]/;
const BRANCHING = new Set(['If', 'Case', 'Function']);

/** The fields through which one syntax node holds others. Some are lazy getters, so they cannot be enumerated. */
const BRANCHES = `prefix name suffix clause then elif else word wordlist items command commands body parts script value
  elements target expression operation operand operands left right`.split(/\s+/);

type Position = Pick<ShellCommand, 'piped' | 'nested' | 'subshell' | 'optional'> & { depth: number; effort: Effort };

function isNode(value: unknown): value is SyntaxNode {
  return typeof value === 'object' && value !== null && 'type' in value;
}

function writtenBy(redirects: readonly Redirection[]): string[] {
  return redirects.flatMap((redirect) =>
    redirect.type === 'Redirect' && /^&?>[>|]?$/.test(redirect.operator) && redirect.target
      ? redirect.target.value
      : [],
  );
}

function errorsOf({ redirects }: Command, piped: boolean): ShellCommand['errors'] {
  const moves = redirects.flatMap((redirect) =>
    redirect.type === 'Redirect'
      ? `${redirect.descriptor?.type === 'FileDescriptor' ? redirect.descriptor.value : ''}${redirect.operator}`
      : [],
  );
  const isMerged = moves.includes('2>&');
  if (moves.some((move) => /^[2&]>>?$/.test(move) || (isMerged && /^1?>>?$/.test(move)))) return 'dropped';
  return isMerged && piped ? 'piped' : 'shown';
}

/** How many words a wrapper takes for itself, its name included. */
function wrapperLength(values: string[], start: number, valued: string[]): number {
  let index = start + 1;
  for (let word = values[index]; word && (isFlag(word) || ASSIGNMENT.test(word)); word = values[index]) {
    index += valued.includes(word) ? 2 : 1;
  }
  const takesDuration = baseName(values[start] ?? '') === 'timeout';
  return index - start + Number(takesDuration);
}

function describe(node: Command, { piped, nested, subshell, optional }: Position): ShellCommand | undefined {
  const words = node.name ? [node.name, ...node.args] : [];
  const values = words.map((word) => (word.type === 'Word' ? word.value : word.text));
  const wrappers: string[] = [];
  let start = 0;
  for (;;) {
    const name = baseName(values[start] ?? '');
    const { wraps, options = [] } = toolNamed(name);
    const onlyLooksUp = name === 'command' && /^-[vV]$/.test(values[start + 1] ?? '');
    const length = wraps && !onlyLooksUp ? wrapperLength(values, start, options) : Infinity;
    if (start + length >= values.length) break;
    wrappers.push(name);
    start += length;
  }
  const writes = writtenBy(node.redirects);
  if (values.length === 0 && writes.length === 0) return undefined;
  return {
    program: baseName(values[start] ?? '').replace(/\.(exe|cmd)$/i, ''),
    args: values.slice(start + 1),
    words: words.slice(start).map(({ text }) => text),
    wrappers,
    env: [
      ...node.prefix.flatMap((part) => (part.type === 'Assignment' ? part.text : [])),
      ...values.slice(0, start).filter((value) => ASSIGNMENT.test(value)),
    ],
    writes,
    piped,
    nested,
    subshell,
    optional,
    errors: errorsOf(node, piped),
  };
}

function innerScript({ program, args }: ShellCommand): string | undefined {
  if (program === 'eval') return args.join(' ');
  const flag = toolNamed(program).kind === 'shell' ? args.findIndex((arg) => /^-[a-z]{0,6}c[a-z]{0,6}$/.test(arg)) : -1;
  return flag < 0 ? undefined : args[flag + 1];
}

function collect(node: SyntaxNode, outer: Position, found: ShellCommand[]): void {
  const { effort } = outer;
  if (!effort.affordsNode(outer.depth, node.type === 'Command')) return;
  // The parts of these are parsed when they are first asked for.
  const isText = node.type === 'Word' || node.type === 'HereDocBody';
  if (isText && !(MAY_HOLD_COMMAND.test(node.text) && effort.affordsParsing(node.text))) return;
  const opensShell = ['Subshell', 'CommandExpansion', 'ProcessSubstitution'].includes(node.type);
  const isInBackground = node.type === 'Statement' && node.background;
  const position = {
    piped: outer.piped,
    nested: outer.nested || opensShell,
    subshell: opensShell || isInBackground ? { parent: outer.subshell } : outer.subshell,
    optional: outer.optional || BRANCHING.has(node.type),
    depth: outer.depth + 1,
    effort,
  };

  if (node.type === 'Pipeline') {
    node.commands.forEach((stage, index) => {
      collect(stage, { ...position, piped: position.piped || index < node.commands.length - 1 }, found);
    });
    return;
  }
  if (node.type === 'AndOr') {
    node.commands.forEach((part, index) => {
      collect(part, { ...position, optional: position.optional || node.operators[index - 1] === '||' }, found);
    });
    return;
  }
  for (const branch of BRANCHES) {
    const held: unknown = Reflect.get(node, branch);
    if (isNode(held)) collect(held, position, found);
    else if (Array.isArray(held)) for (const child of held) if (isNode(child)) collect(child, position, found);
  }
  if (effort.isSpent) return;
  if (node.type === 'Redirected') found.at(-1)?.writes.push(...writtenBy(node.redirects));

  const command = node.type === 'Command' ? describe(node, position) : undefined;
  if (!command) return;
  found.push(command);
  const script = innerScript(command);
  if (!script || !effort.affordsParsing(script)) return;
  const subshell = command.program === 'eval' ? position.subshell : { parent: position.subshell };
  collect(parse(script), { ...position, nested: true, subshell }, found);
}

/** Every program that a command line runs, in order and as far as `effort` reaches. Quoted arguments and here-documents stay text. */
export function parseShell(line: string, effort = new Effort()): ShellCommand[] {
  const found: ShellCommand[] = [];
  if (effort.affordsParsing(line))
    collect(parse(line), { piped: false, nested: false, optional: false, depth: 0, effort }, found);
  return found;
}

export const isFlag = (word: string): boolean => word.startsWith('-');

/** `-rf` gives `-r` and `-f`. */
export const lettersIn = (bundle: string): string[] => Array.from(bundle.slice(1), (letter) => `-${letter}`);

/** The index of the first argument from `start` on that is neither one of the program's options nor the value of one. */
export function afterOptions({ program, args }: Invoked, start: number): number {
  const { options } = toolNamed(program);
  let index = start;
  for (let arg = args[index]; arg && isFlag(arg); arg = args[index]) index += options?.includes(arg) ? 2 : 1;
  return index;
}

/** The arguments from the subcommand on: `git -C dir commit -m x` gives `commit -m x`. */
export function fromSubcommand(command: Invoked): string[] {
  const { options, wraps } = toolNamed(command.program);
  const index = options && !wraps ? afterOptions(command, 0) : 0;
  return index < command.args.length ? command.args.slice(index) : command.args;
}
