/** What it takes to know that a session can be extracted from where it left off. */
export const resuming = `
ALTER TABLE sessions ADD COLUMN receipt TEXT;   -- of its last extraction, if the next may resume from it

-- One row: how often the trace has changed other than at the end of a file.
CREATE TABLE rewrites (count INTEGER NOT NULL);
INSERT INTO rewrites VALUES (0);
CREATE TRIGGER file_moved AFTER UPDATE OF session, path ON files
WHEN old.session != '' AND (old.session != new.session OR old.path != new.path)
BEGIN UPDATE rewrites SET count = count + 1; END;
`;
