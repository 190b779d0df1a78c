import { unlessThrown } from '../../core/errors.ts';
import type { ModelSettings } from '../../core/model-settings.ts';
import type { Home } from '../../home/paths.ts';
import type { TokenUsage } from '../budget.ts';
import type { ModelFailure } from '../failure.ts';
import type { Prompt } from '../prompt.ts';

export interface BackendRequest {
  prompt: Prompt;
  settings: ModelSettings;
  /** The key that the user gave us. No other is ever used. */
  key: string | undefined;
  home: Home;
  signal: AbortSignal;
}

/** `usage` is absent when there is no telling what was billed. */
export type ModelAnswer = { usage?: TokenUsage } & ({ json: unknown } | { failure: ModelFailure });

/** Asks once, without retrying. */
export type Backend = (request: BackendRequest) => Promise<ModelAnswer>;

export const parsedOrNothing = (text: string): unknown => unlessThrown(() => JSON.parse(text));
