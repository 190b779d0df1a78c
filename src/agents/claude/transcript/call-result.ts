import type { CallResult, Outcome } from '../../../core/event.ts';
import { keptFailure, keptSuccess } from '../../kept.ts';
import { actionOf } from '../tools.ts';
import { withoutClientSpans } from './speaker.ts';

const REJECTED =
  /^(?:The user doesn't want to|Permission for this tool use was denied|User (?:chose to stay in plan mode|rejected))/;
const CANCELLED =
  /^(?:Sibling tool call errored|Cancelled: parallel tool call|\[Request interrupted|Interrupted by user)/;
const BLOCKED =
  /^(?:Hook \S+ denied|(?:PreToolUse|PermissionRequest)\b|\S+ operation blocked by hook|Blocked\b|Permission (?:for this action was|to (?:use|read|edit|write) [^]{0,8000} has been) denied|Bash command permission check failed|This (?:Bash )?command (?:requires approval|contains multiple operations)|Claude requested permissions|\S+ is temporarily unavailable, so auto)/;

/** Tools whose successful output says what exists or what was made. Others return only content, which is not kept. */
const BRIEFLY_KEPT = new Set(['Glob', 'Grep', 'LS', 'TaskCreate']);

export interface RawResult {
  output: string;
  isError: boolean;
  /** Recent clients say outright who refused a call. */
  refusedBy?: 'person' | 'machine';
}

function outcomeOf(tool: string | undefined, text: string, { isError, refusedBy }: RawResult): Outcome {
  if (refusedBy) return refusedBy === 'person' ? 'rejected' : 'blocked';
  if (!isError) return 'ok';
  // A server words its own errors, so only the client's mark shows that a person refused one of its tools.
  if (REJECTED.test(text)) return tool === undefined || tool.startsWith('mcp__') ? 'blocked' : 'rejected';
  if (CANCELLED.test(text)) return 'cancelled';
  return BLOCKED.test(text) ? 'blocked' : 'failed';
}

/** What the trace keeps of a tool's result. `tool` is undefined when the call is not in the same file. */
export function readCallResult(tool: string | undefined, raw: RawResult): CallResult {
  const isCommand = actionOf(tool) === 'run';
  const keepsOutput = raw.isError || isCommand || BRIEFLY_KEPT.has(tool ?? '');
  const text = keepsOutput ? withoutClientSpans(raw.output).replace(/^<tool_use_error>|<\/tool_use_error>$/g, '') : '';
  const outcome = outcomeOf(tool, text, raw);

  if (outcome === 'ok') return keptSuccess(text, isCommand);
  // A refusal's text is boilerplate, or a hook's words, which may be our own.
  if (outcome !== 'failed') return { outcome, output: '' };
  const [lead, code] = /^(?:Error: )?Exit code (\d+)\s*/.exec(text) ?? [''];
  return keptFailure(text.slice(lead.length), code === undefined ? undefined : Number(code));
}
