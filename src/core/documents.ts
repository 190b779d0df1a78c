import { z } from 'zod';
import { Origin, Scope, Status } from './lesson.ts';

const Level = z.enum(['high', 'medium', 'low']);
export type Level = z.infer<typeof Level>;

/** `trusted` is false for what one session only suggests. */
const Found = z.object({ origin: Origin, trusted: z.boolean(), quote: z.string(), snippet: z.string().optional() });

/** What one session showed. A text that is not known is empty. */
export const SessionDocument = z.object({
  session_id: z.string(),
  project: z.string(),
  extracted_at: z.string(),
  session_summary: z.string(),
  episodic: z.array(
    Found.extend({
      incident: z.string(),
      context: z.string(),
      resolution: z.string(),
      file: z.string(),
      severity: Level,
    }),
  ),
  semantic: z.array(Found.extend({ knowledge: z.string(), category: z.string(), confidence: Level })),
  procedural: z.array(Found.extend({ workflow: z.string(), steps: z.array(z.string()), trigger: z.string() })),
  decisions: z.array(
    Found.extend({
      decision: z.string(),
      rationale: z.string(),
      alternatives_considered: z.array(z.string()),
      date: z.string(),
    }),
  ),
  gotchas: z.array(
    Found.extend({ issue: z.string(), cause: z.string(), solution: z.string(), tags: z.array(z.string()) }),
  ),
});
export type SessionDocument = z.infer<typeof SessionDocument>;

/** `id` is the lesson's, and `text` its line as the agent is told it. */
const Known = z.object({
  id: z.number(),
  text: z.string(),
  status: Status,
  scope: Scope,
  sessions: z.array(z.string()),
  last_seen: z.string(),
  snippet: z.string().optional(),
});
export type Known = z.infer<typeof Known>;

export const Skill = z.object({
  /** Its workflow's. */
  id: z.number(),
  name: z.string(),
  status: z.enum(['proposed', 'accepted', 'withdrawn']),
  /** Why it is not accepted. Empty when it is. */
  reason: z.string(),
  confidence: z.number(),
  domain: z.string(),
  pattern_type: z.enum(['verification', 'command-sequence', 'procedure']),
  /** The sessions in which it was seen. */
  count: z.number(),
  success_rate: z.number(),
  /** Null while too few sessions have a known outcome. */
  baseline: z.number().nullable(),
});
export type Skill = z.infer<typeof Skill>;

/** What a project knows: `knowledge.json`. */
export const ProjectDocument = z.object({
  project: z.string(),
  project_path: z.string(),
  generated_at: z.iso.datetime(),
  sessions_analyzed: z.number(),
  /** When the latest session ended. */
  last_session: z.string().nullable(),
  episodic: z.array(Known.extend({ incident: z.string(), resolution: z.string(), occurrences: z.number() })),
  semantic: z.array(
    Known.extend({ knowledge: z.string(), category: z.string(), frequency: z.number(), confidence: Level }),
  ),
  procedural: z.array(Known.extend({ workflow: z.string(), steps: z.array(z.string()), times_used: z.number() })),
  decisions: z.array(Known.extend({ decision: z.string(), rationale: z.string() })),
  gotchas: z.array(Known.extend({ issue: z.string(), solution: z.string(), frequency: z.number() })),
  skills: z.array(Skill),
});
export type ProjectDocument = z.infer<typeof ProjectDocument>;
