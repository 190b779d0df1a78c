/** The only place where a claim becomes words. Text from a tool's output enters only through `code` and `quoted`. */

import type { Tools } from '../../agents/agent.ts';
import { agentNamed } from '../../agents/index.ts';
import { mcpToolNamed } from '../../agents/names.ts';
import { AGENT_NAMES } from '../../core/agents.ts';
import { unique } from '../../core/collections.ts';
import type { Cause, Change, Gotcha, Remedy } from '../../core/kinds/claim.ts';
import { baseName, parentPath } from '../../core/paths.ts';
import { quirkNamed } from './quirks/index.ts';
import { code, folderName } from './quoting.ts';

/** As `a, b and c`. */
const listed = (items: string[]): string => [items.slice(0, -1).join(', '), items.at(-1)].filter(Boolean).join(' and ');

const MAX_GUESSES = 3;

/** A server's tool goes by its own name, as the agent would say it. */
function commandName(command: string): string {
  const tool = mcpToolNamed(command)?.name ?? /^[A-Z][a-z]\w+$/.exec(command)?.[0];
  return tool ? `${code(tool)} (the tool)` : code(command);
}

function issueOf(cause: Cause, others: string[], inSandbox: boolean, { names }: Tools): string {
  const failed = inSandbox ? 'failed because of the sandbox' : 'failed';
  switch (cause.type) {
    case 'program':
      return `${code(cause.program)} is not on the PATH in ${cause.shell} ("command not found")`;
    case 'option':
      return `${commandName(cause.command)} has no ${code(cause.option)} ${cause.option.startsWith('-') ? 'option' : 'parameter'}`;
    case 'subcommand':
      return `${code(cause.command)} is an unknown command`;
    case 'script':
      return `${code(cause.command)} does not exist in ${folderName(cause.folder)} (missing script or target)`;
    case 'name':
      return `${commandName(cause.command)} ${failed} with ${cause.quote}${others.length > 0 ? `, and likewise for ${others.join(', ')}` : ''}`;
    case 'path':
      return `There is no ${[code(cause.path), ...others].join(' or ')}`;
    case 'large':
      return `${listed([code(cause.path), ...others])} ${others.length > 0 ? 'were' : 'was'} too large to ${names.read} whole (over the token limit)`;
    case 'ignored':
      return `${code(cause.path)} is git-ignored, so \`git add\` refuses new files there`;
    case 'repository':
      return `${cause.folder === '.' ? 'The project folder' : code(cause.folder)} is not a git repository`;
    case 'stray':
      return `The shell stays in the folder of its last \`cd\`${cause.folder === '.' ? '' : ` (such as ${folderName(cause.folder)})`}, and relative paths then fail`;
    case 'quirk':
      return quirkNamed(cause.quirk)?.issue(cause.subject, names) ?? cause.quirk;
    case 'standing':
      return `${code(cause.command)} already failed on ${code(cause.file)} with ${cause.quote}, in a session that never changed that file`;
    case 'error':
      if (cause.exitCode !== undefined)
        return `${code(cause.command)} exited with status ${cause.exitCode} though it printed no error`;
      return `${commandName(cause.command)} ${failed}${cause.folder ? ` in ${folderName(cause.folder)}` : ''}${cause.quote ? ` with ${cause.quote}` : ''}${inSandbox && others.length > 0 ? `, and so did ${others.join(' and ')}` : ''}`;
  }
}

function changedArguments({ added, removed }: Extract<Change, { type: 'arguments' }>, cause: Cause): string {
  if (added === '') return `it worked without ${code(removed)}`;
  if (removed === '') return `it worked with ${code(added)}`;
  return cause.type === 'option' ? `${code(added)} worked` : `${code(added)} worked in place of ${code(removed)}`;
}

function replaced({ name, lookup }: Extract<Change, { type: 'replacement' }>, cause: Cause, others: string[]): string {
  if (cause.type === 'path') {
    const haveMovedAlike = baseName(name) === baseName(cause.path) && !others.some((other) => other.includes('/'));
    if (others.length > 0)
      return haveMovedAlike ? `they are in ${folderName(parentPath(name))}` : `the first is really ${code(name)}`;
    return `it is ${code(parentPath(name) === parentPath(cause.path) ? baseName(name) : name)}`;
  }
  const guess = cause.type === 'name' ? ` for ${code(cause.name)}` : '';
  return `${code(name)} worked${guess}${lookup ? `, and ${code(lookup)} shows the real names` : ''}`;
}

function solutionOf(change: Change, cause: Cause, others: string[]): string {
  switch (change.type) {
    case 'arguments':
      return changedArguments(change, cause);
    case 'launcher':
      return `${code(change.command)} worked${change.instead ? ` in place of ${code(change.instead)}` : ''}`;
    case 'neighbour':
      return `that folder has ${code(baseName(change.name))}`;
    case 'unwrapped':
      return `the same command worked without ${code(change.wrapper)}`;
    case 'variables':
      return `it worked with ${change.settings.map(code).join(' and ')}`;
    case 'folder':
      return `it worked from ${folderName(change.folder)}`;
    case 'steps':
      return `it worked after ${change.steps.map(code).join(' and ')}`;
    case 'sandbox':
      return 'it worked outside the sandbox';
    case 'background':
      return 'it was then run in the background';
    case 'timeout':
      return `it worked with a timeout of ${change.seconds} s`;
    case 'replacement':
      return replaced(change, cause, others);
    case 'lookup':
      return `${code(change.command)} shows the real names`;
  }
}

/** What is generally known to help. Nobody need have tried it here, so it is put as advice. */
function adviceFor(cause: Cause, tools: Tools): string | undefined {
  if (cause.type === 'stray') return 'use absolute paths, or `cd` to the repo root first';
  if (cause.type === 'standing') return 'look for new errors beside it';
  if (cause.type === 'name' && cause.command === 'Skill') return 'take the exact name from the list of skills';
  if (cause.type === 'ignored') return 'leave it out, unless the user wants it tracked';
  if (cause.type === 'large') return tools.largeFileAdvice;
  const advice = cause.type === 'quirk' ? quirkNamed(cause.quirk)?.advice : undefined;
  return typeof advice === 'function' ? advice(tools.names) : advice;
}

/** What sets a failure apart from others that are told in the same line. */
function subjectOf(cause: Cause, folder: string): string {
  if (cause.type === 'path') return parentPath(cause.path) === folder ? baseName(cause.path) : cause.path;
  if (cause.type === 'large') return cause.path;
  if (cause.type === 'name') return cause.name;
  // A program alone stands for commands that could not be told apart.
  return cause.type === 'error' && cause.command.includes(' ') ? cause.command : '';
}

/**
 * The first cause is the one that `remedy` cured, and the others are guesses of its kind. Only a claim that is
 * about an agent names tools, so no other needs `agent`.
 */
export function wordsOf(
  [cause, ...kin]: [Cause, ...Cause[]],
  remedy: Remedy | undefined,
  { agent = AGENT_NAMES[0], isStubborn = false }: { agent?: string; isStubborn?: boolean } = {},
): Pick<Gotcha, 'issue' | 'solution' | 'heldBack'> {
  const { tools } = agentNamed(agent);
  const folder = 'path' in cause ? parentPath(cause.path) : '';
  const others = unique(kin.filter(({ type }) => type === cause.type).map((each) => subjectOf(each, folder)))
    .filter((subject) => subject !== '' && subject !== subjectOf(cause, folder))
    .slice(0, MAX_GUESSES - 1)
    .map(code);
  const issue =
    issueOf(cause, others, remedy?.change.type === 'sandbox', tools) +
    (isStubborn ? `, and ${'exitCode' in cause ? 'has done so ever since' : 'it has not worked since'}` : '');
  const cure = remedy && solutionOf(remedy.change, cause, others);
  const advice = adviceFor(cause, tools) ?? null;
  return remedy?.risky ? { issue, solution: advice, heldBack: cure } : { issue, solution: cure ?? advice };
}

/** The words by which a prompt names a claim's subject. */
export function cuesOf(cause: Cause): string[] {
  if (cause.type === 'quirk') return quirkNamed(cause.quirk)?.cues ?? [];
  if (cause.type === 'program') return [cause.program];
  if (cause.type === 'option') return [`${cause.command} ${cause.option}`];
  if (cause.type === 'name') return [`${cause.command} ${cause.name}`];
  if ('path' in cause) return /[./]/.test(cause.path) ? [cause.path.split('/').slice(-2).join('/')] : [];
  return cause.type === 'script' || cause.type === 'subcommand' ? [cause.command] : [];
}

/** The files and folders that a line names, and the programs that it names by their path. */
export function pathsOf(causes: [Cause, ...Cause[]], remedy: Remedy | undefined): string[] {
  const change = remedy?.change;
  const realPath = causes[0].type === 'path' && change && 'name' in change ? change.name : undefined;
  const parts: Partial<Record<'type' | 'path' | 'file' | 'folder' | 'command', string>>[] = [...causes, change ?? {}];
  const named = parts.flatMap(({ path, file, folder, command }) => [path, file, folder, command]);
  return unique([...named, realPath].flatMap((name) => (name?.includes('/') && !name.includes(' ') ? name : [])));
}
