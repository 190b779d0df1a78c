/** A transcript now says which agent wrote it. */
export const agents = `
ALTER TABLE files ADD COLUMN agent TEXT NOT NULL DEFAULT 'claude';
`;
