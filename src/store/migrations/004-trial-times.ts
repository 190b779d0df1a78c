/** A trial now says when it was made, so that a claim is held against exactly the calls that came after it. */
export const trialTimes = `
ALTER TABLE trials ADD COLUMN at TEXT NOT NULL DEFAULT '';

UPDATE archives SET body = json_set(body, '$.trials', json((
  SELECT json_group_object(key, json_object('worked', json(iif(value = 'worked', 'true', 'false')), 'at', body ->> 'endedAt'))
  FROM json_each(body, '$.trials')
)));
`;
