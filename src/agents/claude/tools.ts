import type { CallInput } from '../../core/event.ts';
import type { Quirk } from '../../core/quirk.ts';
import type { CallFacts } from '../../core/session.ts';
import type { Tools } from '../agent.ts';

const FACTS = new Map<string, CallFacts>([
  ['Bash', { action: 'run', shell: 'posix' }],
  ['PowerShell', { action: 'run', shell: 'powershell' }],
  ['Read', { action: 'read' }],
  ['Edit', { action: 'edit' }],
  ['MultiEdit', { action: 'edit' }],
  ['Write', { action: 'edit', isWholeFile: true }],
  ['NotebookEdit', { action: 'edit' }],
  ['Glob', { action: 'find' }],
  ['Grep', { action: 'search' }],
  ['AskUserQuestion', { action: 'ask' }],
  ['Agent', { action: 'delegate' }],
  ['Task', { action: 'delegate' }],
  ['Skill', { action: 'skill' }],
  ['ExitPlanMode', { action: 'plan' }],
  ['TodoWrite', { action: 'set-todos' }],
  ['TaskCreate', { action: 'add-todo' }],
  ['TaskUpdate', { action: 'update-todo' }],
]);

export const actionOf = (tool = ''): CallFacts['action'] => FACTS.get(tool)?.action ?? 'other';

export const toolsThat = (action: CallFacts['action']): string[] =>
  [...FACTS.keys()].filter((tool) => actionOf(tool) === action);

function factsOf(tool: string, { options = {} }: CallInput): CallFacts {
  const facts: CallFacts = { action: 'other', ...FACTS.get(tool) };
  if (facts.action === 'read') facts.isWholeFile = options.offset === undefined && options.limit === undefined;
  if (options.dangerouslyDisableSandbox === 'true') facts.leftSandbox = true;
  if (options.run_in_background === 'true') facts.inBackground = true;
  if (options.timeout) facts.timeoutMs = Number(options.timeout);
  return facts;
}

const DEFERRED_TOOL: Quirk = {
  name: 'deferred tool',
  trigger: /^(?:mcp__.+__)?(.+)/,
  sign: /^This tool's schema was not sent to the API/m,
  decisive: /^ToolSearch$/,
  conditional: true,
  selfExplaining: true,
  failureClass: 'usage_error',
  issue: (tool) => `A deferred tool, such as ${tool}, has been called with guessed parameters ("InputValidationError")`,
  advice: 'load its schema with ToolSearch first',
  sample: ['Monitor', "InputValidationError: Monitor failed\nThis tool's schema was not sent to the API"],
};

export const tools: Tools = {
  factsOf,
  messages: {
    missingPath: /^(?:File|Path|Directory) does not exist/m,
    fileTooLarge: /^File content \(.{1,30}\) exceeds maximum/,
    staleEdit:
      /^(?:String to replace not found|File has (?:not been read|been (?:unexpectedly )?modified)|Found \d+ matches of|No changes to make)/,
    badInput: /InputValidationError/,
    timeout: /^Command timed out|^Ripgrep search timed out/m,
    folderReset: /Shell cwd was reset/,
  },
  quirks: [DEFERRED_TOOL],
  names: { run: 'Bash', read: 'Read', edit: 'Edit', write: 'Write' },
  largeFileAdvice: 'use Grep, or `offset` and `limit`',
  skillSign: '/',
  builtInCommands: new Set(
    `add-dir agents clear color compact config context cost doctor effort exit fast help hooks ide login mcp memory
    model permissions plan plugin rename resume rewind status theme usage voice`.split(/\s+/),
  ),
  builtInSubagents: new Set(['general-purpose', 'Explore', 'Plan', 'Bash', 'claude-code-guide', 'statusline-setup']),
  defaultSubagent: 'general-purpose',
};
