import type { LearningEngine } from '../learning/learner.ts';
import type { Contexts } from './contexts.ts';
import type { GuardStates } from './guard-state.ts';

/** The part of the engine that it takes to answer hooks. */
export interface HookEngine extends LearningEngine {
  contexts: Contexts;
  guardStates: GuardStates;
}
