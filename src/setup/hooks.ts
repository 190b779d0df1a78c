import { join } from 'node:path';
import { z } from 'zod';
import { ENTRYPOINT_HEADER } from '../agents/claude/hooks.ts';
import { toolsThat } from '../agents/claude/tools.ts';
import type { Home } from '../home/paths.ts';
import type { ClientFile, JsonEntry } from './client-file.ts';
import { shellWord } from './shell.ts';

/** Does nothing in a shell. It marks a command as ours, for us and for whoever reads the settings. */
export const MARK = ': saidonce;';

/** Above curl's own limit, and above the 1.5 seconds that the client would give SessionEnd. */
export const HOOK_TIMEOUT_SECONDS = 3;

/** A payload that the daemon answers with `{}`, and that changes nothing. */
export const PROBE = '{"hook_event_name":"Probe"}';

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

/** `-q` must come first: it skips the user's .curlrc. The address and token come from a file that the daemon writes. */
export const curlToDaemon = (home: Home): string =>
  `curl -q -sf --noproxy '*' --connect-timeout 0.3 -m 1 -K ${shellWord(home.curlConfig)}`;

/** Always exits 0, and prints a whole JSON object or nothing: the client shows anything else to the model. */
function commandFor(home: Home, event: string): string {
  const ask = `${curlToDaemon(home)} -H "${ENTRYPOINT_HEADER}: $CLAUDE_CODE_ENTRYPOINT" --data-binary @- 2>/dev/null`;
  const halt = shellWord(home.haltNotice);
  // A daemon that cannot start cannot say so, but it leaves a reply behind.
  const orTellHalt = ` || case $CLAUDE_CODE_ENTRYPOINT in sdk-*) false;; *) r=$(cat ${halt} 2>/dev/null) && rm -f ${halt};; esac`;
  return `${MARK} r=$(${ask})${event === 'SessionStart' ? orTellHalt : ''} && case $r in '{'*'}') printf %s "$r";; esac; exit 0`;
}

export function hookEntries(home: Home): JsonEntry[] {
  return Object.entries(EVENTS).map(([event, tools]) => ({
    path: ['hooks', event, -1],
    value: {
      ...(tools.length > 0 && { matcher: tools.join('|') }),
      hooks: [{ type: 'command', command: commandFor(home, event), timeout: HOOK_TIMEOUT_SECONDS }],
    },
  }));
}

// What we cannot make sense of is somebody else's, and only in our way where we have to add to it.
const Hook = z.looseObject({ command: z.string().optional() }).catch({});
const Groups = z.array(z.object({ matcher: z.unknown().optional(), hooks: z.array(Hook) }).catch({ hooks: [] }));
const OurEvents = z.object(Object.fromEntries(Object.keys(EVENTS).map((event) => [event, Groups.default([])])));

const ClientSettings = z.object({
  disableAllHooks: z.unknown().optional(),
  hooks: OurEvents.catchall(Groups.catch([])).default({}),
});
type ClientSettings = z.infer<typeof ClientSettings>;

interface InstalledHook extends JsonEntry {
  event: string;
  command: string;
}

export function ourHooksIn({ hooks: events }: ClientSettings): InstalledHook[] {
  return Object.entries(events).flatMap(([event, groups]) =>
    groups.flatMap(({ matcher, hooks }, group) =>
      hooks.flatMap((hook, index) => {
        if (!hook.command?.startsWith(MARK)) return [];
        // The user may have put a hook of their own into our group.
        const path = hooks.length === 1 ? ['hooks', event, group] : ['hooks', event, group, 'hooks', index];
        return { path, value: { event, matcher, ...hook }, event, command: hook.command };
      }),
    ),
  );
}

export const settingsFile = (home: Home): ClientFile<ClientSettings> => ({
  path: join(home.claude, 'settings.json'),
  subject: 'the hooks',
  shape: ClientSettings,
  oursIn: ourHooksIn,
});
