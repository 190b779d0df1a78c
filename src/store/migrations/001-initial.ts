export const initial = `
-- Truth: the trace.

CREATE TABLE files (
  id INTEGER PRIMARY KEY,
  path TEXT NOT NULL UNIQUE,     -- under the projects folder
  session TEXT NOT NULL,
  thread TEXT NOT NULL,          -- empty for a session's own file
  folder TEXT,
  first_at TEXT,
  last_at TEXT,
  size INTEGER NOT NULL,         -- size and time when it was last read to the end
  modified_at REAL NOT NULL,
  checkpoint TEXT,               -- null: read from the start
  skipped INTEGER NOT NULL,
  first_skip TEXT,
  torn INTEGER NOT NULL          -- it ends in an unfinished line
);
CREATE INDEX files_by_session ON files (session);
CREATE INDEX files_with_skips ON files (path) WHERE skipped > 0 OR torn;

CREATE TABLE events (
  file INTEGER NOT NULL,
  id TEXT NOT NULL,
  position INTEGER NOT NULL,
  form TEXT NOT NULL DEFAULT 'whole' CHECK (form IN ('whole', 'thinned', 'erased')),
  body TEXT
);
CREATE UNIQUE INDEX events_by_id ON events (id, file);
CREATE INDEX events_by_file ON events (file, position);
CREATE INDEX erased_events ON events (id) WHERE form = 'erased';

-- Findings that were forgotten, by a hash of what they were about.
CREATE TABLE tombstones (session TEXT NOT NULL, seal TEXT NOT NULL, until TEXT NOT NULL, PRIMARY KEY (session, seal)) WITHOUT ROWID;

-- What was extracted from a session before its events were thinned.
CREATE TABLE archives (session TEXT PRIMARY KEY, reopened INTEGER NOT NULL DEFAULT 0, body TEXT NOT NULL);

CREATE TABLE lifetimes (
  session TEXT PRIMARY KEY,
  active_at REAL NOT NULL DEFAULT 0,
  ended_at REAL,
  completed_at REAL
) WITHOUT ROWID;
CREATE INDEX open_lifetimes ON lifetimes (active_at) WHERE completed_at IS NULL;

-- Truth: what is known of folders.

CREATE TABLE folders (path TEXT PRIMARY KEY, checkout TEXT, project TEXT) WITHOUT ROWID;
CREATE INDEX folders_by_project ON folders (project);
CREATE TABLE marks (mark TEXT NOT NULL, folder TEXT NOT NULL, PRIMARY KEY (mark, folder)) WITHOUT ROWID;
CREATE TABLE kinships (folder TEXT NOT NULL, other TEXT NOT NULL, PRIMARY KEY (folder, other)) WITHOUT ROWID;

-- Truth: the journal, what hooks delivered, and the ids that lessons were given.

CREATE TABLE journal (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  at TEXT NOT NULL,
  lesson INTEGER,
  folder TEXT,
  body TEXT NOT NULL
);
CREATE INDEX journal_by_folder ON journal (folder);

CREATE TABLE deliveries (
  id INTEGER PRIMARY KEY,
  at TEXT NOT NULL,
  session TEXT NOT NULL,
  agent TEXT NOT NULL,
  hook TEXT NOT NULL,
  fresh INTEGER NOT NULL,
  call_id TEXT,
  lessons TEXT NOT NULL,
  remarks TEXT NOT NULL,
  tokens INTEGER NOT NULL,
  milliseconds REAL NOT NULL
);
CREATE INDEX deliveries_by_session ON deliveries (session, agent);
CREATE INDEX prompt_deliveries ON deliveries (at, lessons) WHERE hook = 'UserPromptSubmit';

-- The rules that the user has been told of, or needs no telling of.
CREATE TABLE announcements (lesson INTEGER PRIMARY KEY);

CREATE TABLE anchors (finding TEXT PRIMARY KEY, lesson INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX anchors_by_lesson ON anchors (lesson);

-- How each lesson stood when it was last reported by the consolidate command.
CREATE TABLE reported (lesson INTEGER PRIMARY KEY, mark TEXT NOT NULL);

-- Every call to a model. Until it is settled, its cost is the most that it could be.
CREATE TABLE model_calls (
  id INTEGER PRIMARY KEY,
  at TEXT NOT NULL,
  session TEXT NOT NULL,
  model TEXT NOT NULL,
  cost REAL NOT NULL,
  input_tokens INTEGER,
  output_tokens INTEGER,
  outcome TEXT NOT NULL DEFAULT 'unsettled',
  failure TEXT
);
CREATE INDEX model_calls_by_time ON model_calls (at, cost);

-- The record time up to which a model has read each session.
CREATE TABLE reflections (session TEXT PRIMARY KEY, through TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE jobs (
  type TEXT NOT NULL,
  subject TEXT NOT NULL,
  due_at REAL NOT NULL,
  attempts INTEGER NOT NULL DEFAULT 0,
  error TEXT,
  PRIMARY KEY (type, subject)
) WITHOUT ROWID;

-- Derived: everything below can be made again from everything above.

CREATE TABLE projects (id TEXT PRIMARY KEY, name TEXT NOT NULL, path TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE sessions (
  number INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  folder TEXT NOT NULL,
  headless INTEGER NOT NULL,
  started_at TEXT NOT NULL,
  ended_at TEXT NOT NULL,
  files INTEGER NOT NULL,
  user_messages INTEGER NOT NULL,
  tool_calls INTEGER NOT NULL,
  summary TEXT NOT NULL
);
CREATE INDEX sessions_by_folder ON sessions (folder, ended_at, started_at, headless, id, files, user_messages, tool_calls);

CREATE TABLE findings (session TEXT NOT NULL, scope TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (scope, session));

CREATE TABLE trials (
  session INTEGER NOT NULL,
  signature TEXT NOT NULL,
  worked INTEGER NOT NULL,
  PRIMARY KEY (session, signature)
) WITHOUT ROWID;
CREATE INDEX trials_by_signature ON trials (signature);

CREATE TABLE scores (session TEXT PRIMARY KEY, stamp TEXT NOT NULL, body TEXT NOT NULL);

CREATE TABLE lessons (
  id INTEGER PRIMARY KEY,
  fold TEXT NOT NULL,            -- the project whose fold makes it, or '*'
  project TEXT,
  audience TEXT,                 -- the project that is told, or '*'
  kind TEXT NOT NULL,
  origin TEXT NOT NULL,
  status TEXT NOT NULL,
  rank REAL NOT NULL,
  active_since TEXT,
  digest TEXT NOT NULL,
  card TEXT NOT NULL,
  undo TEXT NOT NULL,
  body TEXT NOT NULL
);
CREATE INDEX lessons_by_fold ON lessons (fold, digest);
CREATE INDEX lessons_by_audience ON lessons (audience, status, kind, origin);
CREATE INDEX lessons_by_rank ON lessons (audience, rank DESC) WHERE status = 'active' AND rank > 0;
CREATE INDEX lessons_by_activation ON lessons (audience, active_since) WHERE status = 'active' AND rank > 0;

CREATE TABLE lesson_keys (key TEXT NOT NULL, lesson INTEGER NOT NULL, PRIMARY KEY (key, lesson)) WITHOUT ROWID;
CREATE INDEX keys_by_lesson ON lesson_keys (lesson);
CREATE TABLE aliases (alias INTEGER PRIMARY KEY, lesson INTEGER NOT NULL);
CREATE INDEX aliases_by_lesson ON aliases (lesson);

CREATE VIRTUAL TABLE lesson_search USING fts5 (text, context, tokenize = 'ascii');
CREATE VIRTUAL TABLE lesson_terms USING fts5vocab (lesson_search, 'row');
CREATE VIRTUAL TABLE session_search USING fts5 (text, tokenize = 'ascii');
`;
