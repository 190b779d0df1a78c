import type { Checkup } from '../../../core/api/daemon.ts';
import type { TraceEvent } from '../../../core/event.ts';
import { isSound } from '../../../store/backup.ts';
import type { Store } from '../../../store/store.ts';

const DELIVERIES_CHECKED = 20;

function hasReceipt({ events }: Store, { file, lesson }: { file: number; lesson: number }): boolean {
  return events.ofFile(file).some(({ body }) => {
    const event: TraceEvent | undefined = body?.includes('"receipt"') ? JSON.parse(body) : undefined;
    return event?.kind === 'receipt' && event.lessons.includes(lesson);
  });
}

export function checkup(store: Store, database: string): Omit<Checkup, 'unread'> {
  // On a connection of its own: one that has seen the search index before takes a change to it for damage.
  const sound = isSound(database);
  const sent = sound ? store.deliveries.owedReceipts(DELIVERIES_CHECKED) : [];
  const arrived = sent.filter((delivery) => hasReceipt(store, delivery));
  return { isSound: sound, deliveries: { sent: sent.length, arrived: arrived.length } };
}
