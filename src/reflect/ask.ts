import { messageOf } from '../core/errors.ts';
import type { ModelAnswer, ModelRequest } from './backends/backend.ts';
import { NO_USAGE, type Usage } from './budget.ts';
import { ModelFailure } from './failure.ts';
import { parseReply, type Reply } from './reply.ts';

const BACKENDS = { api: () => import('./backends/api.ts'), claude: () => import('./backends/claude.ts') };

/** `usage` is absent when there is no telling what was billed. */
export type Asked = { usage?: Usage } & ({ reply: Reply } | { failure: ModelFailure });

async function answerTo(request: ModelRequest): Promise<ModelAnswer> {
  try {
    const { ask } = await BACKENDS[request.settings.backend]();
    request.signal.throwIfAborted();
    return await ask(request);
  } catch (error) {
    // A backend returns what goes wrong once it has asked, so it had not.
    return { usage: NO_USAGE, failure: new ModelFailure('unreachable', messageOf(error)) };
  }
}

/** Asks the model once, within the time limit. Never throws. */
export async function askModel(request: ModelRequest): Promise<Asked> {
  const call = new AbortController();
  const stop = (): void => call.abort(new ModelFailure('stopped'));
  const timer = setTimeout(() => call.abort(new ModelFailure('timeout')), request.settings.timeoutSeconds * 1000);
  request.signal.addEventListener('abort', stop);
  const answer = await answerTo({ ...request, signal: call.signal });
  request.signal.removeEventListener('abort', stop);
  clearTimeout(timer);

  const { usage } = answer;
  if ('failure' in answer) return { usage, failure: call.signal.reason ?? answer.failure };
  const reply = parseReply(answer.json);
  return reply ? { usage, reply } : { usage, failure: new ModelFailure('malformed') };
}
