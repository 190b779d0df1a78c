export const modelWork = `
-- Truth: what a model has answered. An item is a message, a session or a lesson, and its mark says as of when.
CREATE TABLE answered (work TEXT NOT NULL, item TEXT NOT NULL, mark TEXT NOT NULL, PRIMARY KEY (work, item)) WITHOUT ROWID;
INSERT INTO answered SELECT 'reflect', session, through FROM reflections;
DROP TABLE reflections;

-- The requests that were handed out and await a reply. A body holds ids, and nobody's words.
CREATE TABLE requests (id TEXT PRIMARY KEY, work TEXT NOT NULL, subject TEXT NOT NULL, issued_at REAL NOT NULL, body TEXT NOT NULL);

-- Derived: the typed messages that a model could hear, each with the size at which it would be sent.
CREATE TABLE messages (session TEXT NOT NULL, id TEXT NOT NULL, at TEXT NOT NULL, bytes INTEGER NOT NULL, PRIMARY KEY (session, id)) WITHOUT ROWID;
`;
