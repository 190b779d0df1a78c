const NOW = `strftime('%Y-%m-%dT%H:%M:%fZ')`;

/** The user can merge projects, and what was read under a wrong clock is brought back from the future. */
export const merges = `
CREATE TABLE merges (folder TEXT PRIMARY KEY, target TEXT NOT NULL) WITHOUT ROWID;

UPDATE events SET body = json_set(body, '$.at', ${NOW})
WHERE file IN (SELECT id FROM files WHERE max(first_at, last_at) > ${NOW}) AND body ->> 'at' > ${NOW};
UPDATE files SET first_at = min(first_at, ${NOW}), last_at = min(last_at, ${NOW}) WHERE max(first_at, last_at) > ${NOW};
UPDATE lifetimes SET active_at = unixepoch() * 1000 WHERE active_at > unixepoch() * 1000;
`;
