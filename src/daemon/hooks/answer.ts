import { messageOf } from '../../core/errors.ts';
import type { HookPayload, HookReply } from '../../core/hook.ts';
import { type Message, NOTHING } from '../../recall/message.ts';
import { audienceIn } from './audience.ts';
import { briefingFor } from './briefing.ts';
import type { HookEngine } from './engine.ts';
import { answerResult } from './failure.ts';
import { guardCall, updateGuardState } from './guard.ts';
import { noticesFor } from './notices.ts';
import { answerPrompt } from './prompt.ts';

/** The client writes a turn's last lines about a tenth of a second after its Stop hook. */
const STOP_FLUSH_MS = 500;

/** What a hook says of its session's life is a reason to read, and never evidence. */
function followSession(
  engine: HookEngine,
  { hook_event_name: hook, session_id: session, transcript_path: path, source }: HookPayload,
): void {
  const read = (): void => (path ? engine.learner.notice(path) : undefined);
  if (hook === 'Stop') setTimeout(read, STOP_FLUSH_MS).unref();
  if (hook === 'SessionStart' && source === 'resume') engine.store.lifetimes.setEnd(session, null);
  if (hook !== 'SessionEnd') return;
  engine.store.lifetimes.setEnd(session, engine.now());
  engine.contexts.end(session);
  read();
  engine.learner.nudge();
}

function reply(engine: HookEngine, payload: HookPayload, isHeadless: boolean): HookReply {
  const began = performance.now();
  const { hook_event_name: hook, source, tool_use_id: callId = null } = payload;
  const isStart = hook === 'SessionStart' || hook === 'SubagentStart';
  const fresh = isStart && source !== 'resume';
  const context = engine.contexts.of(payload, fresh);
  const audience = audienceIn(engine, context.folder);
  if (!audience) return {};
  if (hook === 'PreToolUse') return guardCall(engine, audience, context, payload);
  updateGuardState(engine, audience, payload);

  let message: Message = NOTHING;
  if (isStart) message = briefingFor(engine, audience, context, hook === 'SessionStart' && !isHeadless);
  else if (hook === 'UserPromptSubmit') message = answerPrompt(engine, audience, context, payload.prompt ?? '');
  else if (hook === 'PostToolUse' || hook === 'PostToolUseFailure')
    message = answerResult(engine, audience, context, payload);

  if (message.text || fresh)
    engine.contexts.told(context, message, { hook, fresh, callId, milliseconds: performance.now() - began });
  return message.text ? { hookSpecificOutput: { hookEventName: hook, additionalContext: message.text } } : {};
}

/** Answers from what is already stored, and waits for nothing. Whatever goes wrong, the answer is to say nothing. */
export function answerHook(engine: HookEngine, payload: HookPayload, entrypoint = ''): HookReply {
  try {
    const isHeadless = entrypoint.startsWith('sdk-');
    const answer = { ...reply(engine, payload, isHeadless), ...noticesFor(engine, payload, isHeadless) };
    followSession(engine, payload);
    engine.faults.clear(payload.hook_event_name);
    return answer;
  } catch (error) {
    engine.faults.report(payload.hook_event_name, `The ${payload.hook_event_name} hook failed: ${messageOf(error)}`);
    return {};
  }
}
