import { join } from 'node:path';
import { z } from 'zod';
import { REVIEW_PROMPT, REVIEW_PURPOSE, REVIEW_SKILL, REVIEW_TOOLS } from '../../core/review-skill.ts';
import type { McpServer, Setup } from '../agent.ts';
import { hookEntry, hookGroups, ourHooksIn } from '../hook-file.ts';
import { COMMAND_MARK, withFrontMatter } from '../names.ts';
import { ENTRYPOINT_HEADER } from './hooks.ts';
import { legacyStatePath, statePath } from './loading.ts';
import { toolsThat } from './tools.ts';

/** The daemon ends a run well before this. It only stops a model that goes on regardless. */
const MAX_TURNS = 60;

const TOOLS = Object.values(REVIEW_TOOLS)
  .map((tool) => `mcp__${REVIEW_SKILL}__${tool}`)
  .join(', ');

/** Only while the skill runs are its tools approved, and only the user can start it. */
const SKILL = withFrontMatter(
  {
    name: REVIEW_SKILL,
    description: `Let a cheap model ${REVIEW_PURPOSE}`,
    'argument-hint': '[project]',
    'disable-model-invocation': true,
    context: 'fork',
    // In the background, the report would cost a turn of the user's main model.
    background: false,
    agent: REVIEW_SKILL,
    model: 'haiku',
    'allowed-tools': TOOLS,
  },
  `Call ${REVIEW_TOOLS.fetch}, and answer the requests until the run is over. The project to give it, if any: "$ARGUMENTS"`,
);

/** The server is the subagent's own, so no other session is offered its tools. */
const subagentFor = (server: object): string =>
  withFrontMatter(
    {
      name: REVIEW_SKILL,
      description: `Only for the /${REVIEW_SKILL} skill, which the user starts. Never delegate to it.`,
      model: 'haiku',
      maxTurns: MAX_TURNS,
      tools: TOOLS,
      mcpServers: [{ [REVIEW_SKILL]: server }],
    },
    REVIEW_PROMPT,
  );

/** Each event, and the tools that it is narrowed to. */
const EVENTS: Record<string, string[]> = {
  SessionStart: [],
  SubagentStart: [],
  UserPromptSubmit: [],
  PreToolUse: (['run', 'edit', 'read', 'search'] as const).flatMap(toolsThat),
  PostToolUse: toolsThat('run'),
  PostToolUseFailure: [],
  Stop: [],
  SessionEnd: [],
};

const hookEntries: Setup['hookEntries'] = ({ curl, haltNotice }) => {
  const ask = `r=$(${curl} -H "${ENTRYPOINT_HEADER}: $CLAUDE_CODE_ENTRYPOINT" --data-binary @- 2>/dev/null)`;
  // A daemon that cannot start cannot say so, but it leaves a reply behind.
  const orTellHalt = ` || case $CLAUDE_CODE_ENTRYPOINT in sdk-*) false;; *) r=$(cat ${haltNotice} 2>/dev/null) && rm -f ${haltNotice};; esac`;
  return Object.entries(EVENTS).map(([event, tools]) =>
    hookEntry(event, event === 'SessionStart' ? ask + orTellHalt : ask, tools),
  );
};

const HookSettings = z
  .object({ disableAllHooks: z.unknown().optional(), hooks: hookGroups(Object.keys(EVENTS)) })
  .transform(({ disableAllHooks, hooks }) => {
    const ours = ourHooksIn(hooks);
    return { ours, commands: ours, disabledBy: disableAllHooks === true ? 'disableAllHooks' : undefined };
  });

const SERVER_PATH = ['mcpServers', 'saidonce'];
const Server = z.looseObject({ url: z.string().optional(), headersHelper: z.string().optional() });

const ServerSettings = z
  .object({ mcpServers: z.object({ saidonce: Server.optional() }).default({}) })
  .transform(({ mcpServers: { saidonce: value } }) => {
    const found = value ? [{ path: SERVER_PATH, value }] : [];
    const server = value && { url: value.url, headersCommand: value.headersHelper };
    return value?.headersHelper?.startsWith(COMMAND_MARK)
      ? { ours: found, server }
      : { ours: [], taken: found, server };
  });

const settingsOf = ({ url, headersCommand }: McpServer): object => ({
  type: 'http',
  url,
  headersHelper: headersCommand,
});

export const setup: Setup = {
  hookEntries,
  hookFile: ({ agent }) => ({
    path: join(agent.folder, 'settings.json'),
    format: 'json',
    subject: 'the hooks',
    shape: HookSettings,
  }),
  probeEnv: { CLAUDE_CODE_ENTRYPOINT: 'sdk-doctor' },
  serverEntries: ({ main }) => [{ path: SERVER_PATH, value: settingsOf(main) }],
  serverFile: (places) => ({
    path: statePath(places),
    supersededBy: legacyStatePath(places),
    format: 'json',
    subject: 'the MCP server',
    shape: ServerSettings,
  }),
  skillCommand: `/${REVIEW_SKILL}`,
  skillFiles: ({ agent }) => [
    {
      path: join(agent.folder, 'skills', REVIEW_SKILL, 'SKILL.md'),
      subject: `the /${REVIEW_SKILL} skill`,
      text: () => SKILL,
    },
    {
      path: join(agent.folder, 'agents', `${REVIEW_SKILL}.md`),
      subject: "that skill's subagent",
      text: (review) => subagentFor(settingsOf(review)),
    },
  ],
};
