import type { CallInput } from '../../core/event.ts';
import type { CallFacts } from '../../core/session.ts';
import type { Tools } from '../agent.ts';

/** Codex has had four tools for commands. The trace gives them all the name that its hooks do. */
export const SHELL = 'Bash';
export const POWERSHELL = 'PowerShell';
/** The trace has one call for each file of a patch. */
export const PATCH = 'apply_patch';

const FACTS = new Map<string, CallFacts>([
  [SHELL, { action: 'run', shell: 'posix', choseFolder: true }],
  [POWERSHELL, { action: 'run', shell: 'powershell', choseFolder: true }],
  [PATCH, { action: 'edit' }],
  ['view_image', { action: 'read' }],
  ['request_user_input', { action: 'ask' }],
  ['spawn_agent', { action: 'delegate' }],
  ['update_plan', { action: 'set-todos' }],
]);

function factsOf(tool: string, { options = {} }: CallInput): CallFacts {
  const facts: CallFacts = { action: 'other', ...FACTS.get(tool) };
  if (facts.action === 'edit' && options.change === 'add') facts.isWholeFile = true;
  if ((options.sandbox_permissions ?? 'use_default') !== 'use_default' || options.with_escalated_permissions === 'true')
    facts.leftSandbox = true;
  if (options.timeout_ms) facts.timeoutMs = Number(options.timeout_ms);
  return facts;
}

/** For what its tools never say: Codex reads files with commands, and starts each in a new shell. */
const NEVER = /(?!)/;

export const tools: Tools = {
  factsOf,
  messages: {
    missingPath: /^unable to locate image at|^apply_patch verification failed: Failed to read file/,
    fileTooLarge: NEVER,
    staleEdit: /^apply_patch verification failed: Failed to find/,
    badInput: /^failed to parse function arguments|^apply_patch verification failed: invalid/,
    timeout: /^command timed out after/m,
    folderReset: NEVER,
  },
  quirks: [],
  names: { run: 'shell', read: 'read', edit: PATCH, write: PATCH },
  largeFileAdvice: 'use `rg`, or `sed -n` with a range',
  skillSign: '$',
  builtInCommands: new Set(['init', 'review']),
  builtInSubagents: new Set(['default', 'explorer', 'worker']),
  defaultSubagent: 'default',
};
