import type { Database } from '../../home/sqlite.ts';
import { lineOf } from '../events.ts';
import { Packs } from '../packs.ts';
import { createSql } from '../sql.ts';

const BEFORE = `
-- Truth: the bodies of events, a line each, compressed.
CREATE TABLE packs (id INTEGER PRIMARY KEY, file INTEGER NOT NULL, lines BLOB);
CREATE INDEX packs_by_file ON packs (file);

ALTER TABLE events RENAME TO unpacked_events;
CREATE TABLE events (
  row INTEGER PRIMARY KEY,
  file INTEGER NOT NULL,
  id TEXT NOT NULL,
  position INTEGER NOT NULL,
  form TEXT NOT NULL DEFAULT 'whole' CHECK (form IN ('whole', 'thinned', 'erased')),
  place INTEGER                  -- of its body among the packs, if it has one
);
INSERT INTO events SELECT rowid, file, id, position, form, NULL FROM unpacked_events;
`;

const AFTER = `
DROP TABLE unpacked_events;
CREATE UNIQUE INDEX events_by_id ON events (id, file);
CREATE INDEX events_by_file ON events (file, position);
CREATE INDEX erased_events ON events (id) WHERE form = 'erased';

CREATE TRIGGER event_changed AFTER UPDATE OF place ON events WHEN old.place IS NOT new.place
BEGIN DELETE FROM passages WHERE event = old.id AND file = old.file; END;
CREATE TRIGGER event_dropped AFTER DELETE ON events
BEGIN DELETE FROM passages WHERE event = old.id AND file = old.file; END;
`;

/** The bodies of events move into packs, where they take a fifth of the room. */
export function packs(db: Database): void {
  const sql = createSql(db);
  db.exec(BEFORE);
  for (const file of sql.column<number>('SELECT DISTINCT file FROM unpacked_events')) {
    const events = sql.rows<{ row: number; id: string; body: string }>(
      'SELECT rowid AS row, id, body FROM unpacked_events WHERE file = ? AND body IS NOT NULL ORDER BY position, rowid',
      file,
    );
    // Only damage can have left a line's end in a body, and it must not shift the lines that follow.
    const lines = events.map(({ id, body }) => lineOf(id, body).replaceAll('\n', ' '));
    for (const [index, place] of new Packs(sql).add(file, lines).entries())
      sql.run('UPDATE events SET place = ? WHERE row = ?', place, events[index]?.row);
  }
  db.exec(AFTER);
}
