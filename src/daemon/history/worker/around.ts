import type { Scene } from '../../../core/api/search.ts';
import { unique } from '../../../core/collections.ts';
import { PER_SESSION } from '../../../store/passages.ts';
import type { Store } from '../../../store/store.ts';
import { endingOf, projectNameOf, type Showing, turnOf } from './shown.ts';

const TURNS_EACH_WAY = 4;

/** Undefined when the session has no passage of that number. */
export function turnsAround(
  store: Store,
  { number, ...wanted }: Omit<Showing, 'store'> & { number: number },
): Omit<Scene, 'resume'> | undefined {
  const showing = { store, ...wanted };
  const all = store.passages.ofSession(store.passages.numberOf(wanted.session.id) ?? 0);
  const row = all.find(({ id }) => id % PER_SESSION === number);
  const passage = row && turnOf(showing, row);
  if (!passage) return undefined;

  const thread = all.filter(({ file }) => file === row.file);
  const at = thread.indexOf(row);
  // What was asked for may lie far back, and says what all the rest was about.
  const request = all.findLast(({ id, speaker }) => id <= row.id && speaker === 'user') ?? row;
  const near = thread.slice(Math.max(0, at - TURNS_EACH_WAY), at + 1 + TURNS_EACH_WAY);
  return {
    id: passage.id,
    session: wanted.session.id,
    agent: store.sessions.agentOf(wanted.session.id),
    project: projectNameOf(showing),
    turns: unique([request, ...near])
      .sort((a, b) => a.id - b.id)
      .flatMap((each) => turnOf(showing, each) ?? []),
    ending: endingOf(showing, row),
  };
}
