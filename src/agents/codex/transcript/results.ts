// How a call ends. Some versions record its ending, and all record the output that the model was given: the first counts.
import { z } from 'zod';
import { unlessThrown } from '../../../core/errors.ts';
import type { CallEnd, CallResult } from '../../../core/event.ts';
import { hashOf } from '../../../core/hash.ts';
import { baseName } from '../../../core/paths.ts';
import { keptFailure, keptSuccess, keptWords } from '../../kept.ts';
import { type FileChange, MAX_FILES } from '../patch.ts';
import { PATCH, tools } from '../tools.ts';
import { callEntry, commandEntry, lineOf, otherInput, patchEntries } from './calls.ts';
import { DENIED, type Run, refusalIn, resultOf, runIn, stopped } from './output.ts';
import { type CommandEnd, type McpEnd, type PatchEnd, textOf } from './records.ts';
import { type Entry, type OpenCall, type Rollout, remember } from './state.ts';

const MAX_ENDED = 8;
const TIMED_OUT = 124;
const WORKED = keptSuccess('', false);

const resultEntry = (callId: string, result: CallResult, part?: CallEnd['part']): Entry => ({
  kind: 'result',
  key: `${callId}:end`,
  callId,
  ...result,
  ...(part && { part }),
});

function close(call: OpenCall, result: CallResult, rollout: Rollout, part?: CallEnd['part']): Entry {
  rollout.open = rollout.open.filter((each) => each !== call);
  if (call.kind === 'command') remember(rollout.ended, call.id, MAX_ENDED);
  const isStopped = call.fate && result.outcome !== 'ok' && result.outcome !== 'blocked';
  return call.fate && isStopped ? resultEntry(call.id, stopped(call.fate)) : resultEntry(call.id, result, part);
}

/** `chunk` names the output, which holds only what is new since the last. */
function advance(call: OpenCall, run: Run, chunk: string, rollout: Rollout): Entry[] {
  if (run.process === undefined) return [close(call, resultOf(run), rollout, call.hasPrinted && 'last')];
  call.handle = `process ${run.process}`;
  if (run.output.trim() === '') return [];
  call.hasPrinted = true;
  return [{ ...resultEntry(call.id, resultOf({ ...run, exitCode: 0 }), 'early'), key: `${chunk}:output` }];
}

const fileNamedIn = (error: string): string | undefined =>
  /^.*? (?:lines in|' in|to update|to delete|to read(?! file)) (.+?)(?::|$)(?![\\/])/m.exec(error)?.[1];

/** A patch is applied whole or not at all, so one of its files takes the failure. */
function closePatch(files: OpenCall[], result: CallResult, rollout: Rollout): Entry[] {
  const key = hashOf(baseName(fileNamedIn(result.output) ?? ''));
  const atFault = files.find(({ keys }) => keys?.includes(key)) ?? files[0];
  return files.map((file) =>
    close(file, result.outcome === 'failed' && file !== atFault ? stopped('cancelled') : result, rollout),
  );
}

const SCRIPT_HEADER = /^Script (?:running with cell ID (\S+)|(\w+))\nWall time.*\nOutput:\n*/;
const SCRIPT_ERROR = 'Script error:\n';
const DENIAL_CHARS = 600;

/** A script prints what it likes, often with no exit status. A command whose outcome it does not show gets none. */
function scriptResults(script: OpenCall, text: string, rollout: Rollout): Entry[] {
  const [header = '', cell, state] = SCRIPT_HEADER.exec(text) ?? [];
  if (cell) {
    script.handle = `cell ${cell}`;
    return [];
  }
  rollout.open = rollout.open.filter((call) => call !== script);
  const errorAt = state === 'failed' ? text.lastIndexOf(SCRIPT_ERROR) : -1;
  const said = text.slice(errorAt < 0 ? header.length : errorAt + SCRIPT_ERROR.length);
  const commands = rollout.open.filter(({ by }) => by === script.by);
  const sole = commands.find(({ id }) => id === script.sole);
  const run = sole && runIn(said);
  if (sole && run) return advance(sole, run, script.by, rollout);
  // Codex records no ending for a command that its sandbox stopped.
  if (state === 'completed')
    return sole && DENIED.test(said.slice(-DENIAL_CHARS)) ? [close(sole, resultOf({ output: said }), rollout)] : [];

  // The first error ends a script, so what it had yet to call never ran.
  const refusal = refusalIn(said);
  const ends = commands.map((call, rank) => close(call, (rank === 0 && refusal) || stopped('cancelled'), rollout));
  if (!said.startsWith(`${PATCH} verification failed`)) return ends;
  const call = callEntry(script.id, PATCH, otherInput({ path: fileNamedIn(said) }));
  return [...ends, call, resultEntry(script.id, keptFailure(said))];
}

const Answers = z.object({ answers: z.record(z.string(), z.object({ answers: z.array(z.string()) })) });

/** An option that the person picked is in the agent's words. */
function typedAnswers({ keys = [] }: OpenCall, text: string): Entry[] {
  const { answers = {} } = unlessThrown(() => Answers.parse(JSON.parse(text))) ?? {};
  return Object.values(answers)
    .flatMap((each) => each.answers)
    .filter((answer) => !keys.includes(hashOf(answer)) && answer !== 'None of the above')
    .flatMap((answer) => keptWords('answer', answer.replace(/^user_note:/, '')));
}

export function outputEntries(id: string, text: string, rollout: Rollout): Entry[] {
  const calls = rollout.open.filter(({ by }) => by === id);
  const call = calls.at(-1);
  if (!call) return [];
  if (call.kind === 'script') return scriptResults(call, text, rollout);
  if (call.kind === 'question' || call.kind === 'other') {
    const { badInput, missingPath } = tools.messages;
    const isError = badInput.test(text) || missingPath.test(text) || text.startsWith('unsupported call');
    const end = close(call, refusalIn(text) ?? (isError ? keptFailure(text) : WORKED), rollout);
    return call.kind === 'question' && rollout.driver === 'person' ? [end, ...typedAnswers(call, text)] : [end];
  }
  const run = runIn(text);
  if (call.kind === 'patch')
    return closePatch(
      calls,
      run?.exitCode === 0 ? WORKED : (refusalIn(text) ?? keptFailure(run?.output ?? text)),
      rollout,
    );
  if (run) return advance(call, run, id, rollout);
  // A poll that fails says nothing of its command.
  return call.handle ? [] : [close(call, refusalIn(text) ?? keptFailure(text), rollout)];
}

function folderOf(url: string | undefined): string | undefined {
  if (!url?.startsWith('file://')) return url;
  return unlessThrown(() => decodeURIComponent(new URL(url).pathname).replace(/^\/(?=[a-z]:)/i, ''));
}

export function commandEnded(end: CommandEnd, rollout: Rollout): Entry[] {
  const { call_id: id = end.id, status, aggregated_output: output = '', exit_code: exitCode } = end;
  // What the person ran with `!` is not the agent's work.
  if (!id || end.source === 'user_shell' || end.source === 'unified_exec_interaction') return [];
  const run = { output, exitCode };
  const unrun = refusalIn(output) ?? stopped(status === 'declined' ? 'rejected' : 'blocked');
  const result = status === 'declined' || exitCode === undefined ? unrun : resultOf(run);
  if (rollout.ended.includes(id)) return [resultEntry(id, result)];

  const command = lineOf(end.command);
  const key = hashOf(command);
  const spelled = rollout.open.filter(({ keys, kind }) => kind === 'command' && keys?.includes(key));
  const call = rollout.open.find((each) => each.id === id) ?? spelled.find(({ by }) => by === spelled.at(-1)?.by);
  if (!call) {
    const fields = { workdir: folderOf(end.cwd), shell: end.command[0] };
    return [commandEntry(id, command, fields, rollout), resultEntry(id, result)];
  }
  if (status === 'declined') call.fate = 'rejected';
  // Only the output, which follows, says who refused a command, or that its time ran out.
  const saysMore = call.by === id && !call.handle && (result === unrun || exitCode === TIMED_OUT);
  return saysMore ? [] : [close(call, result, rollout)];
}

function changesOf({ changes }: PatchEnd): FileChange[] {
  return Object.entries(changes)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .slice(0, MAX_FILES)
    .map(([path, { type, unified_diff: diff = '', content = '', move_path: movedTo }]) =>
      type === 'add'
        ? { change: type, path, diff: content.replace(/^/gm, '+') }
        : { change: type === 'delete' ? type : 'update', path: movedTo ?? path, diff },
    );
}

export function patchEnded(end: PatchEnd, rollout: Rollout): Entry[] {
  const { call_id: id = end.id, status = end.success ? 'completed' : 'failed', stderr = '' } = end;
  if (!id) return [];
  const filesOf = (): OpenCall[] => rollout.open.filter(({ by }) => by === id);
  const calls = filesOf().length > 0 ? [] : patchEntries(id, changesOf(end), rollout);
  const failure = refusalIn(stderr) ?? (status === 'declined' ? stopped('rejected') : keptFailure(stderr));
  return [...calls, ...closePatch(filesOf(), status === 'completed' ? WORKED : failure, rollout)];
}

const MCP_PREAMBLE = /^tool call error: .*\n+Caused by:\s+/;

export function mcpEnded(end: McpEnd, rollout: Rollout): Entry[] {
  const { call_id: id = end.id, status } = end;
  if (!id) return [];
  const { content, isError } = end.result?.Ok ?? end.result ?? {};
  const error = (end.result?.Err ?? end.error?.message)?.replace(MCP_PREAMBLE, '');
  const failure = (): CallResult => refusalIn(error ?? '') ?? keptFailure(error ?? textOf(content));
  const result = isError || error !== undefined || status === 'failed' ? failure() : WORKED;
  const call = rollout.open.find((each) => each.id === id);
  if (call) return [close(call, result, rollout)];
  const { server = '', tool = '', arguments: fields } = end.invocation ?? end;
  // The model, and so a hook, knows a tool by a name with only letters, digits and underscores.
  const name = `mcp__${server}__${tool}`.replace(/\W/g, '_');
  return [callEntry(id, name, otherInput(fields)), resultEntry(id, result)];
}
