// Every command reads these names as it starts, so they stand apart from the listing, which loads zod and the parsers.

import { layout } from './claude/layout.ts';

/** Where the default agent keeps things. Every agent has a layout of this shape. */
export const LAYOUT = layout;
export type Layout = typeof layout;

/** Where an agent's files are on this machine. */
export interface Places {
  user: string;
  /** `isMoved`: the agent's variable is set, which to the agent may differ from its default even with the same value. */
  agent: { folder: string; isMoved: boolean };
  /** The folder of its transcripts. */
  projects: string;
}
