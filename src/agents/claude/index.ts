import type { Agent } from '../agent.ts';
import { hooks } from './hooks.ts';
import { instructions } from './instructions.ts';
import { setup } from './setup.ts';
import { tools } from './tools.ts';
import { transcripts } from './transcript/index.ts';

export const claude: Agent = { name: 'claude', transcripts, tools, hooks, instructions, setup };
