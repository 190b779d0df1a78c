import { z } from 'zod';
import { AGENT_NAMES } from './agents.ts';
import { Guard } from './check.ts';
import { type Claim, Gotcha, type Remedy } from './kinds/claim.ts';
import { Workflow } from './kinds/workflow.ts';

const TAG = /\[#(\d+)\]/g;

/** Marks injected text, so that it is recognised when the agent repeats it. */
export const tagOf = (lessonId: number): string => `[#${lessonId}]`;

export const taggedIds = (text: string): number[] => [...text.matchAll(TAG)].map(([, id]) => Number(id));

/** A rule, convention or fact. */
export const Rule = z.object({
  kind: z.literal('semantic'),
  category: z.enum(['rule', 'habit', 'fact']),
});
export type Rule = z.infer<typeof Rule>;

/** A rule as one session gave it. */
export interface RuleSaid extends Rule {
  /** The same for two copies of one message, which count as one saying. */
  request?: string;
}

/** An incident and how it was resolved. */
export const Episode = z.object({
  kind: z.literal('episodic'),
  incident: z.string(),
  context: z.string(),
  resolution: z.string(),
  severity: z.enum(['low', 'medium', 'high']),
});
export type Episode = z.infer<typeof Episode>;

export const Decision = z.object({
  kind: z.literal('decision'),
  decision: z.string(),
  rationale: z.string(),
  alternatives: z.array(z.string()),
});
export type Decision = z.infer<typeof Decision>;

export const MAX_LESSON_CHARS = 300;

export const Kind = z.enum(['episodic', 'semantic', 'procedural', 'decision', 'gotcha']);
export type Kind = z.infer<typeof Kind>;

export const Origin = z.enum(['user', 'observed', 'assistant', 'model', 'imported']);
export type Origin = z.infer<typeof Origin>;

export const Status = z.enum(['candidate', 'active', 'dormant', 'retired', 'superseded', 'rejected']);
export type Status = z.infer<typeof Status>;

export const Scope = z.enum(['project', 'global']);
export type Scope = z.infer<typeof Scope>;

export const Detail = z.discriminatedUnion('kind', [Episode, Rule, Workflow, Decision, Gotcha]);
export type Detail = z.infer<typeof Detail>;

export const Evidence = z.object({
  /** Null for what was added or imported outside a session. */
  session: z.string().nullable(),
  uuid: z.string().nullable(),
  at: z.string(),
  quote: z.string(),
});
export type Evidence = z.infer<typeof Evidence>;

/** One line of a lesson's log. DELETE takes a lesson out of use, and erases nothing. */
export const HistoryEntry = z.object({
  at: z.string(),
  op: z.enum(['ADD', 'UPDATE', 'DELETE', 'NOOP']),
  reason: z.string(),
});
export type HistoryEntry = z.infer<typeof HistoryEntry>;

export const Lesson = z.object({
  id: z.number(),
  aliases: z.array(z.number()),
  kind: Kind,
  origin: Origin,
  status: Status,
  scope: Scope,
  /** The project's name. Null for a lesson that never belonged to one. */
  project: z.string().nullable(),
  text: z.string(),
  detail: Detail,
  snippet: z.string().optional(),
  /** Oldest first, one per session. */
  evidence: z.array(Evidence),
  /** The number of sessions that gave evidence. */
  frequency: z.number(),
  confidence: z.number(),
  verified: z.boolean(),
  pinned: z.boolean(),
  /** Later sessions in which its occasion arose, and those of them in which it held. */
  uses: z.number(),
  successes: z.number(),
  tags: z.array(z.string()),
  domain: z.string(),
  files: z.array(z.string()),
  commands: z.array(z.string()),
  /** Lessons that share its files, commands or sessions. */
  links: z.array(z.number()),
  /** Lessons that may contradict it, until the user keeps one. */
  conflicts: z.array(z.number()),
  /** The file that already states it to the agent, which is why it is not injected. */
  source: z.string().optional(),
  /** The only agent that is told it, because it is about that agent's tools or sandbox. */
  agent: z.enum(AGENT_NAMES).optional(),
  /** Absent for a rule that is only advice, and for every other kind of lesson. */
  guard: Guard.optional(),
  firstSeen: z.string(),
  lastSeen: z.string(),
  history: z.array(HistoryEntry),
});
export type Lesson = z.infer<typeof Lesson>;

/** What was known when a lesson was worded, so that nothing has to read it back out of the words. */
export const Facts = z.object({
  /** The commands that must exist for it to hold. */
  needs: z.array(z.string()).optional(),
  /** The paths that it is about. */
  paths: z.array(z.string()).optional(),
  /** For a fix: its line shows the whole change, and not only the files that were touched. */
  showsChange: z.boolean().optional(),
});
export type Facts = z.infer<typeof Facts>;

/** As much of a lesson as a hook needs, kept apart so that hooks never read evidence. */
export interface Card
  extends Pick<
    Lesson,
    'id' | 'kind' | 'origin' | 'status' | 'scope' | 'text' | 'frequency' | 'pinned' | 'source' | 'agent'
  > {
  /** Its claim on the briefing's budget, higher first. Zero keeps it out, for prompts and failures to bring in. */
  rank: number;
  /** Only when it is enforced. */
  guard?: Guard;
  /** The failures that it answers, or `ENFORCED`. */
  keys: string[];
  /** For a pitfall that code worded: the facts behind its line. `key` is the same for its twin in another scope. */
  claim?: Pick<Claim, 'cause' | 'system'> & { key: string; change?: Remedy['change'] };
  facts?: Facts;
  /** For a pitfall: a model's prose, for the answer to its failure alone. */
  explanation?: string;
  /** Words beyond its text that show a prompt or query to be about it. */
  cues: string[];
  /** The session that last gave evidence, which needs no telling. */
  lastSession: string | null;
  /** A model worded it, or vouched for it. */
  byModel?: true;
}

/** A lesson's totals by session id, so that insights can count some sessions and leave out others. */
export interface BySession {
  /** The calls that a pitfall cost. */
  calls: Record<string, number>;
  /** For each use, whether the lesson held. */
  held: Record<string, boolean>;
}

/** A lesson in use may be told. An open one may also be a candidate: nothing has ended it. */
export const IN_USE: readonly Status[] = ['active', 'dormant'];
export const OPEN: readonly Status[] = [...IN_USE, 'candidate'];

export const isInUse = (status: Status): boolean => IN_USE.includes(status);
export const isOpen = (status: Status): boolean => OPEN.includes(status);
