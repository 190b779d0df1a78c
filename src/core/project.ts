import { z } from 'zod';

export const Project = z.object({
  /** Its remote, else its git directory or path. It changes when better knowledge merges projects. */
  id: z.string(),
  name: z.string(),
  path: z.string(),
});
export type Project = z.infer<typeof Project>;

/** What git's own files say of a folder. */
export interface Checkout {
  root: string;
  /** Shared by all worktrees of one clone. */
  gitDir: string;
  /** As `host/owner/name`, without credentials. */
  remote?: string;
}

/** Lessons about the person and their machine are folded together, as if they were one more project. */
export const EVERYWHERE = '*';
