import type { Headers } from '../../agents/agent.ts';
import { agentNamed } from '../../agents/index.ts';
import type { AgentName } from '../../core/agents.ts';
import { messageOf } from '../../core/errors.ts';
import type { HookAnswer, HookRequest } from '../../core/hook.ts';
import { type Message, NOTHING } from '../../recall/message.ts';
import { type Audience, audienceIn } from './audience.ts';
import { briefingFor } from './briefing.ts';
import type { Context } from './contexts.ts';
import type { HookEngine } from './engine.ts';
import { answerResult } from './failure.ts';
import { glanceFor } from './glance.ts';
import { guardCall, updateGuardState } from './guard.ts';
import { noticeFor } from './notices.ts';
import { answerPrompt } from './prompt.ts';

/** An agent writes a turn's last lines about a tenth of a second after it says that the turn has ended. */
const TURN_FLUSH_MS = 500;

/** What a hook says of its session's life is a reason to read, and never evidence. */
function followSession(engine: HookEngine, request: HookRequest): void {
  const { moment, session, transcript } = request;
  const read = (): void => (transcript ? engine.learner.notice(transcript) : undefined);
  if (transcript) setImmediate(() => engine.learner.expect(transcript));
  if (moment === 'turn-end') setTimeout(read, TURN_FLUSH_MS).unref();
  if (moment === 'start' && request.how === 'resumed') engine.store.lifetimes.setEnd(session, null);
  if (moment !== 'end') return;
  engine.store.lifetimes.setEnd(session, engine.now());
  engine.contexts.end(session);
  read();
  engine.learner.nudge();
}

function messageFor(engine: HookEngine, audience: Audience, context: Context, request: HookRequest): Message {
  switch (request.moment) {
    case 'start':
    case 'subagent-start':
      return briefingFor(engine, audience, context, request.moment === 'start' && !request.isHeadless);
    case 'prompt':
      return answerPrompt(engine, audience, context, request.prompt);
    case 'after-call':
      return answerResult(engine, audience, context, request.call);
    default:
      return NOTHING;
  }
}

function answerTo(engine: HookEngine, request: HookRequest, movedTo: string | undefined, began: number): HookAnswer {
  const fresh = 'how' in request && request.how !== 'resumed';
  const context = engine.contexts.of(request, fresh, movedTo);
  const audience = audienceIn(engine, context.folder, request);
  if (!audience) return {};
  const log = (message: Message): void =>
    engine.contexts.told(context, message, request, { fresh, milliseconds: performance.now() - began });

  if (request.moment === 'before-call') {
    const { stop, lessons } = guardCall(engine, audience, request, agentNamed(request.agent).hooks.canAsk) ?? {};
    // A call that the user allowed is logged too, or it would count as a breach.
    if (lessons) log({ text: stop?.reason ?? '', lessons, remarks: [] });
    return { stop };
  }
  updateGuardState(engine, audience, request);
  const message = messageFor(engine, audience, context, request);
  if (message.text || fresh) log(message);
  return { context: message.text };
}

/** Answers from what is already stored, and waits for nothing. Whatever goes wrong, the answer is to say nothing. */
export function answerHook(
  engine: HookEngine,
  agent: AgentName,
  payload: unknown,
  headers: Headers,
): Record<string, unknown> {
  if (!engine.settings().agents[agent].enabled) return {};
  const began = performance.now();
  const { hooks } = agentNamed(agent);
  const request = hooks.requestOf(payload, headers, glanceFor(engine, agent));
  try {
    const stay = engine.store.stays.after(request.session).at(-1);
    if (stay) request.session = stay.session;
    const answer = { ...answerTo(engine, request, stay?.folder, began), notice: noticeFor(engine, request) };
    followSession(engine, request);
    engine.faults.clear(request.hook);
    return hooks.replyOf(request.hook, answer);
  } catch (error) {
    engine.faults.report(request.hook, `The ${request.hook} hook failed: ${messageOf(error)}`);
    return {};
  }
}
