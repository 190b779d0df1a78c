// A Claude Code history: the hook payloads that the client would have sent around a record, and its scenes.
import { basename, join, sep } from 'node:path';
import { blocksOf, sessionIdOf, textOf } from './history.js';

/** The client fires no hook after a call that it refused, or whose input it rejected. */
const NEVER_RAN =
  /^(?:<tool_use_error>(?!File (?:does not exist|content))|The user doesn't want|Permission (?:for|to)|\[Request interrupted|Hook |PreToolUse)/;
const NOT_A_PROMPT = /^(?:<(?!ide_)|\[Request interrupted)/;

function afterCall(call, result) {
  const output = textOf(result.content);
  if (!call || NEVER_RAN.test(output)) return [];
  if (result.is_error) return { hook_event_name: 'PostToolUseFailure', ...call, error: output, is_interrupt: false };
  const response = { stdout: output, stderr: '', interrupted: false };
  return call.tool_name === 'Bash' ? { hook_event_name: 'PostToolUse', ...call, tool_response: response } : [];
}

/** `calls` holds the session's calls by id, and gains those of this record. */
function payloadsOf(record, calls) {
  if (record.subtype === 'compact_boundary') return [{ hook_event_name: 'SessionStart', source: 'compact' }];
  if (record.type !== 'user' && record.type !== 'assistant') return [];
  const content = record.message?.content;
  const ofType = (wanted) => blocksOf(content).filter(({ type }) => type === wanted);

  const payloads = ofType('tool_use').map(({ id, name, input }) => {
    calls.set(id, { tool_name: name, tool_input: input, tool_use_id: id });
    return { hook_event_name: 'PreToolUse', ...calls.get(id) };
  });
  const results = ofType('tool_result');
  payloads.push(...results.flatMap((result) => afterCall(calls.get(result.tool_use_id), result)));

  const isTyped = record.type === 'user' && !record.isMeta && !record.isSidechain && !record.isCompactSummary;
  const prompt = isTyped && results.length === 0 ? textOf(content).trim() : '';
  if (prompt && !NOT_A_PROMPT.test(prompt)) payloads.push({ hook_event_name: 'UserPromptSubmit', prompt });
  return payloads;
}

function stepsIn(records) {
  const calls = new Map();
  return records.flatMap(({ type, uuid, timestamp, cwd, message, content, attachment }) => {
    const marks = [uuid, timestamp];
    const blocks = blocksOf(message?.content);
    for (const block of blocks) if (block.type === 'tool_use') calls.set(block.id, { ...block, marks, cwd });
    const results = blocks.flatMap(({ tool_use_id: id, content: output, is_error: hasFailed }) => {
      const { input: given = {}, ...call } = calls.get(id) ?? {};
      const input = given.command ?? given.file_path ?? JSON.stringify(given);
      return call.marks ? { ...call, marks: [...marks, ...call.marks], input, output: textOf(output), hasFailed } : [];
    });
    const words = textOf(message?.content ?? content ?? attachment?.prompt).trim();
    return words ? [...results, { marks, who: type === 'assistant' ? 'AGENT' : 'USER', words }] : results;
  });
}

export const transcripts = {
  folder: 'projects',
  route: 'POST /v1/hook',
  liveFolder: (home) => home.projects,
  /** A subagent's file, or one that names no folder, is there to be learned from, and starts no session. */
  sessionIn(file, records) {
    const cwd = records.find((record) => record.cwd)?.cwd;
    return cwd && !basename(file).startsWith('agent-') ? { id: sessionIdOf(file), file, cwd } : undefined;
  },
  isOfSession: (id, file) => sessionIdOf(file) === id || file.split(sep).includes(id),
  payloadsOf,
  located: (payload, session, live) => ({ ...payload, transcript_path: join(live, session.file) }),
  stepsIn,
};
