export interface TranscriptName {
  session: string;
  /** The subagent that wrote the file, if one did. */
  agent?: string;
}

/**
 * Whose transcript a path under the projects folder is, or undefined when it is none.
 * An older client's subagent file does not name its session; it counts as `session: ''` until its records do.
 */
export function transcriptName(steps: readonly string[]): TranscriptName | undefined {
  const file = steps.at(-1);
  if (!file?.endsWith('.jsonl')) return undefined;
  const name = file.slice(0, -'.jsonl'.length);
  const subagents = steps.lastIndexOf('subagents');
  if (!name.startsWith('agent-')) return subagents < 2 ? { session: name } : undefined;
  return { session: subagents > 0 ? (steps[subagents - 1] ?? '') : '', agent: name };
}
