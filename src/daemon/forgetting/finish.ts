/** The part of `forget` that no transaction covers: the files. It is noted with the erasure, and owed until it is done. */
import { messageOf, Problem } from '../../core/errors.ts';
import { statOf } from '../../home/files.ts';
import { removeBackups } from '../../store/backup.ts';
import type { Store } from '../../store/store.ts';
import { type Forgotten, purgeGenerated } from '../files/purge.ts';
import type { LearningEngine } from '../learning/learner.ts';

const OWED = 'unfinishedErasures';
const FAULT = 'forget';

const owedIn = (store: Store): Forgotten[] => JSON.parse(store.meta.get(OWED) ?? '[]');

/** Call it in the transaction that erases. */
export function oweFinish(store: Store, forgotten: Forgotten): void {
  store.meta.set(OWED, JSON.stringify([...owedIn(store), forgotten]));
}

/** Removes what was erased from the generated files, the backups and the write-ahead log, or says that it could not. */
export async function finish(engine: LearningEngine): Promise<void> {
  const { store, home, learner } = engine;
  // A change ends by deriving what is owed, which must come before the files are written.
  await learner.change(() => removeBackups(home.database));
  await learner.change(async () => {
    for (const forgotten of owedIn(store)) await purgeGenerated(engine, forgotten);
    // What the worker remembers of commands and paths goes with it. The next task starts another.
    await engine.tasks.close();
    // The note itself holds the words, and must be empty before the database's files are wiped.
    store.durably(() => store.meta.set(OWED, '[]'));
    store.erasure.scrub();
    removeBackups(home.database);
    if (statOf(`${home.database}-wal`)?.size)
      throw new Problem(
        'database_in_use',
        `It is forgotten, but its text stays in the files of ${home.database} while another program reads them. ` +
          'Close that program, then run `saidonce stop` and `saidonce start`.',
        409,
      );
    store.meta.remove(OWED);
    engine.faults.clear(FAULT);
  });
}

/** For a start: finishes what a crash cut short. A failure is reported as a fault. */
export async function resumeForgetting(engine: LearningEngine): Promise<void> {
  try {
    if (engine.store.meta.get(OWED) !== undefined) await finish(engine);
  } catch (error) {
    engine.faults.report(FAULT, `An earlier \`forget\` is not finished: ${messageOf(error)}`);
  }
}
