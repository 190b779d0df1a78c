// Where the agents keep things. Every command needs that as it starts, and the listing would load zod.

import type { AgentName } from '../core/agents.ts';
import { layout as claude } from './claude/layout.ts';
import { layout as codex } from './codex/layout.ts';

export interface Layout {
  /** The agent's folder in the user's home, and the variable that moves it. */
  folder: string;
  variable: string;
  /** Within that folder: where transcripts are written, and where they are moved when they are put away. */
  transcripts: string;
  archive?: string;
  /** Also within it: where the agent checks out projects. */
  checkouts?: string;
  /** Within a project. */
  instructions: string;
  skills: string;
  /** A skill hides a command of the same name in here. */
  commands?: string;
}

export const LAYOUTS: Record<AgentName, Layout> & { claude: typeof claude } = { claude, codex };

/** Where an agent's files are on this machine. */
export interface Places {
  user: string;
  /** `isMoved`: the agent's variable is set, which to the agent may differ from its default even with the same value. */
  agent: { folder: string; isMoved: boolean };
  /** The folder of its transcripts. */
  projects: string;
}
