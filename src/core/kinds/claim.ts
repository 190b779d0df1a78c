/** What saidonce believes about a failure, as data. Words are rendered from it last, and never parsed again. */

import { z } from 'zod';
import type { System } from '../paths.ts';

/** Why a call failed. `command` is the job as it is told: `uv run pytest`, or a tool's name. */
export type Cause =
  | { type: 'program'; program: string; shell: string }
  | { type: 'option'; command: string; option: string }
  | { type: 'subcommand'; command: string; name: string }
  | { type: 'script'; command: string; name: string; folder: string }
  /** Any other word of the call that the diagnostic refuses: a label, column, module, skill or route. */
  | { type: 'name'; command: string; name: string; quote: string }
  | { type: 'path'; path: string }
  | { type: 'large'; path: string }
  | { type: 'ignored'; path: string }
  | { type: 'repository'; folder: string }
  /** The shell had stayed in `folder` after a `cd`. */
  | { type: 'stray'; folder: string }
  /** A row of the table of quirks, whose trigger the call holds. */
  | { type: 'quirk'; quirk: string; subject: string }
  /** A check fails on a file that the session never changed. */
  | { type: 'standing'; command: string; file: string; quote: string }
  /** No cause is known, only what the failure looked like. */
  | { type: 'error'; command: string; quote?: string; folder?: string; exitCode?: number };

/** The one difference with which the same job then worked. */
export type Change =
  | { type: 'arguments'; added: string; removed: string }
  /** Another program, or another way to start it. */
  | { type: 'launcher'; command: string; instead?: string }
  | { type: 'unwrapped'; wrapper: string }
  | { type: 'variables'; settings: string[] }
  | { type: 'folder'; folder: string }
  | { type: 'steps'; steps: string[] }
  | { type: 'sandbox' }
  | { type: 'background' }
  | { type: 'timeout'; seconds: number }
  /** The real path or name. */
  | { type: 'replacement'; name: string; lookup?: string }
  /** A file of the guessed one's folder whose name is like it. */
  | { type: 'neighbour'; name: string }
  /** A command that listed the real names. */
  | { type: 'lookup'; command: string };

export interface Remedy {
  change: Change;
  /** Something else changed too, so it is believed only once a second session shows the same. */
  doubtful?: boolean;
  /** It skips a check, forces, escalates or runs a download, and waits for the user's approval. */
  risky?: boolean;
  /** The error itself proposes it, so it is no news in answer to that error. */
  proposed?: boolean;
  /** Names the kind of guess that it cures, if it cures more than this one. Such guesses are told in one line. */
  family?: string;
  /** The trial that later calls repeat when they use it. */
  trial?: string;
}

/** What one session showed of a pitfall. */
export interface Claim {
  cause: Cause;
  remedy?: Remedy;
  /** For a fact about the machine: the system that it is about, or `posix` if its paths show only that it is not Windows. */
  system?: System | 'posix';
  /** The signatures of the failures that it answers. */
  answers: string[];
  /** The trial that speaks against it by working. */
  disproof: string;
  /** It holds only in some state, such as a dirty tree. A good run then quiets it, and does not retire it. */
  conditional: boolean;
  /** A model's reading of the scenes. `isAvoidable`: being told the claim beforehand would spare the failure. */
  explained?: { why: string; isAvoidable: boolean };
  /** When the session last showed it. */
  until: string;
}

/** A pitfall: a fact about the project or machine that made a call fail. */
export const Gotcha = z.object({
  kind: z.literal('gotcha'),
  issue: z.string(),
  cause: z.string(),
  solution: z.string().nullable(),
  /** A remedy that skips a check, forces or escalates. It is told only once the user approves it. */
  heldBack: z.string().optional(),
  /** A model's prose, written after reading output. It is told only in answer to the same failure, unless the user pins it. */
  explanation: z.string().optional(),
  /** Calls that were spent on it. */
  cost: z.number(),
});
export type Gotcha = z.infer<typeof Gotcha>;

/** A finding's detail. One that was imported, or that a model wrote in prose, has no claim behind it. */
export type ClaimedGotcha = Gotcha & { claim?: Claim };

export const pitfallLine = (issue: string, solution: string | null): string =>
  `${issue}${solution ? `; ${solution}` : ''}.`;
