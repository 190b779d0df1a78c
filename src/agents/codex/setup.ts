import { join } from 'node:path';
import { z } from 'zod';
import {
  MAX_REVIEW_CHARS,
  REVIEW_PROMPT,
  REVIEW_PURPOSE,
  REVIEW_SKILL,
  REVIEW_TOOLS,
} from '../../core/review-skill.ts';
import type { Entry, FoundHook, McpServer, Setup } from '../agent.ts';
import { type HookGroups, hookEntry, hookGroups, ourHooksIn } from '../hook-file.ts';
import type { Places } from '../layout.ts';
import { COMMAND_MARK, FILE_MARK, withFrontMatter } from '../names.ts';
import { PROFILE_HEADER } from './hooks.ts';
import { layout } from './layout.ts';
import { standingOf } from './trust.ts';

const EVENTS = ['SessionStart', 'SubagentStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop', 'SessionEnd'];

/**
 * A hook whose text changes is silent until the user trusts it again. So these hold nothing that a release may want to
 * change, not even a matcher: the daemon decides which tools it has something to say about.
 */
const hookEntries: Setup['hookEntries'] = ({ curl, haltNotice }) => {
  const post = `${curl} --request-target /v1/hook/codex -H "${PROFILE_HEADER}: $${layout.variable}" --data-binary @- 2>/dev/null`;
  // The notice is used up only where the rollout shows that a person sees it. In any doubt it stays for the next session.
  const isSeen = `t=\${p#*'"transcript_path":"'}; head -n 1 "\${t%%\\"*}" 2>/dev/null | grep -Eq '"source":"(cli|vscode)"'`;
  const tellHalt = `r=$(cat ${haltNotice} 2>/dev/null) && { ${isSeen} && rm -f ${haltNotice}; :; }`;
  const start = `p=$(cat); r=$(printf %s "$p" | ${post}) || { ${tellHalt}; }`;
  return EVENTS.map((event) => hookEntry(event, event === 'SessionStart' ? start : `r=$(${post})`));
};

/** Trust is recorded by a group's place, so one of ours that has the user's behind it leaves an empty group there. */
function withFiller(found: FoundHook, events: HookGroups): FoundHook {
  const isLast = found.group === (events[found.hook]?.length ?? 0) - 1;
  return isLast || found.path.at(-2) === 'hooks' ? found : { ...found, filler: { hooks: [] } };
}

const HookFile = z
  .looseObject({ description: z.unknown().optional(), hooks: hookGroups(EVENTS) })
  .transform(({ description: _description, hooks, ...unknown }) => {
    const ours = ourHooksIn(hooks).map((found) => withFiller(found, hooks));
    // Codex skips the whole file for either.
    const hasHttp = Object.values(hooks).some((groups) =>
      groups.some((group) => group.hooks.some(({ type }) => type === 'http')),
    );
    return { ours, commands: ours, disabledBy: Object.keys(unknown)[0] ?? (hasHttp ? 'type: http' : undefined) };
  });

const configPath = ({ agent }: Places): string => join(agent.folder, 'config.toml');

const Server = z.object({
  url: z.string().optional(),
  http_headers_helper: z.string().optional(),
  enabled: z.boolean().optional(),
});

const SERVERS = ['saidonce', REVIEW_SKILL];

const Config = z
  .object({ mcp_servers: z.object(Object.fromEntries(SERVERS.map((name) => [name, Server.optional()]))).default({}) })
  .transform(({ mcp_servers: tables }) => {
    const servers = SERVERS.flatMap((name) => {
      const table = tables[name];
      // What else a table holds, the user may change.
      return table
        ? { path: ['mcp_servers', name], value: { url: table.url, headersCommand: table.http_headers_helper } }
        : [];
    });
    const isOurs = ({ value }: (typeof servers)[number]): boolean =>
      Boolean(value.headersCommand?.startsWith(COMMAND_MARK));
    return {
      ours: servers.filter(isOurs),
      taken: servers.filter((server) => !isOurs(server)),
      server: servers.find(({ path }) => path[1] === 'saidonce')?.value,
      disabledBy: tables.saidonce?.enabled === false ? 'mcp_servers.saidonce.enabled = false' : undefined,
    };
  });

const serverEntry = (name: string, { url, headersCommand }: McpServer, more: object): Entry => ({
  path: ['mcp_servers', name],
  value: { url, http_headers_helper: headersCommand, ...more },
});

/** Codex counts four bytes to a token, and cuts the middle out of a longer result. */
const WHOLE_RESULT = { output_token_limit: MAX_REVIEW_CHARS / 4 };

const SKILL = withFrontMatter(
  { name: REVIEW_SKILL, description: `Let Codex ${REVIEW_PURPOSE}` },
  `${REVIEW_PROMPT}

Both tools are those of the MCP server ${REVIEW_SKILL}. Use no other tool. A script that calls one needs a max_output_tokens of ${WHOLE_RESULT.output_token_limit}, or the request is cut. If the user named a project, give it to ${REVIEW_TOOLS.fetch}.`,
);

/** Keeps the skill out of the model's list, so that only the user starts it. */
const POLICY = `${FILE_MARK}\npolicy:\n  allow_implicit_invocation: false\n`;

export const setup: Setup = {
  hookEntries,
  hookFile: ({ agent }) => ({
    path: join(agent.folder, 'hooks.json'),
    format: 'json',
    subject: 'the hooks',
    shape: HookFile,
  }),
  trust: {
    step: (variables) =>
      `Start \`${variables}codex\`, and trust them where it says "Hooks need review", or under /hooks.`,
    file: (places) => ({ path: configPath(places), format: 'toml' }),
    standingOf,
  },
  serverEntries: ({ main, review }) => [
    serverEntry('saidonce', main, { default_tools_approval_mode: 'approve' }),
    // A skill cannot have a server to itself here, so Codex is left to ask the user before these tools run.
    serverEntry(REVIEW_SKILL, review, {
      tools: Object.fromEntries(Object.values(REVIEW_TOOLS).map((tool) => [tool, WHOLE_RESULT])),
    }),
  ],
  serverFile: (places) => ({ path: configPath(places), format: 'toml', subject: 'the MCP servers', shape: Config }),
  skillCommand: `$${REVIEW_SKILL}`,
  skillFiles: ({ agent }) => [
    {
      path: join(agent.folder, 'skills', REVIEW_SKILL, 'SKILL.md'),
      subject: `the $${REVIEW_SKILL} skill`,
      text: () => SKILL,
    },
    {
      path: join(agent.folder, 'skills', REVIEW_SKILL, 'agents', 'openai.yaml'),
      subject: "that skill's policy",
      text: () => POLICY,
    },
  ],
};
