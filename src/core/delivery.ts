/** What one hook told one context. */
export interface Delivery {
  at: string;
  session: string;
  /** The subagent, or empty for the main conversation. */
  agent: string;
  hook: string;
  /** The context began here, or lost what it held to compaction. */
  fresh: boolean;
  callId: string | null;
  lessons: number[];
  /** What else was said that must not be said twice, by name. */
  remarks: string[];
  tokens: number;
  milliseconds: number;
}
