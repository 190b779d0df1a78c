// Codex runs a hook only once the user has trusted it, and records that in config.toml. We read the record, and never write it.
import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { FoundHook, HookStanding } from '../agent.ts';
import { flag, lenient, text } from '../records.ts';

const DEFAULT_TIMEOUT_SECONDS = 600;

const snakeCase = (event: string): string => event.replace(/\B[A-Z]/g, '_$&').toLowerCase();

/** Codex hashes a hook with its defaults filled in, as JSON whose keys are sorted. */
function hashOfHook({ hook, value: { event: _event, matcher, ...handler } }: FoundHook): string {
  const whole = { async: false, timeout: DEFAULT_TIMEOUT_SECONDS, ...handler };
  const keys = ['event_name', 'hooks', 'matcher', ...Object.keys(whole)].sort();
  const identity = JSON.stringify({ event_name: snakeCase(hook), hooks: [whole], matcher }, keys);
  return `sha256:${createHash('sha256').update(identity).digest('hex')}`;
}

const Config = z.object({
  features: lenient(z.object({ hooks: flag, codex_hooks: flag })),
  hooks: lenient(z.object({ state: z.record(z.string(), lenient(z.object({ trusted_hash: text, enabled: flag }))) })),
});

export function standingOf(hook: FoundHook, paths: string[], config: unknown): HookStanding {
  const { features, hooks } = Config.parse(config);
  const records = paths.flatMap(
    (path) => hooks?.state[`${path}:${snakeCase(hook.hook)}:${hook.group}:${hook.index}`] ?? [],
  );
  if ((features?.hooks ?? features?.codex_hooks) === false) return 'turned off under [features]';
  if (records.some(({ enabled }) => enabled === false)) return 'turned off under /hooks';
  const hashes = records.flatMap((record) => record.trusted_hash ?? []);
  if (hashes.length === 0) return 'not trusted yet';
  return hashes.includes(hashOfHook(hook)) ? 'trusted' : 'modified since you trusted it';
}
