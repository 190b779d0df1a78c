import { setTimeout as sleep } from 'node:timers/promises';
import { agentNamed } from '../../agents/index.ts';
import { LAYOUTS } from '../../agents/layout.ts';
import type { Output } from '../../core/api/index.ts';
import type { HistoryQuery, Scene } from '../../core/api/search.ts';
import { Problem } from '../../core/errors.ts';
import { MAIN_THREAD } from '../../core/session.ts';
import { clip } from '../../core/text.ts';
import { END_OF_TIME } from '../../core/time.ts';
import { type Profile, profilesOf } from '../../home/profiles.ts';
import { MAX_QUERY_CHARS } from '../../recall/search.ts';
import { shellWord } from '../../shell/quote.ts';
import type { LearningEngine } from '../learning/learner.ts';
import { searchableSince } from '../learning/retention.ts';
import { sessionNamed } from '../lookup.ts';
import { excluderOf } from '../projects/exclusion.ts';
import { exclusionsOf } from '../runtime.ts';
import { fileOf } from '../sources.ts';
import { historyTasks } from './tasks.ts';

const PATIENCE_MS = 8000;

/** A command fills the index when it is first needed. A daemon soon answers from as much as it has. */
async function catchUp({ store, learner, servingSince }: LearningEngine): Promise<void> {
  if (store.jobs.count('index') === 0) return;
  // A failure is reported as a fault, and what is indexed can still be searched.
  const filled = learner.fillIndex().catch(() => undefined);
  if (servingSince === undefined) await filled;
  else if (learner.progress().bytesLeft === 0)
    await Promise.race([filled, sleep(PATIENCE_MS, undefined, { ref: false })]);
}

/** The start of a day in this machine's time zone, so many days on. */
function midnightOf(day: string, daysLater = 0): string {
  const midnight = new Date(`${day}T00:00`);
  midnight.setDate(midnight.getDate() + daysLater);
  // A year of five digits would sort before every other.
  return midnight.getUTCFullYear() > 9999 ? END_OF_TIME : midnight.toISOString();
}

/** `project` is a project's id, or `EVERYWHERE`. */
export async function searchHistory(
  engine: LearningEngine,
  { q, project, limit, speaker, since, until }: HistoryQuery & { project: string },
  forAgent = false,
): Promise<Output<'GET /v1/history'>> {
  if (since && until && since > until)
    throw new Problem('invalid_request', `The first day, ${since}, is after the last, ${until}.`, 400);
  await catchUp(engine);
  const results = await engine.tasks.run(historyTasks.findPassages, {
    q: q.slice(0, MAX_QUERY_CHARS),
    project,
    limit,
    filter: { speaker, from: since && midnightOf(since), before: until && midnightOf(until, 1) },
    searchableSince: searchableSince(engine),
    exclusions: exclusionsOf(engine),
    forAgent,
  });
  return { results, unindexed: engine.store.jobs.count('index') };
}

/** What points the agent at a profile other than the shell's own. */
function launcherFor({ agent, places, isListed }: Profile): string {
  const { variable } = LAYOUTS[agent];
  if (!isListed) return '';
  return places.agent.isMoved ? `${variable}=${shellWord(places.agent.folder)} ` : `env -u ${variable} `;
}

/** Null once the agent has deleted the transcript. */
function resumeCommandOf({ store, home, settings }: LearningEngine, session: string): string | null {
  const file = store.files.ofSession(session).find(({ thread, path }) => thread === MAIN_THREAD && fileOf(home, path));
  if (!file) return null;
  const profile = profilesOf(home, settings()).findLast(({ places }) =>
    file.path.startsWith(`${places.agent.folder}/`),
  );
  return agentNamed(file.agent).resumeCommand(session, file.folder, profile && launcherFor(profile));
}

/** A passage with the turns around it. */
export async function sceneOf(engine: LearningEngine, id: string, forAgent = false): Promise<Scene> {
  const [, name, number] = /^(.+):(\d+)$/.exec(id) ?? [];
  const shown = `"${clip(id, 60)}"`;
  if (!name) throw new Problem('bad_id', `${shown} is not a passage's id, such as 3f2a9c1e:41.`, 400);
  const { id: session, folder, endedAt } = sessionNamed(engine, name);
  await catchUp(engine);
  const isKept = endedAt >= searchableSince(engine) && !excluderOf(exclusionsOf(engine))(folder);
  const request = { session: { id: session, folder }, number: Number(number), forAgent };
  const scene = isKept && (await engine.tasks.run(historyTasks.turnsAround, request));
  if (!scene) throw new Problem('passage_not_found', `There is no passage ${shown}. Search for it again.`, 404);
  return { ...scene, resume: resumeCommandOf(engine, session) };
}
