/** What a rank that falls as sessions pass is worked out from. The next fold fills it. */
export const rankings = `
ALTER TABLE lessons ADD COLUMN ranking TEXT;
CREATE INDEX ageing_lessons ON lessons (fold) WHERE ranking IS NOT NULL AND rank > 0;
`;
