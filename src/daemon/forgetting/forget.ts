import type { Output, Parsed } from '../../core/api/index.ts';
import type { Forgetting } from '../../core/api/steering.ts';
import { Problem } from '../../core/errors.ts';
import { EVERYWHERE } from '../../core/project.ts';
import type { LearningEngine } from '../learning/learner.ts';
import { lessonNamed, sessionNamed } from '../lookup.ts';
import { isoNow } from '../runtime.ts';
import { erase } from './erase.ts';
import { finish, oweFinish } from './finish.ts';
import { forgettingTasks } from './tasks.ts';
import type { Rehearsal } from './worker/rehearse.ts';
import type { Named } from './worker/target.ts';

type Request = Parsed<'POST /v1/forget/preview'>;

/** A session's id also stands for what followed each move to another folder. */
function withLaterStays({ store }: LearningEngine, id: string): string[] {
  const later = store.stays.after(id).map(({ session }) => session);
  return [id, ...later.filter((stay) => store.sessions.folderOf(stay) !== undefined)];
}

function namedIn(engine: LearningEngine, request: Request): Named {
  const { lesson, session, project = '', cwd } = request;
  if ([lesson, session, request.project].filter((given) => given !== undefined).length !== 1) {
    throw new Problem('invalid_request', 'Name exactly one lesson, session or project to forget.', 400);
  }
  if (lesson !== undefined) return { lesson: lessonNamed(engine, lesson), sessions: [], folders: [] };
  if (session !== undefined) return { sessions: withLaterStays(engine, sessionNamed(engine, session).id), folders: [] };
  const folders = engine.projects.allFoldersOf(project, cwd);
  return { sessions: folders.flatMap((folder) => engine.store.sessions.idsIn(folder)), folders };
}

/** `use` runs in the same turn of the learner, so the rehearsal is still true. */
async function rehearsed<Result>(
  engine: LearningEngine,
  request: Request,
  use: (rehearsal: Rehearsal, at: string) => Result,
): Promise<Result> {
  const { learner, tasks, home, settings } = engine;
  // Lines that are on disk and still unread would otherwise teach it again.
  await learner.sync();
  return learner.change(async () => {
    await learner.foldAll();
    const [named, at] = [namedIn(engine, request), isoNow(engine)];
    return use(
      await tasks.run(forgettingTasks.rehearse, { database: home.database, named, settings: settings(), at }),
      at,
    );
  });
}

export const previewForget = (engine: LearningEngine, request: Request): Promise<Forgetting> =>
  rehearsed(engine, request, ({ listing }) => listing);

/** The one action that erases. What stays is ids and hashes: just enough for it to stay forgotten after a rescan. */
export async function forget(
  engine: LearningEngine,
  { digest, ...request }: Parsed<'POST /v1/forget'>,
): Promise<Output<'POST /v1/forget'>> {
  const { store } = engine;
  const { lessons, sessions, others } = await rehearsed(engine, request, ({ listing, edits, texts }, at) => {
    if (digest !== undefined && digest !== listing.digest)
      throw new Problem(
        'preview_outdated',
        'Nothing was erased, as it would no longer take what was listed. Ask again.',
        409,
      );
    store.durably(() => {
      for (const session of edits.flatMap((each) => erase(store, each, at))) store.jobs.add('extract', session);
      for (const id of [...store.folders.projects().map((project) => project.id), EVERYWHERE])
        store.jobs.add('fold', id);
      oweFinish(store, {
        lessons: listing.lessons.map(({ id }) => id),
        sessions: listing.sessions.map(({ id }) => id),
        texts,
      });
    });
    return listing;
  });
  await finish(engine);
  const endedGuards = [...lessons, ...others].filter(({ endsGuard }) => endsGuard);
  return { lessons: lessons.length, sessions: sessions.length, ...(endedGuards.length > 0 && { endedGuards }) };
}
