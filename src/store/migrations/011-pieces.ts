/** A fold can be made over a part of a project. What changes with time or with other lessons is worked out on reading. */
export const pieces = `
-- Derived: each finding and lesson of a fold, with its ties to others. They are hashes, and hold nobody's words.
CREATE TABLE pieces (
  number INTEGER PRIMARY KEY,
  fold TEXT NOT NULL,
  source TEXT NOT NULL,          -- a finding's session or journal entry; empty for a lesson
  key INTEGER NOT NULL,          -- a hash of a finding's id, or a lesson's id
  digest TEXT NOT NULL,
  ties TEXT NOT NULL,
  UNIQUE (fold, source, key)
);
CREATE TABLE ties (tie INTEGER NOT NULL, piece INTEGER NOT NULL, PRIMARY KEY (tie, piece)) WITHOUT ROWID;

-- What has changed since a project was last folded.
CREATE TABLE changes (
  fold TEXT NOT NULL,
  type TEXT NOT NULL,
  subject TEXT NOT NULL,
  due_at REAL NOT NULL,
  PRIMARY KEY (fold, type, subject)
) WITHOUT ROWID;

-- Derived: the files, commands and sessions of each open lesson, which link it to others.
CREATE TABLE circles (
  circle TEXT NOT NULL,
  lesson INTEGER NOT NULL,
  weight REAL NOT NULL,
  seniority TEXT NOT NULL,
  PRIMARY KEY (circle, lesson)
) WITHOUT ROWID;
CREATE INDEX circles_by_lesson ON circles (lesson);

-- In days. Null for a lesson whose confidence does not decay.
ALTER TABLE lessons ADD COLUMN half_life REAL;
`;
