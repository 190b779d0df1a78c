/** What each lesson cost, and whether it held, session by session. The next fold fills it. */
export const bySession = `
ALTER TABLE lessons ADD COLUMN by_session TEXT NOT NULL DEFAULT '{"calls":{},"held":{}}';
`;
