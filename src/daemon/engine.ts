import { createLog } from '../home/log.ts';
import type { Home } from '../home/paths.ts';
import { openOrRecover } from '../store/recovery.ts';
import { Faults } from './faults.ts';
import { resumeForgetting } from './forgetting/finish.ts';
import { Contexts } from './hooks/contexts.ts';
import type { HookEngine } from './hooks/engine.ts';
import { GuardStates } from './hooks/guard-state.ts';
import { commandRunner } from './learning/command-runner.ts';
import { Learner } from './learning/learner.ts';
import { liveSettings } from './live-settings.ts';
import { Projects } from './projects/registry.ts';
import { redactIfOutdated } from './redaction.ts';
import { type ReflectionEngine, Reflector } from './reflection/reflector.ts';
import { exclusionsOf, type Runtime } from './runtime.ts';
import { inlineRunner, type TaskRunner, ThreadRunner } from './tasks/runner.ts';

/** The whole product behind the API. Making one opens the database, and starts nothing new. */
export interface Engine extends HookEngine, ReflectionEngine {
  /** Settles once a `forget` that was cut short has been finished. */
  resumed: Promise<void>;
  close(): Promise<void>;
}

export interface EngineOptions {
  /** Decides which work goes to another thread. With no role, none does. */
  role?: 'daemon' | 'command';
  now?: () => number;
  /** Called before each step that rewrites what an earlier version stored, which holds this thread for a while. */
  onUpgrade?: () => void;
}

function runnerFor(role: EngineOptions['role'], parts: Pick<Runtime, 'home' | 'store' | 'settings'>): TaskRunner {
  if (role === 'daemon') return new ThreadRunner(parts.home.database);
  return role === 'command' ? commandRunner(parts) : inlineRunner(parts.store);
}

/** The caller holds the home's lock. */
export function openEngine(home: Home, { role, now = Date.now, onUpgrade }: EngineOptions = {}): Engine {
  const log = createLog(home.log);
  const faults = new Faults(log);
  const settings = liveSettings(home, faults);
  const store = openOrRecover(home.database, onUpgrade);
  redactIfOutdated({ home, store, faults }, onUpgrade);
  const projects = new Projects(store, () => exclusionsOf({ settings, home }));
  const tasks = runnerFor(role, { home, store, settings });
  const servingSince = role === 'daemon' ? now() : undefined;
  const runtime: Runtime = { home, store, projects, tasks, faults, log, settings, now, servingSince };
  const learner = new Learner(runtime);
  const reflector = new Reflector({ ...runtime, learner });
  const contexts = new Contexts(runtime);
  const resumed = resumeForgetting({ ...runtime, learner });

  return {
    ...runtime,
    learner,
    reflector,
    contexts,
    guardStates: new GuardStates(),
    resumed,
    async close() {
      await resumed;
      await reflector.close();
      await learner.close();
      await tasks.close();
      contexts.flush();
      store.close();
    },
  };
}
