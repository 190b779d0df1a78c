import type { Agent } from '../agent.ts';
import { resumedBy } from '../names.ts';
import { hooks } from './hooks.ts';
import { instructions } from './instructions.ts';
import { setup } from './setup.ts';
import { tools } from './tools.ts';
import { transcripts } from './transcript/index.ts';

/** The client looks for a session only among those of the folder that it is started in. */
const resumeCommand = resumedBy('claude --resume');

export const claude: Agent = { name: 'claude', transcripts, tools, hooks, instructions, setup, resumeCommand };
