import { expect, it } from 'vitest';
import { openSqlite } from '../../src/home/sqlite.ts';
import { MIGRATIONS } from '../../src/store/migrate.ts';
import { trialTimes } from '../../src/store/migrations/004-trial-times.ts';

const ENDED = '2026-03-01T10:00:00.000Z';

it("dates a thinned session's trials by its end, and keeps the rest of what was stored", () => {
  const db = openSqlite(':memory:');
  for (const migration of MIGRATIONS.slice(0, MIGRATIONS.indexOf(trialTimes))) db.exec(migration);
  const rest = { findings: [{ id: 'a', text: 'Totals "include" tax 🌸' }], summary: { title: null }, endedAt: ENDED };
  const insert = db.prepare('INSERT INTO archives (session, body) VALUES (?, ?)');
  insert.run('busy', JSON.stringify({ ...rest, trials: { 'run make': 'worked', 'path "a.b"[0]': 'failed' } }));
  insert.run('idle', JSON.stringify({ ...rest, trials: {} }));
  db.exec(`INSERT INTO trials VALUES (1, 'run make', 1)`);

  db.exec(trialTimes);

  const bodies = db.prepare('SELECT body FROM archives ORDER BY session').pluck().all();
  expect(bodies.map((body) => JSON.parse(body))).toEqual([
    { ...rest, trials: { 'run make': { worked: true, at: ENDED }, 'path "a.b"[0]': { worked: false, at: ENDED } } },
    { ...rest, trials: {} },
  ]);
  // With no time it comes after no claim, until its session is read again.
  expect(db.prepare('SELECT * FROM trials').all()).toEqual([{ session: 1, signature: 'run make', worked: 1, at: '' }]);
  db.close();
});
