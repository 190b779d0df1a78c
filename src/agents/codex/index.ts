import type { Agent } from '../agent.ts';
import { resumedBy } from '../names.ts';
import { hooks } from './hooks.ts';
import { instructions } from './instructions.ts';
import { setup } from './setup.ts';
import { tools } from './tools.ts';
import { transcripts } from './transcript/index.ts';

const resumeCommand = resumedBy('codex resume');

export const codex: Agent = { name: 'codex', transcripts, tools, hooks, instructions, setup, resumeCommand };
