import { type Namer, namerOf } from '../../core/agent-words.ts';
import { useApi } from './use-api.ts';

/** Which agents are in use seldom changes, so it is asked once. */
export const useNamer = (): Namer => namerOf(useApi('GET /v1/status', {}, 'once').data);
