import { briefing } from '../../recall/briefing.ts';
import { lastSessionOf } from '../../recall/continuity.ts';
import type { AlreadyTold, Message } from '../../recall/message.ts';
import type { StoredSession } from '../../store/sessions.ts';
import { branchOf, checkoutOf } from '../projects/checkout.ts';
import type { Runtime } from '../runtime.ts';
import type { Audience } from './audience.ts';

const SESSIONS_CONSIDERED = 40;
const SMALLEST_LINE_TOKENS = 8;
const MAX_CARDS = 500;

/** Where a project left off, as seen from `folder` and the branch that is checked out there. */
export function lastSessionIn(
  { store, home }: Runtime,
  project: string,
  folder: string,
  except?: string,
): StoredSession | undefined {
  const checkout = checkoutOf(folder, home.user);
  const sessions = store.sessions.finished(project, SESSIONS_CONSIDERED, except);
  return lastSessionOf(sessions, checkout && branchOf(checkout));
}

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
