import { expect, it } from 'vitest';
import { openSqlite } from '../../src/home/sqlite.ts';
import { MIGRATIONS } from '../../src/store/migrate.ts';
import { agents } from '../../src/store/migrations/005-agents.ts';

const MOMENTS = {
  SessionStart: 'start',
  SubagentStart: 'subagent-start',
  UserPromptSubmit: 'prompt',
  PreToolUse: 'before-call',
  PostToolUse: 'after-call',
  PostToolUseFailure: 'after-call',
};

it('gives each stored delivery its moment, and keeps its hook and subagent', () => {
  const db = openSqlite(':memory:');
  for (const migration of MIGRATIONS.slice(0, MIGRATIONS.indexOf(agents))) db.exec(migration);
  const insert = db.prepare(`INSERT INTO deliveries VALUES (NULL, '', 's', 'a1', ?, 0, NULL, '[]', '[]', 0, 0)`);
  for (const hook of Object.keys(MOMENTS)) insert.run(hook);

  db.exec(agents);

  expect(db.prepare('SELECT hook, moment, subagent FROM deliveries ORDER BY id').all()).toEqual(
    Object.entries(MOMENTS).map(([hook, moment]) => ({ hook, moment, subagent: 'a1' })),
  );
  db.close();
});
