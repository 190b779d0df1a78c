/**
 * The index of the history. A passage's text is in its event alone, and the triggers see to it that nothing can be found
 * by words that were since erased, redacted or thinned.
 */
export const passages = `
CREATE TABLE passages (
  id INTEGER PRIMARY KEY,        -- its session's number, and its own within the session
  file INTEGER NOT NULL,
  event TEXT NOT NULL,
  at TEXT NOT NULL,
  speaker TEXT NOT NULL,
  kind TEXT NOT NULL,
  length INTEGER NOT NULL,       -- in distinct terms
  edition INTEGER NOT NULL,
  recovery TEXT                  -- for an error: the ids of the events that ended it
);
CREATE INDEX passages_by_event ON passages (event);
CREATE VIRTUAL TABLE passage_search USING fts5 (terms, content = '', contentless_delete = 1, detail = none, tokenize = 'ascii');

CREATE TRIGGER passage_dropped AFTER DELETE ON passages
BEGIN DELETE FROM passage_search WHERE rowid = old.id; END;
CREATE TRIGGER event_changed AFTER UPDATE OF body ON events WHEN old.body IS NOT new.body
BEGIN DELETE FROM passages WHERE event = old.id AND file = old.file; END;
CREATE TRIGGER event_dropped AFTER DELETE ON events
BEGIN DELETE FROM passages WHERE event = old.id AND file = old.file; END;

ALTER TABLE archives ADD COLUMN has_passages INTEGER NOT NULL DEFAULT 0;

-- A home that is already in use was promised that its text goes with the trace.
INSERT INTO meta SELECT 'historyEndsWithTrace', 'true' WHERE EXISTS (SELECT 1 FROM files);
`;
