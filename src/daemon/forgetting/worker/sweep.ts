import type { TraceEvent } from '../../../core/event.ts';
import type { Finding } from '../../../core/finding.ts';
import type { Action } from '../../../core/journal.ts';
import type { Legacy } from '../../../core/legacy.ts';
import { EVERYWHERE } from '../../../core/project.ts';
import { blanked, blankedEvidence, patternOf, says, withoutMention } from '../../../memory/blanking.ts';
import { restingOn } from '../../../memory/legacy.ts';
import type { Store } from '../../../store/store.ts';
import type { Edits } from '../erase.ts';
import { findingsOfFold, lessonHolding, type Target } from './target.ts';

/** What is to be left of a finding. */
export type Remains = (finding: Finding) => Finding | undefined;

export function remainsOf(store: Store, { lesson, findings, texts, ownTexts, events, sessions }: Target): Remains {
  const [pattern, own] = [patternOf(texts), patternOf(ownTexts)];
  const [forgotten, named] = [new Set(findings.map(({ id }) => id)), new Set(sessions)];
  return (finding) => {
    if (forgotten.has(finding.id) || named.has(finding.evidence.session ?? '')) return undefined;
    const isFromErased = finding.events.some((id) => events.has(id));
    if (!lesson) return isFromErased ? undefined : finding;
    if (lessonHolding(store, finding) !== undefined) return withoutMention(finding, own);
    // What was only mentioned in passing is no lesson, and its key would keep the words.
    return isFromErased || says(finding, pattern) ? undefined : blanked(finding, pattern);
  };
}

/** The events of other lessons that say the same words. They were not asked to be forgotten. */
function sparedEvents(store: Store, { texts }: Target, remains: Remains): Set<string> {
  const pattern = patternOf(texts);
  const findings = [
    ...findingsOfFold(store, EVERYWHERE),
    ...store.legacies.all().flatMap(({ body }) => (JSON.parse(body) as Legacy).findings),
  ];
  return new Set(findings.filter((each) => says(each, pattern) && remains(each)).flatMap(({ events }) => events));
}

/** The agent may have repeated a lesson's words in any session. */
function sweptEvents(store: Store, target: Target, remains: Remains): Edits['events'] {
  // An event that was thinned to nothing is erased as well, or reading its transcript again would bring it back.
  const swept = new Map<string, string | null>([...target.events].map((id) => [id, null]));
  if (!target.lesson) return [...swept];

  const typed = target.findings.flatMap(({ origin, evidence }) => (origin === 'user' ? evidence.quote : []));
  const pattern = patternOf([...target.texts, ...typed]);
  const spared = sparedEvents(store, target, remains);
  function sweptEvent(event: TraceEvent): TraceEvent {
    if (target.events.has(event.id)) return blankedEvidence(event, pattern);
    return spared.has(event.id) ? event : blanked(event, pattern);
  }
  for (const page of store.events.pages()) {
    for (const { id, body } of page) {
      const after = JSON.stringify(sweptEvent(JSON.parse(body)));
      if (after !== body || target.events.has(id)) swept.set(id, after);
    }
  }
  return [...swept];
}

export function sweptEntries(store: Store, remains: Remains, folders: string[] = []): Edits['entries'] {
  return store.erasure.journal().flatMap(({ id, body }): [number, string | null][] => {
    const action: Action = JSON.parse(body);
    if (action.type !== 'findings') return [];
    const isPlaceGone = folders.some((folder) => folder === action.folder);
    const findings = isPlaceGone ? [] : action.findings.flatMap((finding) => remains(finding) ?? []);
    const after = findings.length > 0 ? JSON.stringify({ ...action, findings }) : null;
    return after === body ? [] : [[id, after]];
  });
}

/** Finds every place in the truth that holds something to be forgotten. */
export function sweep(store: Store, target: Target, remains: Remains): Edits {
  const [pattern, own] = [patternOf(target.texts), patternOf(target.ownTexts)];
  const remaining = (findings: Finding[]): Finding[] => findings.flatMap((finding) => remains(finding) ?? []);

  const archives = store.erasure.archivedSessions().flatMap((session): [string, string][] => {
    const archive = store.archives.of(session);
    const after = JSON.stringify({ ...blanked(archive, pattern), findings: remaining(archive?.findings ?? []) });
    return after === JSON.stringify(archive) ? [] : [[session, after]];
  });

  const legacies = store.legacies.all().flatMap((row): NonNullable<Edits['legacies']> => {
    const legacy: Legacy = JSON.parse(row.body);
    const isPlaceGone = target.folders.some((folder) => folder === row.folder);
    const left = remaining(legacy.findings).filter((finding) => !isPlaceGone || finding.evidence.session !== null);
    const after = restingOn({ ...legacy, lesson: withoutMention(legacy.lesson, own) }, left);
    const body = after && JSON.stringify(after);
    return body === row.body ? [] : [[row.lesson, body ? { ...row, body } : null]];
  });

  return {
    events: sweptEvents(store, target, remains),
    archives,
    entries: sweptEntries(store, remains, target.folders),
    legacies,
    sessions: target.sessions,
  };
}
