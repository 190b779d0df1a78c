import { briefing } from '../../recall/briefing.ts';
import type { AlreadyTold, Message } from '../../recall/message.ts';
import type { Runtime } from '../runtime.ts';
import { lastSessionIn } from '../sessions/last.ts';
import type { Audience } from './audience.ts';

const SMALLEST_LINE_TOKENS = 8;
const MAX_CARDS = 500;

export function briefingFor(
  runtime: Runtime,
  audience: Audience,
  listener: AlreadyTold & { session?: string },
  takesNotes: boolean,
): Message {
  const { briefingTokens: tokens, agentNotes } = runtime.settings();
  const limit = Math.min(MAX_CARDS, Math.ceil(tokens / SMALLEST_LINE_TOKENS));
  return briefing({
    cards: audience.ids.flatMap((id) => runtime.store.lessons.bestCards(id, limit)).filter(audience.needs),
    lastSession: lastSessionIn(runtime, audience.projectId, audience.folder, listener.session),
    asksForNotes: agentNotes && takesNotes,
    tokens,
    heard: listener,
  });
}
