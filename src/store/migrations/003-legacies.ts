export const legacies = `
-- Truth: each lesson as the version before the last upgrade left it.
CREATE TABLE legacies (
  lesson INTEGER PRIMARY KEY,
  scope TEXT NOT NULL,
  folder TEXT,                   -- where it was first seen, since projects are regrouped and folders are not
  body TEXT NOT NULL
);
CREATE INDEX legacies_by_folder ON legacies (scope, folder);
`;
