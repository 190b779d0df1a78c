import { z } from 'zod';
import { AGENT_NAMES } from './agents.ts';
import { Detail, Evidence } from './lesson.ts';

export const BUNDLE_FORMAT = 'saidonce-lessons';
export const BUNDLE_VERSION = 1;

export const BundledLesson = z.object({
  text: z.string(),
  /** Lets a pitfall answer its failure on the other machine too. */
  key: z.string().optional(),
  detail: Detail.default({ kind: 'semantic', category: 'rule' }),
  /** The only agent that it holds for. */
  agent: z.enum(AGENT_NAMES).optional(),
  tags: z.array(z.string()).optional(),
  files: z.array(z.string()).optional(),
  commands: z.array(z.string()).optional(),
  snippet: z.string().optional(),
  evidence: z.array(Evidence).optional(),
});
export type BundledLesson = z.infer<typeof BundledLesson>;

/** Lessons on their way to another machine or person. It holds no ids, counts or dates, so it changes only when they do. */
export const Bundle = z.object({
  format: z.literal(BUNDLE_FORMAT),
  version: z.literal(BUNDLE_VERSION),
  global: z.array(BundledLesson).default([]),
  projects: z
    .array(
      z.object({
        name: z.string().min(1),
        /** Its remote as `host/owner/name`, else its path. */
        repository: z.string().min(1),
        lessons: z.array(BundledLesson),
      }),
    )
    .default([]),
});
export type Bundle = z.infer<typeof Bundle>;
