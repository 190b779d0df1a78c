import type { modelEndpoints } from '../../core/api/model.ts';
import type { Handlers } from '../handlers.ts';

const NOTHING = { sessions: 0, added: 0, updated: 0, deleted: 0, dropped: 0, failed: 0, queued: 0, cost: 0 };

export const modelHandlers: Handlers<typeof modelEndpoints> = {
  'POST /v1/reflect': () => ({ enabled: false, ...NOTHING, stopped: null }),
};
