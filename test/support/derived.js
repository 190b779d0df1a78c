// All that is derived session by session, in a form that is the same however the sessions came to be read.
import { EVERYWHERE } from '../../src/core/project.ts';
import { refold } from '../../src/daemon/learning/worker/refold.ts';
import { openSqlite } from '../../src/home/sqlite.ts';

const QUERIES = {
  sessions: `SELECT id, folder, headless, started_at, ended_at, files, user_messages, tool_calls, summary,
    (SELECT text FROM session_search WHERE rowid = number) AS terms FROM sessions ORDER BY id`,
  findings: 'SELECT session, scope, body FROM findings ORDER BY 1, 2',
  trials: 'SELECT id, signature, worked, at FROM trials JOIN sessions ON number = session ORDER BY 1, 2',
  messages: 'SELECT * FROM messages ORDER BY session, id',
  passages: `SELECT sessions.id, passages.id & 0xfffff AS place, events.id AS event, at, speaker, kind, length, recovery
    FROM passages LEFT JOIN events USING (row) JOIN sessions ON number = passages.id >> 20 ORDER BY 1, 2`,
};

export function derivedIn(database) {
  const db = openSqlite(database, { readonly: true });
  try {
    return Object.fromEntries(Object.entries(QUERIES).map(([name, query]) => [name, db.prepare(query).all()]));
  } finally {
    db.close();
  }
}

/** What the whole fold of each project would still change. A tie too many is no fault. */
export function leftToMend({ store, settings }) {
  return [...store.folders.projects().map(({ id }) => id), EVERYWHERE].flatMap((project) => {
    const { changed, removed, anchors, pieces } = refold(store, { project, settings: settings() });
    return [...changed.map(({ body }) => body), ...removed, ...anchors, ...pieces.tied, ...pieces.removed];
  });
}
