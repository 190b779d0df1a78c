import { messageOf } from '../../../core/errors.ts';
import { stressesIn, TERMS_EDITION } from '../../../core/terms.ts';
import { recoveriesIn, sourcesIn, textOf } from '../../../detect/passages.ts';
import { indexText, type PassageRow, PER_SESSION } from '../../../store/passages.ts';
import type { Store } from '../../../store/store.ts';
import { loadTrace } from '../../sessions/worker/trace.ts';

export interface IndexRequest {
  sessions: string[];
  /** One that ended earlier gets no passages. */
  since: string;
  outlivesTrace: boolean;
}

export interface IndexPlan {
  removed: number[];
  added: (PassageRow & { terms: string })[];
  errors: Map<string, string>;
}

type Wanted = Omit<PassageRow, 'length'> & { text: string };

function wantedIn(store: Store, id: string, number: number, { since, outlivesTrace }: IndexRequest): Wanted[] {
  const trace = loadTrace(store, id);
  const session = outlivesTrace ? trace.session : trace.whole;
  if (trace.session.endedAt < since) return [];
  const recoveries = { ...store.archives.of(id)?.recoveries, ...recoveriesIn(trace.whole) };
  return sourcesIn(session).map(({ event, speaker, kind }, index) => {
    const recovery = recoveries[event.id];
    return {
      id: number * PER_SESSION + index + 1,
      file: trace.owned.get(event.id) ?? 0,
      event: event.id,
      at: event.at || session.startedAt,
      speaker,
      kind,
      edition: TERMS_EDITION,
      recovery: recovery ? JSON.stringify(recovery) : null,
      text: textOf(event),
    };
  });
}

const stampOf = ({ id, file, event, kind, edition, recovery }: Omit<PassageRow, 'length'>): string =>
  [id, file, event, kind, edition, recovery].join();

/** What the index lacks of these sessions, and what it holds that they no longer do. */
export function planIndex(store: Store, request: IndexRequest): IndexPlan {
  const plan: IndexPlan = { removed: [], added: [], errors: new Map() };
  for (const session of request.sessions) {
    const number = store.passages.numberOf(session);
    if (number === undefined) continue;
    try {
      const [stored, wanted] = [store.passages.ofSession(number), wantedIn(store, session, number, request)];
      const [have, want] = [new Set(stored.map(stampOf)), new Set(wanted.map(stampOf))];
      for (const row of stored) if (!want.has(stampOf(row))) plan.removed.push(row.id);
      for (const { text, ...row } of wanted.filter((each) => !have.has(stampOf(each)))) {
        const terms = stressesIn(text);
        plan.added.push({ ...row, length: terms.length, terms: indexText(terms) });
      }
    } catch (error) {
      plan.errors.set(session, messageOf(error));
    }
  }
  // FTS5 starts a new segment whenever an id is lower than the last.
  plan.added.sort((a, b) => a.id - b.id);
  return plan;
}
