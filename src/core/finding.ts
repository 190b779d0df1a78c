import { z } from 'zod';
import { AGENT_NAMES } from './agents.ts';
import { Check } from './check.ts';
import type { EventHead } from './event.ts';
import { Detail, Evidence, Facts, Origin, Scope } from './lesson.ts';
import { clip, oneLine } from './text.ts';

const MAX_QUOTE_CHARS = 400;

/** What one session, or one action of the user, suggests. Findings from all sessions are folded into lessons. */
export const Finding = z.object({
  /** The same whenever the same evidence is read, because a lesson keeps its id through it. */
  id: z.string(),
  /** Findings of one kind with one key are about the same thing. */
  key: z.string(),
  origin: Origin,
  scope: Scope,
  text: z.string(),
  /** Sure enough to be active without review. */
  trusted: z.boolean(),
  confidence: z.number(),
  detail: Detail,
  evidence: Evidence,
  /** The ids of the events that it was read from, which `forget` erases. */
  events: z.array(z.string()),
  tags: z.array(z.string()).optional(),
  /** Relative to the project. */
  files: z.array(z.string()).optional(),
  /** Programs with their subcommands, such as `gh pr diff`. */
  commands: z.array(z.string()).optional(),
  facts: Facts.optional(),
  cues: z.array(z.string()).optional(),
  snippet: z.string().optional(),
  source: z.string().optional(),
  /** For an import: the only agent that it was told to. */
  agent: z.enum(AGENT_NAMES).optional(),
  /** Proposed for a rule whose words do not compile. It only watches until the user enforces it. */
  check: Check.optional(),
  /** A model worded it from what the person typed, having seen nothing else. */
  heard: z.literal(true).optional(),
});
export type Finding<Of extends Detail = Detail> = Omit<z.infer<typeof Finding>, 'detail'> & { detail: Of };

export function evidenceOf(sessionId: string, event: EventHead, quote: string): Evidence {
  return { session: sessionId, uuid: event.uuid, at: event.at, quote: clip(oneLine(quote), MAX_QUOTE_CHARS) };
}

/**
 * What a session tried, by signature, and how that last went. Claims name the signatures that would bear them out or
 * disprove them, so every later call is held against them without its trace being read again.
 */
export type Trials = Record<string, { worked: boolean; at: string }>;

export type Trial = Trials[string] & { signature: string; session: string };

export type TrialLookup = (signatures: string[]) => Trial[];
