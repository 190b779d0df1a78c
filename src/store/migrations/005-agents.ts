/** A transcript now says which agent wrote it, and a delivery at which moment it was made. Until now all were Claude Code's. */
export const agents = `
ALTER TABLE files ADD COLUMN agent TEXT NOT NULL DEFAULT 'claude';

ALTER TABLE deliveries RENAME COLUMN agent TO subagent;
ALTER TABLE deliveries ADD COLUMN moment TEXT NOT NULL DEFAULT 'other';
UPDATE deliveries SET moment = CASE hook
  WHEN 'SessionStart' THEN 'start'
  WHEN 'SubagentStart' THEN 'subagent-start'
  WHEN 'UserPromptSubmit' THEN 'prompt'
  WHEN 'PreToolUse' THEN 'before-call'
  ELSE 'after-call'
END;
DROP INDEX prompt_deliveries;
CREATE INDEX prompt_deliveries ON deliveries (at, lessons) WHERE moment = 'prompt';
`;
