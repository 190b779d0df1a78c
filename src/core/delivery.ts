import type { HookMoment } from './hook.ts';

/** What one hook told one context. */
export interface Delivery {
  at: string;
  session: string;
  /** Empty in the main conversation. */
  subagent: string;
  /** The agent's name for the hook, which is only shown. */
  hook: string;
  moment: HookMoment;
  /** The context began here, or lost what it held to compaction. */
  fresh: boolean;
  callId: string | null;
  lessons: number[];
  /** What else was said that must not be said twice, by name. */
  remarks: string[];
  tokens: number;
  milliseconds: number;
}
