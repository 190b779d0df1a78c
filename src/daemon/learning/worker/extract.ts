import { uniqueBy } from '../../../core/collections.ts';
import { messageOf } from '../../../core/errors.ts';
import type { Finding } from '../../../core/finding.ts';
import type { Scope } from '../../../core/lesson.ts';
import { MAIN_THREAD, stepsOf } from '../../../core/session.ts';
import type { Settings } from '../../../core/settings.ts';
import { findingsIn } from '../../../detect/findings.ts';
import { type Kinship, kinshipIn } from '../../../detect/kinship.ts';
import { trialsIn } from '../../../detect/pitfalls/index.ts';
import { summarise } from '../../../detect/summary/index.ts';
import { BLANK, ownSealOf, sealOf } from '../../../memory/blanking.ts';
import { sessionTerms } from '../../../recall/index-terms.ts';
import { messagesIn } from '../../../reflect/listen/messages.ts';
import type { Archive } from '../../../store/archives.ts';
import type { SessionRecord } from '../../../store/sessions.ts';
import { firstStayOf } from '../../../store/stays.ts';
import type { Store } from '../../../store/store.ts';
import { launchFolderOf, loadTrace, type Trace } from '../../sessions/worker/trace.ts';

export interface Extraction {
  record: SessionRecord;
  /** As JSON, like `trials`: the main thread only stores them. */
  findings: Record<Scope, string>;
  trials: string;
  messages: string;
  /** The ids of messages that the person has since taken back. */
  unsaid: string[];
  terms: string;
  kinship: Kinship;
  relatives: string[];
}

export type ExtractOutcome = { id: string } & ({ extraction: Extraction } | { error: string });

/** What the detectors find in a trace, together with what they found in it before it was thinned. */
export function detectIn(store: Store, trace: Trace, settings: Settings): Archive {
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
    trials: { ...archive?.trials, ...trialsIn(whole) },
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

export function extractOne(store: Store, id: string, settings: Settings): Extraction {
  const trace = loadTrace(store, id);
  const { session, files, relatives } = trace;
  const { findings, trials, summary, startedAt, endedAt } = detectIn(store, trace, settings);
  const hasTranscript = id === firstStayOf(id) && files.some(({ thread }) => thread === MAIN_THREAD);
  const inScope = (scope: Scope): string => JSON.stringify(findings.filter((finding) => finding.scope === scope));
  return {
    record: {
      id,
      folder: launchFolderOf(files),
      headless: session.headless,
      startedAt,
      endedAt,
      files: Number(hasTranscript && !store.erasure.isForgotten(id)),
      userMessages: stepsOf(session, 'words').filter(({ via }) => via === 'prompt').length,
      toolCalls: stepsOf(session, 'call').length,
      summary,
    },
    findings: { project: inScope('project'), global: inScope('global') },
    trials: JSON.stringify(trials),
    messages: JSON.stringify(
      messagesIn(trace.whole).map(({ step, text }) => [step.id, step.at, Buffer.byteLength(text)]),
    ),
    unsaid: unsaidIn(store, trace),
    terms: sessionTerms(summary),
    kinship: kinshipIn(trace.whole),
    relatives,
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
