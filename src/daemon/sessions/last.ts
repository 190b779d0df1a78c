import { lastSessionOf } from '../../recall/continuity.ts';
import type { StoredSession } from '../../store/sessions.ts';
import { branchOf, checkoutOf } from '../projects/checkout.ts';
import type { Runtime } from '../runtime.ts';

const SESSIONS_CONSIDERED = 40;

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
