// Where the default agent keeps things. Every command needs that as it starts, and the listing would load zod.

export { layout as LAYOUT } from './claude/layout.ts';

/** Where an agent's files are on this machine. */
export interface Places {
  user: string;
  /** `isMoved`: the agent's variable is set, which to the agent may differ from its default even with the same value. */
  agent: { folder: string; isMoved: boolean };
  /** The folder of its transcripts. */
  projects: string;
}
