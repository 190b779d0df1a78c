/** What an agent's hook asks and is answered, the same for every agent. */

import type { FinishedCall, ToolUse } from './session.ts';

/** How long an agent is told to wait for a hook. It lies above the limit that the hook gives curl. */
export const HOOK_TIMEOUT_SECONDS = 3;

export type Occasion =
  | { moment: 'start' | 'subagent-start'; how: 'new' | 'resumed' | 'compacted' }
  | { moment: 'prompt'; prompt: string }
  /** The call's input is uncut and unredacted, for a guard to judge. It must never be stored. */
  | { moment: 'before-call'; call: ToolUse }
  /** The call is as its transcript will show it, so that hooks and detectors see one and the same thing. */
  | { moment: 'after-call'; call: FinishedCall }
  | { moment: 'turn-end' | 'end' | 'other' };

export type HookMoment = Occasion['moment'];

export type HookRequest = Occasion & {
  /** The agent's name for the hook. It is shown, but only `agents/` reads a meaning into it. */
  hook: string;
  session: string;
  /** Empty in the main conversation. */
  subagent: string;
  cwd: string;
  transcript?: string;
  callId: string | null;
  /** A script drives the session, so no person would see a notice. */
  isHeadless: boolean;
};

export type RequestAt<At extends HookMoment> = HookRequest & { moment: At };

/** There is no way to spell an approval here, or a changed input. */
export interface HookAnswer {
  /** For the model. */
  context?: string;
  /** Keeps the call from running, outright or until the user agrees. */
  stop?: { decision: 'ask' | 'deny'; reason: string };
  /** For the user, and not the model. */
  notice?: string;
}
