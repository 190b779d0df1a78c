// The file in which Claude Code lists its hooks, whose shape Codex has adopted.
import { z } from 'zod';
import { HOOK_TIMEOUT_SECONDS } from '../core/hook.ts';
import type { FoundHook, HookEntry } from './agent.ts';
import { COMMAND_MARK } from './names.ts';

/**
 * `ask` is the shell that leaves the reply in `$r`. The command exits 0, and prints a whole JSON object or nothing: the
 * agent shows anything else to the model.
 */
export function hookEntry(event: string, ask: string, tools: string[] = []): HookEntry {
  const command = `${COMMAND_MARK} ${ask} && case $r in '{'*'}') printf %s "$r";; esac; exit 0`;
  // Without a timeout, SessionEnd would get little more than a second.
  const hooks = [{ type: 'command', command, timeout: HOOK_TIMEOUT_SECONDS }];
  const value = { ...(tools.length > 0 && { matcher: tools.join('|') }), hooks };
  return { path: ['hooks', event, -1], value, hook: event, command };
}

// What we cannot make sense of is somebody else's, and only in our way where we have to add to it.
const Hook = z.looseObject({ command: z.string().optional() }).catch({});
const Groups = z.array(z.object({ matcher: z.unknown().optional(), hooks: z.array(Hook) }).catch({ hooks: [] }));
export type HookGroups = Record<string, z.infer<typeof Groups>>;

export const hookGroups = (ourEvents: string[]): z.ZodType<HookGroups> =>
  z
    .object(Object.fromEntries(ourEvents.map((event) => [event, Groups.default([])])))
    .catchall(Groups.catch([]))
    .default({});

export function ourHooksIn(events: HookGroups): FoundHook[] {
  return Object.entries(events).flatMap(([event, groups]) =>
    groups.flatMap(({ matcher, hooks }, group) =>
      hooks.flatMap((hook, index) => {
        if (!hook.command?.startsWith(COMMAND_MARK)) return [];
        // The user may have put a hook of their own into our group.
        const path = hooks.length === 1 ? ['hooks', event, group] : ['hooks', event, group, 'hooks', index];
        return { path, value: { event, matcher, ...hook }, hook: event, command: hook.command, group, index };
      }),
    ),
  );
}
