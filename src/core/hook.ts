/** What an agent's hook asks and is answered, the same for every agent. */

import type { AgentName } from './agents.ts';
import type { FinishedCall, ToolUse } from './session.ts';

/** How long an agent is told to wait for a hook. It lies above the limit that the hook gives curl. */
export const HOOK_TIMEOUT_SECONDS = 3;

/** How many parts of a call are judged. Each is looked up on disk, and a hook that answers late lets the call run. */
export const MAX_PARTS = 200;

export type Occasion =
  /** A subagent that has `inherited` its parent's context has heard what that had. */
  | { moment: 'start' | 'subagent-start'; how: 'new' | 'resumed' | 'compacted' | 'inherited' }
  | { moment: 'prompt'; prompt: string }
  /** A patch has a part for each file. The input is uncut and unredacted, for a guard to judge. It must never be stored. */
  | { moment: 'before-call'; parts: ToolUse[] }
  /** The call is as its transcript will show it, so that hooks and detectors see one and the same thing. */
  | { moment: 'after-call'; call: FinishedCall }
  | { moment: 'turn-end' | 'end' | 'other' };

export type HookMoment = Occasion['moment'];

export interface HookHead {
  /** The agent's name for the hook. It is shown, but only `agents/` reads a meaning into it. */
  hook: string;
  session: string;
  /** Empty in the main conversation. */
  subagent: string;
  cwd: string;
  transcript?: string;
  callId: string | null;
}

export type HookRequest = Occasion &
  HookHead & {
    agent: AgentName;
    /** The agent's folder, for a hook that names no transcript in it. */
    profile?: string;
    /** A script drives the session, so no person would see a notice. Not every agent's hooks know it after the start. */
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
