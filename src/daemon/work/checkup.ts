import type { Checkup } from '../../core/api/checkup.ts';
import type { Store } from '../../store/store.ts';

const DELIVERIES_CHECKED = 20;

export function checkup({ health }: Store, _: null): Omit<Checkup, 'unread'> {
  const damage = health.damage();
  const arrivals = damage ? [] : health.arrivals(DELIVERIES_CHECKED);
  return { damage, deliveries: { sent: arrivals.length, arrived: arrivals.filter(Boolean).length } };
}
