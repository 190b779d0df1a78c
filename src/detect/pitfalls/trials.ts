import type { FinishedCall } from '../../core/session.ts';
import { commandsOf, type NamedCommand, onlyReads } from '../work/commands.ts';
import { hasFailed } from './failed.ts';
import { absolutePath, folderOf, foldersAbove, lastingPath, placeOf, projectPath } from './places.ts';
import { flagsOf, isScaffolding, isUtility, setsUpShell, titleOf } from './programs.ts';

/** FNV-1a: a whole command line is too long to keep for every call. */
function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index += 1) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** The signatures by which lessons and later sessions name one trial. */
export const trial = {
  program: (tool: string, program: string): string => `${tool} has ${program}`,
  run: (command: NamedCommand, flag?: string): string => `run ${titleOf(command)}${flag ? ` ${flag}` : ''}`,
  runIn: (command: NamedCommand, place: string): string => `run ${titleOf(command)} in ${place}`,
  exact: ({ env, words }: NamedCommand, place = ''): string => `exact ${digest([place, ...env, ...words].join(' '))}`,
  path: (path: string): string => `path ${path}`,
  readWhole: (path: string): string => `whole ${path}`,
  stage: (path: string): string => `stage ${path}`,
  install: (name: string): string => `install ${name.toLowerCase().replaceAll('_', '-')}`,
  use: (tool: string, target = ''): string => `use ${tool} ${target}`.trim(),
};

/** Such a call may have failed without a trace. */
const MUFFLED = /2> ?(?:\/dev\/null|\$null)|&> ?\/dev\/null|> ?\/dev\/null 2>&1|\|\|/;
const INSTALLS = /\b(?:install|add|require| i)$/;
const MAX_OPERANDS = 12;

export const hasWorked = (call: FinishedCall): boolean => call.result.outcome === 'ok' && !hasFailed(call);

/** No later success disproves what a system utility lacks, so a third of all lines need no parsing. */
const isPlainLook = (call: FinishedCall): boolean =>
  onlyReads(call) && !/\b(?:git|gh|rg|jq) /.test(call.input.command ?? '');

function trialsOfCommand(call: FinishedCall, root: string, command: NamedCommand): string[] {
  // What follows `--` is for another program.
  const flags = flagsOf({
    ...command,
    args: command.args.slice(0, command.args.includes('--') ? command.args.indexOf('--') : undefined),
  });
  const signatures = [
    trial.program(call.tool, command.words[0] ?? ''),
    ...flags.map((flag) => trial.run(command, flag)),
  ];
  if (isUtility(command)) return signatures;
  const place = placeOf(call, root, command);
  signatures.push(trial.run(command), trial.exact(command));
  if (place !== undefined) signatures.push(trial.runIn(command, place), trial.exact(command, place));

  const operands = command.rest.filter((arg) => /^[\w@.][\w@./-]*$/.test(arg)).slice(0, MAX_OPERANDS);
  if (command.name === 'git add') {
    if (flags.length > 0) return signatures;
    const folder = folderOf(call, root, command);
    const paths = operands.flatMap((operand) => projectPath(root, absolutePath(root, folder, operand)) ?? []);
    return [...signatures, ...paths.map(trial.stage)];
  }
  return INSTALLS.test(titleOf(command)) ? [...signatures, ...operands.map(trial.install)] : signatures;
}

/** The path that a file tool was given. */
export function pathOf({ input, cwd }: FinishedCall, root: string): string | undefined {
  return input.path === undefined ? undefined : lastingPath(root, absolutePath(root, cwd ?? root, input.path));
}

/** What a call shows to work. */
export function provenBy(call: FinishedCall, root: string): string[] {
  if (!hasWorked(call)) return [];
  const { tool, input } = call;
  if (input.command !== undefined) {
    if (MUFFLED.test(input.command) || isPlainLook(call) || input.options?.dangerouslyDisableSandbox === 'true')
      return [];
    const commands = commandsOf(call);
    // What works in a prepared shell may still fail in a plain one.
    const prepared = commands.findIndex(setsUpShell);
    return commands
      .slice(0, prepared < 0 ? undefined : prepared)
      .flatMap((command) => (isScaffolding(command) ? [] : trialsOfCommand(call, root, command)));
  }
  if (input.path === undefined) return [trial.use(tool, tool === 'WebFetch' ? '' : input.target)];
  const path = pathOf(call, root);
  // A search for names finds nothing, and reports no error, in a folder that is not there.
  if (path === undefined || tool === 'Glob') return [];
  const isWhole = tool === 'Read' && input.options?.limit === undefined && input.options?.offset === undefined;
  return [
    trial.path(path),
    ...foldersAbove(path).slice(0, 1).map(trial.path),
    ...(isWhole ? [trial.readWhole(path)] : []),
  ];
}
