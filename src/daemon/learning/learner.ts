import { EventEmitter } from 'node:events';
import PQueue from 'p-queue';
import { sumOf } from '../../core/collections.ts';
import { messageOf, Problem } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { withdrawalsDue } from '../guards/sources.ts';
import { record } from '../lessons/journal.ts';
import { changedTranscripts } from '../scan.ts';
import { quietSince, type Workshop } from '../workshop.ts';
import { archiveOld } from './archiving.ts';
import { extractDue } from './extraction.ts';
import { foldDue } from './folding.ts';
import { ingest } from './ingest.ts';
import { inspectProject } from './inspection.ts';
import { renewIfOutdated } from './renewal.ts';
import { dailyBackups } from './safekeeping.ts';

/** A backfill stops after this much to learn from what it has read, and to let the user's own changes in. */
const ROUND_BYTES = 128 * 1024 * 1024;
const PATHS_PER_BATCH = 64;
/** Every job but those that have failed for the last time. */
const HOWEVER_LATE = Number.MAX_SAFE_INTEGER;

export interface Progress {
  bytesRead: number;
  bytesLeft: number;
  sessionsLeft: number;
}

/**
 * Takes transcripts to lessons: read, extract, fold. Everything that writes truth or lessons takes its turn in one
 * queue, so no step ever sees another half done. The work that is owed is in the store, and survives a crash.
 */
export class Learner extends EventEmitter<{ changed: []; completed: [sessions: string[]] }> {
  readonly #workshop: Workshop;
  readonly #backUp: () => Promise<void>;
  readonly #queue = new PQueue({ concurrency: 1 });
  /** Transcripts to read, with their sizes where a scan gave them. Those that just changed go first. */
  readonly #fresh = new Set<string>();
  readonly #backlog = new Map<string, number>();
  /** Sessions that were completed since their repositories were last looked at. */
  readonly #completed = new Set<string>();
  #bytesRead = 0;
  #latestRound = Promise.resolve();
  #isRoundWaiting = false;
  #isClosed = false;

  constructor(workshop: Workshop) {
    super();
    this.#workshop = workshop;
    this.#backUp = dailyBackups(workshop);
  }

  /** Learns from a transcript that has changed, given by its path under the projects folder. */
  notice(path: string): void {
    this.#fresh.add(path);
    this.nudge();
  }

  /** Does whatever is owed, in the background. */
  nudge(): void {
    this.#drain().catch(() => undefined);
  }

  /** Looks for what the watcher missed, and tidies up. Failures are reported as faults. */
  async rescan(): Promise<void> {
    await this.#scan();
    await this.#drain();
    await this.#inTurn(() => this.#tidy(this.#projectsOf([...this.#completed])));
    await this.#inTurn(this.#backUp);
  }

  /** Returns once everything on disk has been learned from. */
  async sync(): Promise<void> {
    await this.#scan();
    await this.#drain();
    await this.#inTurn(async () => {
      await this.#fold(HOWEVER_LATE);
      await this.#tidy(this.#workshop.store.folders.projects());
    });
  }

  /** Makes a change of the user's ahead of waiting work, and returns once the lessons show it. */
  change<Result>(write: () => Result | Promise<Result>): Promise<Result> {
    return this.#queue.add(
      async () => {
        const result = await write();
        await this.#learn();
        return result;
      },
      { priority: 1 },
    );
  }

  progress(): Progress {
    const bytesLeft = sumOf(this.#backlog.values(), (size) => size);
    return { bytesRead: this.#bytesRead, bytesLeft, sessionsLeft: this.#workshop.store.jobs.count('extract') };
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#queue.onIdle();
  }

  #inTurn(step: () => Promise<void>): Promise<void> {
    return this.#queue.add(async () => {
      const { faults } = this.#workshop;
      try {
        if (!this.#isClosed) await step();
        faults.clear('learning');
      } catch (error) {
        const problem = new Problem(
          'learning_failed',
          `Learning has stopped, and will be tried again: ${messageOf(error)}`,
        );
        faults.report('learning', problem.message);
        throw problem;
      }
    });
  }

  async #scan(): Promise<void> {
    const { home, store, faults } = this.#workshop;
    await this.#inTurn(async () => renewIfOutdated(this.#workshop));
    if (this.#isClosed) return;
    for (const { path, size } of await changedTranscripts(home.projects, store.files, faults))
      this.#backlog.set(path, size);
  }

  async #drain(): Promise<void> {
    do await this.#round();
    while (this.#fresh.size + this.#backlog.size > 0 && !this.#isClosed);
  }

  /** However many changes come during a round, they cause one more. */
  #round(): Promise<void> {
    if (this.#isRoundWaiting) return this.#latestRound;
    this.#isRoundWaiting = true;
    this.#latestRound = this.#inTurn(async () => {
      this.#isRoundWaiting = false;
      await this.#read();
      await this.#learn();
    });
    return this.#latestRound;
  }

  #nextPaths(): string[] {
    const paths = new Set(this.#fresh);
    for (const path of this.#backlog.keys()) if (paths.add(path).size >= PATHS_PER_BATCH) break;
    return [...paths];
  }

  async #read(): Promise<void> {
    const { home, tasks, settings } = this.#workshop;
    const until = this.#bytesRead + ROUND_BYTES;
    // A live session's lines are learned from at once, without waiting for the rest of a backfill's round.
    let isUrgent = false;
    while (this.#fresh.size + this.#backlog.size > 0 && this.#bytesRead < until && !isUrgent && !this.#isClosed) {
      const paths = this.#nextPaths();
      const fresh = new Set(this.#fresh);
      this.#fresh.clear();
      const exclusions = { patterns: settings().exclude, userHome: home.user };
      const readings = await tasks.run('read', { projects: home.projects, paths, exclusions });
      const again = new Set(ingest(this.#workshop, readings));

      for (const reading of readings) {
        const bytes = 'tail' in reading ? reading.tail.bytesRead : 0;
        this.#bytesRead += bytes;
        isUrgent ||= fresh.delete(reading.path) && bytes > 0 && !again.has(reading.path);
        if (again.has(reading.path))
          this.#backlog.set(reading.path, Math.max(0, (this.#backlog.get(reading.path) ?? 0) - bytes));
        else this.#backlog.delete(reading.path);
      }
      for (const path of fresh) this.#fresh.add(path);
      for (const path of again) if (!this.#backlog.has(path)) this.#backlog.set(path, 0);
    }
  }

  async #learn(): Promise<void> {
    const { store, now } = this.#workshop;
    const completed = store.transaction(() => {
      const sessions = store.lifetimes.complete(now(), quietSince(this.#workshop));
      const known = sessions.filter((session) => store.files.ofSession(session).length > 0);
      for (const session of known) store.jobs.add('extract', session);
      return known;
    });
    const hasNews = store.jobs.count('extract') > 0;
    for (const path of await extractDue(this.#workshop)) this.#backlog.set(path, 0);
    await this.#fold(now());
    for (const session of completed) this.#completed.add(session);
    if (hasNews) this.emit('changed');
    if (completed.length > 0) this.emit('completed', completed);
  }

  async #fold(dueBy: number): Promise<void> {
    if (await foldDue(this.#workshop, dueBy)) this.emit('changed');
  }

  #projectsOf(sessions: string[]): Project[] {
    const { store } = this.#workshop;
    const ids = new Set(sessions.map((session) => store.folders.find(store.sessions.folderOf(session) ?? '')?.project));
    return store.folders.projects().filter(({ id }) => ids.has(id));
  }

  async #tidy(projectsToInspect: Project[]): Promise<void> {
    this.#completed.clear();
    for (const project of projectsToInspect) await inspectProject(this.#workshop, project);
    await this.#fold(this.#workshop.now());
    await archiveOld(this.#workshop);
    const withdrawals = withdrawalsDue(this.#workshop);
    if (withdrawals.length === 0) return;
    record(this.#workshop, ...withdrawals);
    await this.#fold(this.#workshop.now());
  }
}
