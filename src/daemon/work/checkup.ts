import type { Checkup } from '../../core/api/checkup.ts';
import type { Store } from '../../store/store.ts';

export function checkup({ health }: Store, latestDeliveries: number): Omit<Checkup, 'unread'> {
  const damage = health.damage();
  const arrivals = damage ? [] : health.arrivals(latestDeliveries);
  return { damage, deliveries: { sent: arrivals.length, arrived: arrivals.filter(Boolean).length } };
}
