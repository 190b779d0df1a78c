import type { FailureClass } from './failure-class.ts';

/** What an agent calls the tool that does each job. */
export type ToolNames = Record<'run' | 'read' | 'edit' | 'write', string>;

/** A way in which a shell or a common tool surprises an agent, and whose error does not explain itself. */
export interface Quirk {
  name: string;
  /** What the command line must hold. */
  trigger: RegExp;
  /** Whether `trigger` is held against the line as typed, or against its commands without their quoted text. */
  within?: 'line';
  /** What the output must show. Its first capture, or else the trigger's, is the subject. */
  sign: RegExp;
  /** Ties the sign to the trigger, where either alone is common. `line` is the command line. */
  links?: (line: string, output: string) => boolean;
  /** A narrower trigger that always brings the sign, for a quirk whose own trigger only may. */
  decisive?: RegExp;
  /** Output of its trigger that shows it not to be so. */
  refutation?: RegExp;
  /** It needs some state as well, so no trigger always brings the sign. */
  conditional?: true;
  /** A fact about the machine, unless it is about the project. */
  scope?: 'project';
  failureClass?: FailureClass;
  /** It comes of how one agent runs its commands, or its words name that agent's tools. */
  ofAgent?: true;
  issue: (subject: string, tools: ToolNames) => string;
  /** General knowledge, so it is never worded as something that worked here. */
  advice?: string | ((tools: ToolNames) => string);
  /** The error says as much, so it is only worth telling beforehand. */
  selfExplaining?: true;
  /** What a prompt says when the agent is about to meet it. */
  cues?: string[];
  /** A command and its output, which the tests hold against this row. */
  sample: [command: string, output: string];
}
