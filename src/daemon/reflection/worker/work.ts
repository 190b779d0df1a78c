import type { z } from 'zod';
import type { RequestKind } from '../../../core/api/model.ts';
import type { Settings } from '../../../core/settings.ts';
import type { Blocks } from '../../../reflect/prompt.ts';
import type { Ruling } from '../../../reflect/ruling.ts';
import type { Ticket } from '../../../store/requests.ts';
import type { Store } from '../../../store/store.ts';

/** What a work draws its requests from. */
export interface Sources {
  store: Store;
  settings: Settings;
  /** Whether a session may be sent: a person drove it, and its project is not excluded. */
  maySend: (session: string) => boolean;
  isExcluded: (folder: string) => boolean;
}

/** One request. With no `blocks` there is nothing to ask, and what it covers is simply done. */
export interface RequestDraft<Shown> extends Omit<Ticket<Shown>, 'work'> {
  blocks?: Blocks;
  /** The session that the ledger names for it. */
  session: string;
}

/**
 * One kind of work for a model. Its instructions are `prompts/NAME.md`, by its name in the listing. It only reads the
 * store, and runs on the worker thread.
 */
export interface ModelWork<Shown = unknown, Reply = unknown> {
  kind: RequestKind;
  reply: z.ZodType<Reply>;
  /** A subject for each request that waits in a project, or `EVERYWHERE`, the most urgent first. */
  owed(sources: Sources, project: string): string[];
  /** Undefined when the subject no longer waits, or may not be sent. */
  draw(sources: Sources, subject: string): RequestDraft<Shown> | undefined;
  /** The requests for a session that the user names. `anew` includes what was answered before. */
  drawSession?(sources: Sources, session: string, anew: boolean): RequestDraft<Shown>[];
  /** Judges a reply by the trace and the lessons as they are now, so what was forgotten meanwhile grounds nothing. */
  judge(sources: Sources, shown: Shown, reply: Reply): Ruling[];
  /** The model's account of a session, which is shown and never stored. */
  summaryOf?(reply: Reply): string;
}
