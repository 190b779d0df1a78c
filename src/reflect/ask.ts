import { messageOf } from '../core/errors.ts';
import type { BackendRequest, ModelAnswer } from './backends/backend.ts';
import { NO_USAGE } from './budget.ts';
import { ModelFailure } from './failure.ts';

const BACKENDS = { api: () => import('./backends/api.ts'), claude: () => import('./backends/claude.ts') };

async function answerTo(request: BackendRequest): Promise<ModelAnswer> {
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
export async function askModel(request: BackendRequest): Promise<ModelAnswer> {
  const call = new AbortController();
  const stop = (): void => call.abort(new ModelFailure('stopped'));
  const timer = setTimeout(() => call.abort(new ModelFailure('timeout')), request.settings.timeoutSeconds * 1000);
  request.signal.addEventListener('abort', stop);
  const answer = await answerTo({ ...request, signal: call.signal });
  request.signal.removeEventListener('abort', stop);
  clearTimeout(timer);

  return 'failure' in answer ? { ...answer, failure: call.signal.reason ?? answer.failure } : answer;
}
