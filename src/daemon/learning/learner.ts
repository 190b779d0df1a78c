import { EventEmitter } from 'node:events';
import PQueue from 'p-queue';
import { type Output } from '../../core/api/index.ts';
import { messageOf, Problem } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { quietSince, type Runtime } from '../runtime.ts';
import { type Source, type Spot, sourcesOf, spotOf, spotOfStored, storedPathOf, transcriptAt } from '../sources.ts';
import { Backlog } from './backlog.ts';
import { extractAll, readyOpenSessions } from './extraction.ts';
import { withdrawalsDue } from './file-rules.ts';
import { foldDue } from './folding.ts';
import { expirePassages, indexSome } from './indexing.ts';
import { record } from './journal.ts';
import { readRound } from './reading.ts';
import { endUpgradeIfDone, isUpgraded, renewIfOutdated, upgradeProgress } from './renewal.ts';
import { type Survey, survey, surveyAll } from './scan.ts';
import { archiveOld, checkpoints, dailyBackups, inspectProject } from './upkeep.ts';

/** Every job but those that have failed for the last time. */
const HOWEVER_LATE = Number.MAX_SAFE_INTEGER;
const USERS_PRIORITY = 1;
const INDEX_PRIORITY = -1;

type Step = 'renew' | 'round' | 'tidy' | 'back up' | 'index';

interface Signals {
  changed: [];
  completed: [sessions: string[]];
  scanned: [Survey];
  expected: [transcript: string];
}

/** The part of the engine that it takes to change lessons. */
export interface LearningEngine extends Runtime {
  learner: Learner;
}

/**
 * Takes transcripts to lessons: read, extract, fold. Everything that writes truth or lessons takes its turn in one
 * queue, so no step ever sees another half done. The work that is owed is in the store, and survives a crash.
 */
export class Learner extends EventEmitter<Signals> {
  readonly #runtime: Runtime;
  readonly #backUp: () => Promise<void>;
  readonly #checkpoint: () => Promise<void>;
  readonly #queue = new PQueue({ concurrency: 1 });
  readonly #backlog = new Backlog((path) => transcriptAt(spotOfStored(this.#sources, path))?.session ?? '');
  /** As of the last scan. */
  #sources: Source[] = [];
  /** Sessions that were completed since listeners were last told, and since their repositories were last looked at. */
  readonly #unannounced = new Set<string>();
  readonly #uninspected = new Set<string>();
  /** A step that has nothing to write succeeds on a full disk too, so a fault lasts until its own step works. */
  readonly #failing = new Set<Step>();
  #hasNews = false;
  #isStarting: boolean;
  #latestRound = Promise.resolve();
  #isRoundWaiting = false;
  #isClosed = false;

  constructor(runtime: Runtime) {
    super();
    this.#runtime = runtime;
    this.#isStarting = runtime.servingSince !== undefined;
    this.#backUp = dailyBackups(runtime);
    this.#checkpoint = checkpoints(runtime);
  }

  /** Learns from a file that has changed, if it is a transcript in one of the sources. */
  notice(path: string): void {
    const spot = spotOf(sourcesOf(this.#runtime), path);
    if (spot && transcriptAt(spot)) this.noticeAt(spot);
  }

  noticeAt(transcript: Spot): void {
    this.#backlog.addFresh(storedPathOf(transcript));
    this.nudge();
  }

  /** Tells whoever watches that a transcript is about to grow. */
  expect(transcript: string): void {
    this.emit('expected', transcript);
  }

  /** Learns in the background from whatever has changed. */
  async look(): Promise<void> {
    this.#takeUp(await this.#survey());
  }

  /** The same for the files in one folder. */
  async lookInto(folder: Spot): Promise<Survey> {
    const found = await survey(this.#runtime, [folder], 0);
    this.#takeUp(found);
    return found;
  }

  /** Does whatever is owed, in the background. */
  nudge(): void {
    this.#drain()
      .then(() => this.#indexInBackground())
      .catch(() => undefined);
  }

  /** Looks for what the watcher missed, and tidies up. Failures are reported as faults. */
  async rescan(): Promise<void> {
    await this.#scan();
    await this.#drain();
    await this.#inTurn('tidy', () => this.#tidy(this.#projectsOf([...this.#uninspected])));
    await this.#inTurn('back up', this.#backUp);
    this.#indexInBackground();
  }

  /** Returns once everything on disk has been learned from. */
  async sync(): Promise<void> {
    await this.#scan();
    await this.#drain();
    await this.#inTurn('tidy', async () => {
      await this.foldAll();
      await this.#tidy(this.#runtime.store.folders.projects());
    });
    this.#indexInBackground();
  }

  /** Indexes the history a few sessions at a time, behind all other work. */
  async fillIndex(dueBy = HOWEVER_LATE): Promise<void> {
    while (!this.#isClosed && this.#runtime.store.jobs.due('index', dueBy, 1).length > 0) {
      await this.#inTurn(
        'index',
        async () => {
          await indexSome(this.#runtime, dueBy);
          await this.#checkpoint();
        },
        INDEX_PRIORITY,
      );
    }
  }

  /** Makes a change of the user's ahead of waiting work, and returns once the lessons show it. */
  change<Result>(write: () => Result | Promise<Result>): Promise<Result> {
    return this.#queue.add(
      async () => {
        await this.#noticeUpgrade();
        const result = await write();
        await this.#learn();
        return result;
      },
      { priority: USERS_PRIORITY },
    );
  }

  /** Makes the folds that would otherwise wait. Call it within `change`. */
  foldAll(): Promise<void> {
    return this.#fold(HOWEVER_LATE);
  }

  progress(): Output<'GET /v1/progress'> {
    const { bytesRead, bytesLeft } = this.#backlog;
    const sessionsLeft = this.#runtime.store.jobs.count('extract');
    return { bytesRead, bytesLeft, sessionsLeft, upgrade: upgradeProgress(this.#runtime) };
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#queue.onIdle();
  }

  /** A command leaves it to the first search. */
  #indexInBackground(): void {
    if (this.#runtime.servingSince !== undefined) this.fillIndex(this.#runtime.now()).catch(() => undefined);
  }

  #inTurn(name: Step, step: () => Promise<void>, priority = 0): Promise<void> {
    return this.#queue.add(
      async () => {
        const { faults } = this.#runtime;
        try {
          if (!this.#isClosed) await step();
          this.#failing.delete(name);
          if (this.#failing.size === 0) faults.clear('learning');
        } catch (error) {
          const problem = new Problem(
            'learning_failed',
            `Learning has stopped, and will be tried again: ${messageOf(error)}`,
          );
          this.#failing.add(name);
          faults.report('learning', problem.message);
          throw problem;
        }
      },
      { priority },
    );
  }

  /** A change or a round may come before the first scan, and must not derive over what the last version left. */
  async #noticeUpgrade(): Promise<void> {
    if (isUpgraded(this.#runtime)) await renewIfOutdated(this.#runtime);
  }

  async #survey(): Promise<Survey> {
    await this.#inTurn('renew', () => renewIfOutdated(this.#runtime));
    if (this.#isClosed) return { changed: [], folders: [], milliseconds: 0 };
    this.#sources = sourcesOf(this.#runtime);
    const found = await surveyAll(this.#runtime, this.#sources);
    this.emit('scanned', found);
    return found;
  }

  async #scan(): Promise<void> {
    for (const { path, size } of (await this.#survey()).changed) this.#backlog.add(path, size);
  }

  /** Looks come often, so what has failed is left for a rescan to try again. */
  #takeUp({ changed }: Survey): void {
    const faulty = new Set(this.#runtime.faults.all().map(({ subject }) => subject));
    const news = changed.filter(({ path }) => !faulty.has(path));
    for (const { path, size } of news) this.#backlog.add(path, size);
    if (news.length > 0 && this.#failing.size === 0) this.nudge();
  }

  async #drain(): Promise<void> {
    do await this.#round();
    while (!this.#backlog.isEmpty && !this.#isClosed);
  }

  /** However many changes come during a round, they cause one more. */
  #round(): Promise<void> {
    if (this.#isRoundWaiting) return this.#latestRound;
    this.#isRoundWaiting = true;
    this.#latestRound = this.#inTurn('round', async () => {
      this.#isRoundWaiting = false;
      await this.#noticeUpgrade();
      if (this.#isStarting) readyOpenSessions(this.#runtime);
      this.#isStarting = false;
      // A session that is owed a second extraction waits for the end of the round, when nothing is being read.
      const tried = new Set<string>();
      const isReady = (session: string): boolean =>
        !this.#backlog.holdsFileOf(session) && !tried.has(session) && Boolean(tried.add(session));
      await readRound(this.#runtime, this.#backlog, {
        learn: () => this.#extract(isReady, new Set()),
        caughtUp: this.#checkpoint,
        shouldYield: () => this.#isClosed || this.#queue.sizeBy({ priority: USERS_PRIORITY }) > 0,
      });
      await this.#learn();
    });
    return this.#latestRound;
  }

  /** Marks the sessions that are complete, and runs the detectors on those that are owed it and ready. True if any was. */
  async #extract(isReady: (session: string) => boolean, current: Set<string>): Promise<boolean> {
    const { store, now } = this.#runtime;
    store.transaction(() => {
      for (const session of store.lifetimes.complete(now(), quietSince(this.#runtime))) {
        if (store.files.ofSession(session).length === 0) continue;
        store.jobs.add('extract', session);
        this.#unannounced.add(session);
      }
    });
    this.#hasNews ||= store.jobs.count('extract') > 0;
    const jobs = store.jobs.due('extract', now()).filter(({ subject }) => isReady(subject));
    for (const path of await extractAll(this.#runtime, jobs, current)) this.#backlog.add(path);
    return jobs.length > 0;
  }

  async #learn(): Promise<void> {
    const current = new Set<string>();
    // An extraction may leave others owed, such as those of a session's forks.
    while (await this.#extract(() => true, current));
    await this.#checkpoint();
    await this.#fold(this.#runtime.now());
    endUpgradeIfDone(this.#runtime);
    const completed = [...this.#unannounced];
    this.#unannounced.clear();
    for (const session of completed) this.#uninspected.add(session);
    if (this.#hasNews) this.emit('changed');
    this.#hasNews = false;
    if (completed.length > 0) this.emit('completed', completed);
  }

  async #fold(dueBy: number): Promise<void> {
    if (await foldDue(this.#runtime, dueBy)) this.emit('changed');
  }

  #projectsOf(sessions: string[]): Project[] {
    const { store } = this.#runtime;
    const ids = new Set(sessions.map((session) => store.folders.find(store.sessions.folderOf(session) ?? '')?.project));
    return store.folders.projects().filter(({ id }) => ids.has(id));
  }

  async #tidy(projectsToInspect: Project[]): Promise<void> {
    this.#uninspected.clear();
    for (const project of projectsToInspect) await inspectProject(this.#runtime, project);
    await this.#fold(this.#runtime.now());
    await archiveOld(this.#runtime);
    await expirePassages(this.#runtime);
    const withdrawals = withdrawalsDue(this.#runtime);
    if (withdrawals.length === 0) return;
    record(this.#runtime, ...withdrawals);
    await this.#fold(this.#runtime.now());
  }
}
