import { join } from 'node:path';
import { z } from 'zod';
import { HOOK_TIMEOUT_SECONDS } from '../../core/hook.ts';
import { REVIEW_SKILL } from '../../core/review-skill.ts';
import type { JsonEntry, McpServer, Setup } from '../agent.ts';
import { COMMAND_MARK } from '../names.ts';
import { ENTRYPOINT_HEADER } from './hooks.ts';
import { statePath } from './loading.ts';
import { SKILL, subagentFor } from './review-skill.ts';
import { toolsThat } from './tools.ts';

/** Each event, and the tools that it is narrowed to. */
const EVENTS: Record<string, string[]> = {
  SessionStart: [],
  SubagentStart: [],
  UserPromptSubmit: [],
  PreToolUse: [...toolsThat('run'), ...toolsThat('edit')],
  PostToolUse: toolsThat('run'),
  PostToolUseFailure: [],
  Stop: [],
  SessionEnd: [],
};

/** Each command exits 0, and prints a whole JSON object or nothing: Claude Code shows anything else to the model. */
const hookEntries: Setup['hookEntries'] = ({ curl, haltNotice }) => {
  const ask = `${curl} -H "${ENTRYPOINT_HEADER}: $CLAUDE_CODE_ENTRYPOINT" --data-binary @- 2>/dev/null`;
  // A daemon that cannot start cannot say so, but it leaves a reply behind.
  const orTellHalt = ` || case $CLAUDE_CODE_ENTRYPOINT in sdk-*) false;; *) r=$(cat ${haltNotice} 2>/dev/null) && rm -f ${haltNotice};; esac`;
  return Object.entries(EVENTS).map(([event, tools]) => {
    const command = `${COMMAND_MARK} r=$(${ask})${event === 'SessionStart' ? orTellHalt : ''} && case $r in '{'*'}') printf %s "$r";; esac; exit 0`;
    // Without a timeout, SessionEnd would get only 1.5 seconds.
    const hooks = [{ type: 'command', command, timeout: HOOK_TIMEOUT_SECONDS }];
    return { path: ['hooks', event, -1], value: { ...(tools.length > 0 && { matcher: tools.join('|') }), hooks } };
  });
};

// What we cannot make sense of is somebody else's, and only in our way where we have to add to it.
const Hook = z.looseObject({ command: z.string().optional() }).catch({});
const Groups = z.array(z.object({ matcher: z.unknown().optional(), hooks: z.array(Hook) }).catch({ hooks: [] }));
const OurEvents = z.object(Object.fromEntries(Object.keys(EVENTS).map((event) => [event, Groups.default([])])));

function ourHooksIn(events: Record<string, z.infer<typeof Groups>>): (JsonEntry & { hook: string; command: string })[] {
  return Object.entries(events).flatMap(([event, groups]) =>
    groups.flatMap(({ matcher, hooks }, group) =>
      hooks.flatMap((hook, index) => {
        if (!hook.command?.startsWith(COMMAND_MARK)) return [];
        // The user may have put a hook of their own into our group.
        const path = hooks.length === 1 ? ['hooks', event, group] : ['hooks', event, group, 'hooks', index];
        return { path, value: { event, matcher, ...hook }, hook: event, command: hook.command };
      }),
    ),
  );
}

const HookSettings = z
  .object({ disableAllHooks: z.unknown().optional(), hooks: OurEvents.catchall(Groups.catch([])).default({}) })
  .transform(({ disableAllHooks, hooks }) => {
    const ours = ourHooksIn(hooks);
    return { ours, commands: ours, disabledBy: disableAllHooks === true ? 'disableAllHooks' : undefined };
  });

const SERVER_PATH = ['mcpServers', 'saidonce'];
const Server = z.looseObject({ url: z.string().optional(), headersHelper: z.string().optional() });

const ServerSettings = z
  .object({ mcpServers: z.object({ saidonce: Server.optional() }).default({}) })
  .transform(({ mcpServers: { saidonce: value } }) => ({
    ours: value?.headersHelper?.startsWith(COMMAND_MARK) ? [{ path: SERVER_PATH, value }] : [],
    server: value && { url: value.url, headersCommand: value.headersHelper },
  }));

const settingsOf = ({ url, headersCommand }: McpServer): object => ({
  type: 'http',
  url,
  headersHelper: headersCommand,
});

export const setup: Setup = {
  hookEntries,
  hookFile: ({ agent }) => ({ path: join(agent.folder, 'settings.json'), subject: 'the hooks', shape: HookSettings }),
  probe: { payload: '{"hook_event_name":"Probe"}', env: { CLAUDE_CODE_ENTRYPOINT: 'sdk-doctor' } },
  serverEntry: (server) => ({ path: SERVER_PATH, value: settingsOf(server) }),
  serverFile: (places) => ({ path: statePath(places), subject: 'the MCP server', shape: ServerSettings }),
  skillPaths: ({ agent }) => ({
    skill: join(agent.folder, 'skills', REVIEW_SKILL, 'SKILL.md'),
    subagent: join(agent.folder, 'agents', `${REVIEW_SKILL}.md`),
  }),
  skillTexts: (server) => ({ skill: SKILL, subagent: subagentFor(settingsOf(server)) }),
};
