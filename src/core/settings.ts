import { z } from 'zod';
import { byAgent, titleOf } from './agents.ts';
import { ModelSettings } from './model-settings.ts';

const whole = (least: number, fallback: number, meaning: string): z.ZodDefault<z.ZodInt> =>
  z.int().min(least).default(fallback).describe(meaning);

const Folder = z.string().regex(/^(?:\/|~(?:\/|$))/, 'must be a whole path, which starts with / or ~/');

const AgentSettings = z.strictObject(
  byAgent((agent) =>
    z
      .strictObject({
        enabled: z
          .boolean()
          .default(true)
          .describe(`Learn from ${titleOf(agent)}, and answer its hooks`),
        folders: z
          .array(Folder)
          .default([])
          .describe(`Further profiles of ${titleOf(agent)}, beside its usual folder`),
      })
      .prefault({}),
  ),
);

export const Settings = z.strictObject({
  briefingTokens: whole(0, 600, 'The most that the briefing at the start of a session may take'),
  agentNotes: z
    .boolean()
    .default(true)
    .describe('Ask the agent to note lasting rules and hard-won facts, and read its notes'),
  exclude: z.array(z.string().min(1)).default([]).describe('Projects to leave alone: names, paths or globs'),
  quietMinutes: whole(1, 15, 'A session is complete after this long without a new line'),
  rulesPerSession: whole(0, 5, 'New rules that one session may activate; the rest await review'),
  fadeAfterSessions: whole(1, 5, 'An unverified inferred rule goes dormant after this many sessions without evidence'),
  halfLifeDays: whole(1, 180, "A lesson's confidence halves after this many days without evidence"),
  evidenceToJudge: z
    .number()
    .gt(1)
    .default(10)
    .describe('The likelihood ratio at which a lesson is verified, or retired'),
  traceDays: whole(1, 30, "How long a session's trace is kept in full"),
  historyDays: z
    .union([z.literal('forever'), z.int().min(0)], 'must be a number of days, 0 for none, or "forever"')
    .optional()
    .describe('How long a session\'s passages are kept for search: days, 0 for not at all, or "forever"'),
  agents: AgentSettings.prefault({}),
  model: ModelSettings.prefault({}),
});
export type Settings = z.infer<typeof Settings>;

function describedIn(schema: z.ZodType, name: string): [string, string][] {
  const inner = schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault ? schema.unwrap() : schema;
  if (!(inner instanceof z.ZodObject) || schema.description) return [[name, schema.description ?? '']];
  return Object.entries<z.ZodType>(inner.shape).flatMap(([field, each]) =>
    describedIn(each, name ? `${name}.${field}` : field),
  );
}

/** What each setting means, with those inside a group named `group.name`. */
export const describeSettings = (): Map<string, string> => new Map(describedIn(Settings, ''));

export function settingsByName(settings: Settings): Map<string, unknown> {
  const valueAt = (name: string): unknown =>
    name.split('.').reduce<unknown>((group, field) => Reflect.get(Object(group), field), settings);
  return new Map([...describeSettings().keys()].map((name) => [name, valueAt(name)]));
}
