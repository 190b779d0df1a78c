import { Problem } from '../core/errors.ts';
import type { CallFacts } from '../core/session.ts';
import type { Agent, ToolMessage } from './agent.ts';
import { claude } from './claude/index.ts';
import { codex } from './codex/index.ts';
import { mcpToolNamed } from './names.ts';

export const AGENTS: Agent[] = [claude, codex];

export function agentNamed(name: string): Agent {
  const agent = AGENTS.find((each) => each.name === name);
  if (agent) return agent;
  throw new Problem('unknown_agent', `A session is of the agent "${name}", which this saidonce does not know.`);
}

/** Finds a message in the words of any agent's tools. */
export const toolMessage = (message: ToolMessage): Pick<RegExp, 'test'> => ({
  test: (output) => AGENTS.some(({ tools }) => tools.messages[message].test(output)),
});

/** For a lesson, which keeps a tool's name and not the agent that had it. */
export const actionOfTool = (tool: string): CallFacts['action'] =>
  AGENTS.map(({ tools }) => tools.factsOf(tool, {}).action).find((action) => action !== 'other') ?? 'other';

/** Whether a claim's job is one of an agent's tools, and not a program. */
export const isToolName = (job: string): boolean =>
  mcpToolNamed(job) !== undefined || /^[A-Z][a-z]\w+$/.test(job) || actionOfTool(job) !== 'other';
