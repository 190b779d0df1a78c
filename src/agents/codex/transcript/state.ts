import type { EventBody } from '../../../core/event.ts';

/** A call whose result is still to come. */
export interface OpenCall {
  id: string;
  /** The model's call whose output answers it: itself, the patch or script that it is part of, or the last poll. */
  by: string;
  kind: 'command' | 'patch' | 'question' | 'script' | 'other';
  /** Hashes by which it is recognised: of its command, its file's name, or the options that it offered. */
  keys?: string[];
  /** The running process or script, as polls name it. */
  handle?: string;
  /** Some of its output has been read. */
  hasPrinted?: true;
  /** The person declined it, or the agent stopped it, whatever its output says. */
  fate?: 'rejected' | 'cancelled';
  /** For a script: the one command that is all it calls. */
  sole?: string;
}

/** What reading a rollout needs to know of earlier lines. It is saved even for an excluded folder, so it holds no text. */
export interface Rollout {
  thread: string;
  /** Who gives the prompts. `codex` is its own housekeeping, such as judging a request for approval. */
  driver: 'person' | 'script' | 'agent' | 'codex';
  /** The prompts of this turn are not the driver's. */
  turnBy?: 'script' | 'review';
  /** The file begins with a copy of its parent, which was written at this time and may say where it ends. */
  copy?: { at: number; end?: number };
  /** The sandbox lets this turn write nothing. */
  isReadOnly?: boolean;
  cwd?: string;
  branch?: string;
  model?: string;
  tokens?: number;
  /** The times of the last prompts that still stand. */
  prompts: string[];
  /** The time of the last event that has no id of its own, and how many have shared it. */
  unnamed?: [at: string, count: number];
  open: OpenCall[];
  /** The commands that ended last, whose ending Codex may yet record a second time. */
  ended: string[];
}

/** An event, before it is dated. `key` is the same in either format. Without one, it is known by its time. */
export type Entry = EventBody & { cwd?: string; key?: string };

/** Appends to a list that keeps only its last `limit` items. */
export function remember<Item>(list: Item[], item: Item, limit: number): void {
  if (list.push(item) > limit) list.shift();
}
