/** A passage names its event by its row. The event's id, in the table and in its index, was a third of the search index. */
export const passageRows = `
ALTER TABLE passages ADD COLUMN row INTEGER;
UPDATE passages SET row = (SELECT row FROM events WHERE events.id = event AND events.file = passages.file);

DROP TRIGGER event_changed;
DROP TRIGGER event_dropped;
DROP INDEX passages_by_event;
ALTER TABLE passages DROP COLUMN event;
ALTER TABLE passages DROP COLUMN file;

CREATE INDEX passages_by_event ON passages (row);
CREATE TRIGGER event_changed AFTER UPDATE OF place ON events WHEN old.place IS NOT new.place
BEGIN DELETE FROM passages WHERE row = old.row; END;
CREATE TRIGGER event_dropped AFTER DELETE ON events
BEGIN DELETE FROM passages WHERE row = old.row; END;
`;
