import { z } from 'zod';

/** A sequence of commands that does one job. */
export const Workflow = z.object({
  kind: z.literal('procedural'),
  name: z.string(),
  /** With the parts that vary as `<parameters>`. */
  steps: z.array(z.string()),
  trigger: z.string(),
  runs: z.number(),
  successes: z.number(),
  /** It ran under one of the user's own skills or commands, so it needs no new one. */
  underSkill: z.boolean(),
});
export type Workflow = z.infer<typeof Workflow>;

/** A command of one run, with the parts that are known to vary already made parameters. */
export interface RunStep {
  /** Steps with one name are the same step in every run. */
  name: string;
  words: string[];
  /** Where it ran, when that was below the top of the project. */
  folder?: string;
}

/** What a finding from the trace holds: one way in which a session did a job. */
export type WorkflowRun = Workflow & { run?: RunStep[] };

/** A step as one line of shell. */
export function stepLine({ words, folder }: Omit<RunStep, 'name'>): string {
  return folder ? `(cd ${folder} && ${words.join(' ')})` : words.join(' ');
}

export type Purpose = Pick<Workflow, 'name' | 'trigger'>;

export const CHECKING: Purpose = { name: 'Check a change', trigger: 'After changing code, before committing it' };
