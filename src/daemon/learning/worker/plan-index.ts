import { messageOf } from '../../../core/errors.ts';
import { Bookmark, Changes } from '../../../core/growing.ts';
import { once, type Session } from '../../../core/session.ts';
import { stressesIn, TERMS_EDITION } from '../../../core/terms.ts';
import { type Recovery, recoveriesIn, recoveryOf, sourcesIn, textOf } from '../../../detect/passages.ts';
import { indexText, type PassageRow, PER_SESSION } from '../../../store/passages.ts';
import type { Store } from '../../../store/store.ts';
import { loadTrace, type Trace } from '../../sessions/worker/trace.ts';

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

/** `agreed` is how many of a session's first passages the index was last seen to hold as they are. */
const progressOf = once((_session: Session) => ({
  agreed: 0,
  startedAt: '',
  sources: new Bookmark(),
  recoveries: new Changes<Recovery>(),
}));

/** How many of a session's first passages need no second look. */
function settledIn(store: Store, { session, isHeld }: Trace, number: number): number {
  if (!isHeld) return 0;
  const progress = progressOf(session);
  // A passage with no time of its own, such as a title, is dated by the session's start.
  if (progress.startedAt !== session.startedAt) progress.agreed = 0;
  progress.startedAt = session.startedAt;
  const sources = sourcesIn(session);
  let settled = Math.min(progress.agreed, progress.sources.advance(sources) ?? Infinity);
  const { gone, added } = progress.recoveries.in(recoveriesIn(session));
  const errors = new Set([...gone, ...added].map(({ error }) => error));
  for (let at = sources.length - 1; at >= 0 && errors.size > 0; at -= 1)
    if (errors.delete(sources[at]?.event.id ?? '')) settled = Math.min(settled, at);
  // Passages that grew too old were dropped, all at once.
  progress.agreed = store.passages.withIds([number * PER_SESSION + settled]).length > 0 ? settled : 0;
  return progress.agreed;
}

function wantedIn(store: Store, trace: Trace, number: number, skipped: number, outlivesTrace: boolean): Wanted[] {
  const session = outlivesTrace ? trace.session : trace.whole;
  const archived = store.archives.of(session.id)?.recoveries;
  return sourcesIn(session)
    .slice(skipped)
    .map(({ event, speaker, kind }, index) => {
      const before = archived?.[event.id];
      const recovery = kind === 'error' ? recoveryOf(trace.whole, event.id) : undefined;
      return {
        id: number * PER_SESSION + skipped + index + 1,
        file: trace.owned.get(event.id) ?? 0,
        event: event.id,
        at: event.at || session.startedAt,
        speaker,
        kind,
        edition: TERMS_EDITION,
        recovery: recovery ?? (before ? JSON.stringify(before) : null),
        text: textOf(event),
      };
    });
}

const stampOf = ({ id, file, event, at, kind, edition, recovery }: Omit<PassageRow, 'length'>): string =>
  [id, file, event, at, kind, edition, recovery].join();

/** What the index lacks of these sessions, and what it holds that they no longer do. */
export function planIndex(store: Store, request: IndexRequest): IndexPlan {
  const plan: IndexPlan = { removed: [], added: [], errors: new Map() };
  for (const session of request.sessions) {
    const number = store.passages.numberOf(session);
    if (number === undefined) continue;
    try {
      const trace = loadTrace(store, session);
      const isExpired = trace.session.endedAt < request.since;
      const settled = isExpired ? 0 : settledIn(store, trace, number);
      const stored = store.passages.ofSession(number, settled);
      const wanted = isExpired ? [] : wantedIn(store, trace, number, settled, request.outlivesTrace);
      const [have, want] = [new Set(stored.map(stampOf)), new Set(wanted.map(stampOf))];
      const lacking = wanted.filter((each) => !have.has(stampOf(each)));
      progressOf(trace.session).agreed = settled + (lacking[0] ? wanted.indexOf(lacking[0]) : wanted.length);
      for (const row of stored) if (!want.has(stampOf(row))) plan.removed.push(row.id);
      for (const { text, ...row } of lacking) {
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
