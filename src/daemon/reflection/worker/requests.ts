/** The worker's half of the model's queue: what waits, the request for it, and what a reply comes to. */
import type { RequestKind } from '../../../core/api/model.ts';
import { describeInvalid, IN_PLAIN_WORDS } from '../../../core/invalid.ts';
import { remembering } from '../../../core/remembering.ts';
import type { Settings } from '../../../core/settings.ts';
import { type Prompt, promptOf } from '../../../reflect/prompt.ts';
import { sanitised } from '../../../reflect/proposal.ts';
import type { Ruling } from '../../../reflect/ruling.ts';
import type { Ticket } from '../../../store/requests.ts';
import type { Store } from '../../../store/store.ts';
import { excluderOf } from '../../projects/exclusion.ts';
import { check } from './check.ts';
import { explain } from './explain.ts';
import { listen } from './listen.ts';
import { reflect } from './reflect.ts';
import { vet } from './vet.ts';
import type { ModelWork, RequestDraft, Sources } from './work.ts';

/** In the order in which they are done, which puts first what gives the most for the least. */
const WORKS: Record<string, ModelWork> = { listen, explain, vet, check, reflect };

export interface SendSettings {
  settings: Settings;
  userHome: string;
}

/** The subjects that wait for one work. */
export interface Owed {
  work: string;
  kind: RequestKind;
  subjects: string[];
}

export interface Request {
  kind: RequestKind;
  ticket: Ticket;
  session: string;
  /** Absent when there is nothing to ask. */
  prompt?: Prompt;
}

/** Goes by the settings as they are now: the projects follow a change to them only at the next scan. */
function sourcesOf(store: Store, { settings, userHome }: SendSettings): Sources {
  const matches = excluderOf({ patterns: settings.exclude, userHome });
  const isExcluded = remembering((folder) =>
    [folder, store.folders.project(store.folders.find(folder)?.project ?? '')?.path ?? []].flat().some(matches),
  );
  const maySend = remembering((id) => {
    const session = store.sessions.find(id);
    return session !== undefined && !session.headless && !isExcluded(session.folder);
  });
  return { store, settings, isExcluded, maySend };
}

function workNamed(name: string): ModelWork {
  const work = WORKS[name];
  if (!work) throw new Error(`There is no work called ${name}.`);
  return work;
}

function requestOf(work: string, { blocks, session, ...ticket }: RequestDraft<unknown>): Request {
  const { kind, reply } = workNamed(work);
  return { kind, session, ticket: { work, ...ticket }, prompt: blocks && promptOf(work, reply, blocks) };
}

export function owed(store: Store, { project, ...terms }: SendSettings & { project: string }): Owed[] {
  const sources = sourcesOf(store, terms);
  return Object.entries(WORKS).map(([name, work]) => ({
    work: name,
    kind: work.kind,
    subjects: work.owed(sources, project),
  }));
}

export function request(store: Store, input: SendSettings & Pick<Ticket, 'work' | 'subject'>): Request | undefined {
  const draft = workNamed(input.work).draw(sourcesOf(store, input), input.subject);
  return draft && requestOf(input.work, draft);
}

export function sessionRequests(store: Store, input: SendSettings & { session: string; anew: boolean }): Request[] {
  const sources = sourcesOf(store, input);
  return Object.entries(WORKS).flatMap(
    ([name, work]) =>
      work.drawSession?.(sources, input.session, input.anew).map((draft) => requestOf(name, draft)) ?? [],
  );
}

export function rulings(
  store: Store,
  { ticket, reply, ...terms }: SendSettings & { ticket: Ticket; reply: unknown },
): { kind: RequestKind; rulings: Ruling[]; summary?: string } | { invalid: string } {
  const work = workNamed(ticket.work);
  const parsed = work.reply.safeParse(reply, IN_PLAIN_WORDS);
  if (!parsed.success) return { invalid: describeInvalid(parsed.error) };
  const safe = sanitised(parsed.data);
  return {
    kind: work.kind,
    rulings: work.judge(sourcesOf(store, terms), ticket.shown, safe),
    summary: work.summaryOf?.(safe),
  };
}
