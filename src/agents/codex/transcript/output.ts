// What Codex tells the model about a call, in the words of each of its tools.
import { z } from 'zod';
import { unlessThrown } from '../../../core/errors.ts';
import type { CallResult } from '../../../core/event.ts';
import { keptFailure, keptSuccess } from '../../kept.ts';

export interface Run {
  output: string;
  exitCode?: number;
  /** It still runs, and this names it. */
  process?: string;
}

const HEADER =
  /^(?:(?:Chunk ID|Wall time|Exit code|Process|Original token count|Total output lines)\b.*\n){1,6}Output:\n?/;
const JsonRun = z.object({
  output: z.string(),
  exit_code: z.number().optional(),
  session_id: z.number().optional(),
  metadata: z.object({ exit_code: z.number() }).optional(),
});

/** Some versions begin by quoting the command, which may run over many lines. */
const withoutCommand = (text: string): string =>
  text.replace(/^Command: [^]*?\n(?=Chunk ID: )|(?<=^exec_command failed) for `[^]*?`(?=: [A-Z]\w+ \{)/, '');

const QUOTED = String.raw`("[^"\\]*(?:\\.[^"\\]*)*")`;
const OWN_ERROR = new RegExp(String.raw`^exec_command failed: (\w+) \{ message: ${QUOTED}`);
const ALL_OUTPUT = new RegExp(String.raw`aggregated_output: \w+ \{ text: ${QUOTED}`);
const unquoted = (text = ''): string => unlessThrown(() => String(JSON.parse(text))) ?? '';

/** They also give what the sandbox stopped as a dump of their own error, which may be the message of another. */
function denialIn(text: string): Run | undefined {
  const [, kind, quoted] = OWN_ERROR.exec(text) ?? [];
  const message = unquoted(quoted);
  const isNested = message.startsWith('Codex(Sandbox(Denied');
  if (kind !== 'SandboxDenied' && !isNested) return undefined;
  const status = /exit_code: (\d+)/.exec(isNested ? message : text)?.[1];
  const output = isNested ? unquoted(ALL_OUTPUT.exec(message)?.[1]) : message;
  return status === undefined ? undefined : { output, exitCode: Number(status) };
}

/** Undefined when the text does not say how the command stands, as when it never ran. */
export function runIn(whole: string): Run | undefined {
  const text = withoutCommand(whole);
  if (text.startsWith('exec_command failed')) return denialIn(text);
  if (text.startsWith('{')) {
    const run = unlessThrown(() => JsonRun.parse(JSON.parse(text)));
    const exitCode = run?.exit_code ?? run?.metadata?.exit_code;
    if (!run || (exitCode ?? run.session_id) === undefined) return undefined;
    return { output: run.output, exitCode, process: run.session_id?.toString() };
  }
  const [header] = HEADER.exec(text) ?? [];
  if (!header) return undefined;
  const [, code, process] =
    /^(?:Exit code:|Process exited with code) (-?\d+)|^Process running with session ID (\d+)/m.exec(header) ?? [];
  const output = text.slice(header.length);
  if (process) return { output, process };
  return code ? { output, exitCode: Number(code) } : runIn(output);
}

const BY_MACHINE =
  /^(?:Command|Tool call) blocked by \w+ hook|approval request failed|rejected due to unacceptable risk|blocked by policy|approval policy is|^patch rejected: |^\w+ failed.*Rejected\((?!\\?"(?:Failed to create|.*by user))/;
const BY_PERSON = /^(?:.*\bRejected\(.*)?(?:(?:exec command|patch) )?rejected by user|^user (?:rejected|cancelled) MCP/;
/** Codex says so first. Further on, the same words may be a program's. */
const REFUSAL_CHARS = 300;

export const stopped = (outcome: 'rejected' | 'blocked' | 'cancelled'): CallResult => ({ outcome, output: '' });

/** For a text with no exit status. What it says is not kept: it is boilerplate, or a hook's words, which may be our own. */
export function refusalIn(text: string): CallResult | undefined {
  const lead = withoutCommand(text).slice(0, REFUSAL_CHARS);
  if (BY_MACHINE.test(lead)) return stopped('blocked');
  if (BY_PERSON.test(lead)) return stopped('rejected');
  return /^(?:Wall time.*\n)?aborted\b/.test(lead) ? stopped('cancelled') : undefined;
}

const INTERRUPTED = 130;
const TRUNCATION = /^(?:Warning: truncated output.*\n)?Total output lines: \d+\n+/;

export function resultOf({ output, exitCode }: Run): CallResult {
  const text = output.replace(TRUNCATION, '').replaceAll('\r\n', '\n').trim();
  if (exitCode === 0) return keptSuccess(text, true);
  if (exitCode === undefined) return keptFailure(text);
  if (exitCode >= 0) return exitCode === INTERRUPTED ? stopped('cancelled') : keptFailure(text, exitCode);
  // Codex gives -1 both to a command that it killed and to one that it could not start.
  if (/^(?:Failed to create unified exec|execution error)/.test(text)) return keptFailure(text);
  return refusalIn(text) ?? stopped('cancelled');
}

/** Codex takes a command that fails with such words for one that its sandbox stopped. */
export const DENIED = /operation not permitted|read-only file system|permission denied/i;
const CANNOT_WRITE = new RegExp(
  `${DENIED.source}|\\bE(?:PERM|ACCES|ROFS)\\b|temporary (?:directory|file)|readonly`,
  'i',
);

/** Whoever chose a read-only run meant every write to fail, so that is a refusal, and no fact about the project. */
export function withoutWrites(result: CallResult): CallResult {
  if (!CANNOT_WRITE.test(result.output)) return result;
  if (result.outcome === 'failed') return stopped('blocked');
  return {
    ...result,
    output: result.output
      .split('\n')
      .filter((line) => !CANNOT_WRITE.test(line))
      .join('\n'),
  };
}
