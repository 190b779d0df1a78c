import { shellWord } from '../../shell/quote.ts';
import type { Agent } from '../agent.ts';
import { hooks } from './hooks.ts';
import { instructions } from './instructions.ts';
import { setup } from './setup.ts';
import { tools } from './tools.ts';
import { transcripts } from './transcript/index.ts';

/**
 * The client looks for a session only among those of the folder that it is started in. A folder with a control
 * character is left out: it would be shown, and so pasted, as another.
 */
const resumeCommand: Agent['resumeCommand'] = (session, folder) =>
  `${folder && !/\p{Cc}/u.test(folder) ? `cd ${shellWord(folder)} && ` : ''}claude --resume ${shellWord(session)}`;

export const claude: Agent = { name: 'claude', transcripts, tools, hooks, instructions, setup, resumeCommand };
