import type { Agent } from '../agent.ts';
import { hooks } from '../claude/hooks.ts';
import { setup } from '../claude/setup.ts';
import { resumedBy } from '../names.ts';
import { instructions } from './instructions.ts';
import { tools } from './tools.ts';
import { transcripts } from './transcript/index.ts';

const resumeCommand = resumedBy('codex resume');

export const codex: Agent = { name: 'codex', transcripts, tools, hooks, instructions, setup, resumeCommand };
