/** The agents that saidonce knows. A name is stored with each transcript, so it never changes. */
export const AGENT_NAMES = ['claude', 'codex'] as const;
export type AgentName = (typeof AGENT_NAMES)[number];

const TITLES: Record<string, string> = { claude: 'Claude Code', codex: 'Codex' } satisfies Record<AgentName, string>;

/** What people call an agent. */
export const titleOf = (agent: string): string => TITLES[agent] ?? agent;

export const byAgent = <Value>(make: (agent: AgentName) => Value): Record<AgentName, Value> => ({
  claude: make('claude'),
  codex: make('codex'),
});
