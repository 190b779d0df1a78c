import type { Checkup } from '../../../core/api/daemon.ts';
import { isSound } from '../../../store/backup.ts';
import type { Store } from '../../../store/store.ts';

const DELIVERIES_CHECKED = 20;

export function checkup({ deliveries }: Store, database: string): Omit<Checkup, 'unread'> {
  // On a connection of its own: one that has seen the search index before takes a change to it for damage.
  const sound = isSound(database);
  const arrivals = sound ? deliveries.arrivals(DELIVERIES_CHECKED) : [];
  return { isSound: sound, deliveries: { sent: arrivals.length, arrived: arrivals.filter(Boolean).length } };
}
