import type { Agent } from '../agent.ts';
import { hooks } from './hooks.ts';
import { tools } from './tools.ts';
import { transcripts } from './transcript/index.ts';

export const claude: Agent = { name: 'claude', transcripts, tools, hooks };
