import { Problem } from '../core/errors.ts';
import type { Database } from '../home/sqlite.ts';
import { backUpBeforeMigrating } from './backup.ts';
import { initial } from './migrations/001-initial.ts';
import { modelWork } from './migrations/002-model-work.ts';
import { legacies } from './migrations/003-legacies.ts';
import { trialTimes } from './migrations/004-trial-times.ts';
import { agents } from './migrations/005-agents.ts';
import { passages } from './migrations/006-passages.ts';
import { bySession } from './migrations/007-by-session.ts';
import { indexedSessions } from './migrations/008-indexed-sessions.ts';
import { merges } from './migrations/009-merges.ts';
import { packs } from './migrations/010-packs.ts';
import { pieces } from './migrations/011-pieces.ts';
import { resuming } from './migrations/012-resuming.ts';
import { rankings } from './migrations/013-rankings.ts';
import { passageRows } from './migrations/014-passage-rows.ts';

/** Only ever appended to: a database's version is how many of these it has had. */
export const MIGRATIONS: readonly (string | ((db: Database) => void))[] = [
  initial,
  modelWork,
  legacies,
  trialTimes,
  agents,
  passages,
  bySession,
  indexedSessions,
  merges,
  packs,
  pieces,
  resuming,
  rankings,
  passageRows,
];

/** `onUpgrade` is called before a database that is not new is migrated. */
export function migrate(db: Database, migrations = MIGRATIONS, onUpgrade?: () => void): void {
  const version = Number(db.pragma('user_version', { simple: true }));
  if (version === migrations.length) return;
  if (version > migrations.length) {
    throw new Problem(
      'newer_database',
      `${db.name} has format ${version}, but this saidonce knows formats up to ${migrations.length}. Upgrade saidonce.`,
    );
  }
  if (version > 0) {
    onUpgrade?.();
    backUpBeforeMigrating(db, version);
  }
  db.transaction(() => {
    for (const migration of migrations.slice(version)) {
      if (typeof migration === 'string') db.exec(migration);
      else migration(db);
    }
    db.pragma(`user_version = ${migrations.length}`);
  }).immediate();
}
