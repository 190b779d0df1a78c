import { randomUUID } from 'node:crypto';
import { uniqueBy } from '../../../core/collections.ts';
import { messageOf } from '../../../core/errors.ts';
import { type Finding, type Trials } from '../../../core/finding.ts';
import { Bookmark, Changes } from '../../../core/growing.ts';
import type { Scope } from '../../../core/lesson.ts';
import { MAIN_THREAD, once, type Session, stepsOf, wordsIn } from '../../../core/session.ts';
import type { Settings } from '../../../core/settings.ts';
import { listOf } from '../../../core/views.ts';
import { findingsIn } from '../../../detect/findings.ts';
import { type Kinship, kinshipIn } from '../../../detect/kinship.ts';
import { lastTriesIn, type Try, trialsIn, triesIn } from '../../../detect/pitfalls/index.ts';
import { summarise } from '../../../detect/summary/index.ts';
import { BLANK, ownSealOf, sealOf } from '../../../memory/blanking.ts';
import { sessionTerms } from '../../../recall/index-terms.ts';
import { messagesIn } from '../../../reflect/listen/messages.ts';
import type { Archive } from '../../../store/archives.ts';
import type { SessionRecord } from '../../../store/sessions.ts';
import { firstStayOf } from '../../../store/stays.ts';
import type { Store } from '../../../store/store.ts';
import { launchFolderOf, loadTrace, type Trace } from '../../sessions/worker/trace.ts';

/** What is absent has not changed since the extraction that is stored. */
export interface Extraction {
  record: SessionRecord;
  /** Stored with it, so that the next one can tell whether this one was. Null if none can resume from it. */
  receipt: string | null;
  /** The steps that the worker holds in order to resume. */
  heldSteps: number;
  /** As JSON, like `trials`: the main thread only stores them. */
  findings: Partial<Record<Scope, string>>;
  /** All of them, or else those that were tried again, with null for one that is no more. */
  trials: { json: string; isAll: boolean };
  messages?: string;
  /** The ids of messages that the person has since taken back. */
  unsaid: string[];
  terms: string;
  kinship: Kinship;
  relatives: string[];
}

export type ExtractOutcome = { id: string } & ({ extraction: Extraction } | { error: string });

export const allTrialsIn = (store: Store, { whole, isThinned }: Trace): Trials =>
  isThinned ? { ...store.archives.of(whole.id)?.trials, ...trialsIn(whole) } : trialsIn(whole);

/** What the detectors find in a trace, together with what they found in it before it was thinned. */
export function detectIn(store: Store, trace: Trace, settings: Settings): Omit<Archive, 'trials'> {
  const { session, whole, owned } = trace;
  const archive = trace.isThinned ? store.archives.of(session.id) : undefined;
  const kept = archive?.findings.filter(({ events }) => events.every((id) => owned.has(id))) ?? [];
  const times = [session.startedAt, session.endedAt, archive?.startedAt, archive?.endedAt]
    .flatMap((at) => at || [])
    .sort();
  const tombstones = store.erasure.tombstonesOf(session.id);
  const isForgotten = (finding: Finding): boolean =>
    finding.text.includes(BLANK) ||
    tombstones.some(
      ({ seal, until }) => finding.evidence.at <= until && [sealOf(finding), ownSealOf(finding)].includes(seal),
    );
  return {
    findings: uniqueBy([...kept, ...findingsIn(whole, settings)], ({ id }) => id).filter(
      (finding) => !isForgotten(finding),
    ),
    summary: archive && whole.steps.length === 0 ? archive.summary : summarise(whole),
    startedAt: times[0] ?? '',
    endedAt: times.at(-1) ?? '',
  };
}

/** A message that is still in the trace, and is no longer one of its session's steps. */
function unsaidIn(store: Store, { session, owned, isThinned }: Trace): string[] {
  const said = new Set(stepsOf(session, 'words').map(({ id }) => id));
  return isThinned ? [] : store.messages.idsIn(session.id).filter((id) => owned.has(id) && !said.has(id));
}

/** What the last extraction of a session said. */
class Told {
  receipt: string | undefined;
  readonly findings: Partial<Record<Scope, string[]>> = {};
  readonly tries = new Changes<Try>();
  readonly messages = new Bookmark();
}

const toldOf = new WeakMap<Session, Told>();

function trialsSince(told: Told, session: Session): Record<string, Trials[string] | null> {
  const { gone, added } = told.tries.in(triesIn(session));
  const lastTryOf = lastTriesIn(session);
  return Object.fromEntries(
    [...gone, ...added].map(({ signature }) => {
      const last = lastTryOf(signature);
      return [signature, last ? { worked: last.worked, at: last.at } : null];
    }),
  );
}

const jsonOf = once((finding: Finding) => JSON.stringify(finding));

function findingsSince(told: Told, scope: Scope, findings: Finding[]): string | undefined {
  const before = told.findings[scope];
  const now = findings.filter((finding) => finding.scope === scope).map(jsonOf);
  told.findings[scope] = now;
  return before?.length === now.length && now.every((json, at) => json === before[at]) ? undefined : `[${now.join()}]`;
}

const promptsIn = listOf(wordsIn, (step) => (step.via === 'prompt' ? step : undefined));

export function extractOne(store: Store, id: string, settings: Settings): Extraction {
  const trace = loadTrace(store, id);
  const { session, whole, files, isHeld } = trace;
  const last = toldOf.get(session);
  const resumes = last !== undefined && last.receipt === store.sessions.receiptOf(id);
  const told = resumes ? last : new Told();
  told.receipt = randomUUID();
  toldOf.set(session, told);
  if (isHeld && !resumes) told.tries.in(triesIn(session));

  const { findings, summary, startedAt, endedAt } = detectIn(store, trace, settings);
  const messages = messagesIn(whole);
  const hasSpoken = told.messages.advance(messages) !== undefined;
  const hasTranscript = id === firstStayOf(id) && files.some(({ thread }) => thread === MAIN_THREAD);
  return {
    record: {
      id,
      folder: launchFolderOf(files),
      headless: session.headless,
      startedAt,
      endedAt,
      files: Number(hasTranscript && !store.erasure.isForgotten(id)),
      userMessages: promptsIn(session).length,
      toolCalls: stepsOf(session, 'call').length,
      summary,
    },
    receipt: isHeld ? told.receipt : null,
    heldSteps: isHeld ? session.steps.length : 0,
    findings: { project: findingsSince(told, 'project', findings), global: findingsSince(told, 'global', findings) },
    trials: { json: JSON.stringify(resumes ? trialsSince(told, session) : allTrialsIn(store, trace)), isAll: !resumes },
    messages: hasSpoken
      ? JSON.stringify(messages.map(({ step, text }) => [step.id, step.at, Buffer.byteLength(text)]))
      : undefined,
    unsaid: hasSpoken ? unsaidIn(store, trace) : [],
    terms: sessionTerms(summary),
    kinship: kinshipIn(whole),
    // While a session resumes, what it shares with others stays as it was.
    relatives: resumes ? [] : trace.relatives,
  };
}

export function extract(
  store: Store,
  { sessions, settings }: { sessions: string[]; settings: Settings },
): ExtractOutcome[] {
  return sessions.map((id) => {
    try {
      return { id, extraction: extractOne(store, id, settings) };
    } catch (error) {
      return { id, error: messageOf(error) };
    }
  });
}
