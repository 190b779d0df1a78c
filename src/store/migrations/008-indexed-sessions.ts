/** Every search needs the size of every session, and has no time to add up their passages. */
export const indexedSessions = `
CREATE TABLE indexed_sessions (
  number INTEGER PRIMARY KEY,    -- a passage's id is this, and then 20 bits for its own number
  passages INTEGER NOT NULL,     -- the highest of those numbers that was ever given
  length INTEGER NOT NULL
);
INSERT INTO indexed_sessions SELECT id >> 20, max(id & 0xfffff), sum(length) FROM passages GROUP BY 1;

CREATE TRIGGER session_gained AFTER INSERT ON passages
BEGIN
  INSERT INTO indexed_sessions VALUES (new.id >> 20, new.id & 0xfffff, new.length)
  ON CONFLICT (number) DO UPDATE SET passages = max(passages, excluded.passages), length = length + excluded.length;
END;
CREATE TRIGGER session_lost AFTER DELETE ON passages
BEGIN
  UPDATE indexed_sessions SET length = length - old.length WHERE number = old.id >> 20;
  DELETE FROM indexed_sessions WHERE number = old.id >> 20 AND length = 0;
END;
`;
