/** Which lessons are about one agent, and so are told to no other. All the rest are shared. */

import { AGENTS, agentNamed, isToolName } from '../agents/index.ts';
import type { AgentName } from '../core/agents.ts';
import { unique } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import { quirkNamed } from '../detect/pitfalls/quirks/index.ts';
import type { AgentLookup } from './draft.ts';
import type { Claimed } from './later-calls.ts';

/** A failure of the agent's own tools, of the shell that it keeps, or of its sandbox. */
export function isAboutAgent({ detail }: Claimed): boolean {
  const { cause, remedy } = detail.claim;
  const change = remedy?.change.type;
  if (cause.type === 'quirk') return quirkNamed(cause.quirk)?.ofAgent === true;
  if (cause.type === 'stray' || cause.type === 'large') return true;
  if (change === 'sandbox' || change === 'background' || change === 'timeout') return true;
  if ('command' in cause && isToolName(cause.command)) return true;
  // A sandbox refuses in the system's own words. It does not give way to another launcher, or to a `chmod`.
  const mayBeSandbox = detail.cause === 'permission_denied' || detail.cause === 'network_error';
  return mayBeSandbox && change !== 'launcher' && change !== 'steps';
}

/** A route or a folder is spelled alike, so the words around it must show it to be a command. */
const SLASH_COMMAND =
  /\b(?:run|type|invoke) `?\/([a-z][\w:-]*)(?![\w:/-]|\.\w)|(?:^|[\s`])\/([a-z][\w:-]*)`? (?:slash )?(?:command|skill)\b/gi;
const SUBAGENT = /([\w-]+)`? (sub-?)?agents?\b/g;
/** A name that is a plain word counts only beside the word "tool". */
const TOOL = /\b(\w+)`? tool\b|\b([A-Z][a-z]+[A-Z]\w+|[a-z]+_[a-z_]+)\b/g;

function namesPartOf(agent: AgentName, text: string): boolean {
  const others = AGENTS.filter(({ name }) => name !== agent);
  const { builtInSubagents, factsOf } = agentNamed(agent).tools;
  // What someone wrote for one agent lies in that agent's folders.
  const isOwnCommand = ([, run, named]: string[]): boolean =>
    !others.some(({ tools }) => tools.builtInCommands.has(run ?? named ?? ''));
  const isOwnSubagent = ([, name = '', sub]: string[]): boolean =>
    sub ? builtInSubagents.has(name) || name.includes('-') : builtInSubagents.has(name) && /[A-Z-]/.test(name);
  function isOwnTool([, called, bare = '']: string[]): boolean {
    const { action } = factsOf(called ?? bare, {});
    // A tool that runs a shell is named after it.
    return action !== 'other' && (called !== undefined || action !== 'run');
  }
  return (
    [...text.matchAll(SLASH_COMMAND)].some(isOwnCommand) ||
    [...text.matchAll(SUBAGENT)].some(isOwnSubagent) ||
    [...text.matchAll(TOOL)].some(isOwnTool)
  );
}

/** The one agent that a lesson was learned from, if it names that agent's slash commands, subagents or tools. */
export function ownerOf(text: string, findings: Finding[], agentOf: AgentLookup): AgentName | undefined {
  const [agent, ...others] = unique(findings.map((finding) => finding.agent ?? agentOf(finding.evidence.session)));
  if (!agent || others.length > 0) return undefined;
  return findings[0]?.agent || namesPartOf(agent, text) ? agent : undefined;
}
