/** How the agents are named to a person, the same in the terminal and on the page. */
import { AGENT_NAMES, type AgentName, titleOf } from './agents.ts';
import type { DaemonStatus } from './api/daemon.ts';
import { REVIEW_SKILL } from './review-skill.ts';

/** An older daemon lists no agents. */
type Known = Partial<Pick<DaemonStatus, 'agents' | 'transcripts'>>;

type Joiner = 'and' | 'or';

const listText = (items: string[], word: Joiner = 'and'): string =>
  items.length < 2 ? items.join() : `${items.slice(0, -1).join(', ')} ${word} ${items.at(-1)}`;

/** Those that are on and have a history; failing that, those that are installed; failing that, all. */
export function agentsOf({ agents = [] }: Known): readonly AgentName[] {
  const used = agents.filter(({ sessions, folders }) => sessions > 0 && folders.length > 0);
  const present = agents.filter(({ isPresent }) => isPresent);
  return [used, present].find(({ length }) => length > 0)?.map(({ name }) => name) ?? AGENT_NAMES;
}

export const agentsText = (status: Known, word?: Joiner): string => listText(agentsOf(status).map(titleOf), word);

/** Where their transcripts are read from. */
export function foldersText(status: Known, word?: Joiner): string {
  const folders = status.agents?.flatMap(({ name, folders }) => (agentsOf(status).includes(name) ? folders : []));
  return listText(folders ?? [status.transcripts ?? ''], word) || 'no folder, as the setting `agents` turns all off';
}

/** Gives an agent's title only to someone who uses several. */
export type Namer = (agent?: AgentName) => string | undefined;

export function namerOf({ agents = [] }: Known = {}): Namer {
  const usesSeveral = agents.filter(({ sessions }) => sessions > 0).length > 1;
  return (agent) => (usesSeveral && agent ? titleOf(agent) : undefined);
}

const SKILL_SIGNS: Record<AgentName, string> = { claude: '/', codex: '$' };

/** What to type, and where, to have the review skill run. */
export const reviewText = (agents: readonly AgentName[]): string =>
  listText(
    agents.map((agent) => `\`${SKILL_SIGNS[agent]}${REVIEW_SKILL}\` in ${titleOf(agent)}`),
    'or',
  );
