import type { TraceEvent } from '../../../core/event.ts';
import type { Finding } from '../../../core/finding.ts';
import type { Action } from '../../../core/journal.ts';
import type { Legacy } from '../../../core/legacy.ts';
import { isInUse, Scope } from '../../../core/lesson.ts';
import { EVERYWHERE } from '../../../core/project.ts';
import { blanked, blankedEvidence, patternOf } from '../../../memory/blanking.ts';
import { restingOn } from '../../../memory/legacy.ts';
import type { LegacyRow } from '../../../store/legacies.ts';
import type { Store } from '../../../store/store.ts';

const PAGE = 2000;

export interface SweepRequest {
  /** To blank wherever they occur. */
  texts: string[];
  /** The events that gave evidence. */
  events: string[];
  /** To remove from the journal and the archives: these findings, and all from these sessions or for these folders. */
  findings: string[];
  sessions: string[];
  folders: string[];
}

/** New bodies, by id. */
export interface Sweep {
  events: [id: string, body: string][];
  archives: [session: string, body: string][];
  entries: [id: number, body: string | null][];
  legacies: [lesson: number, row: LegacyRow | null][];
}

/** Findings of other lessons that say the same words. They were not asked to be forgotten. */
function sparedBy(store: Store, pattern: RegExp | undefined, forgotten: Set<string>): Finding[] {
  if (!pattern) return [];
  const findings = [
    ...Scope.options.flatMap((scope) => store.sessions.findings(EVERYWHERE, scope)),
    ...store.journal.findingsIn(EVERYWHERE).flatMap((entry) => entry.findings),
    ...store.legacies.all().flatMap(({ lesson, body }) => {
      const legacy: Legacy = JSON.parse(body);
      return isInUse(store.lessons.placeOf(lesson)?.status ?? 'retired') ? legacy.findings : [];
    }),
  ];
  return findings.filter(
    ({ id, text }) => !forgotten.has(id) && text.search(pattern) >= 0 && store.anchors.holderOf(id) !== undefined,
  );
}

function sweptEvents(store: Store, change: (event: TraceEvent) => TraceEvent): Sweep['events'] {
  const swept: Sweep['events'] = [];
  for (
    let page = store.erasure.eventsAfter(0, PAGE);
    page.length > 0;
    page = store.erasure.eventsAfter(page.at(-1)?.row ?? 0, PAGE)
  ) {
    for (const { id, body } of page) {
      const after = JSON.stringify(change(JSON.parse(body)));
      if (after !== body) swept.push([id, after]);
    }
  }
  return swept;
}

/** Finds every place in the truth that holds something to be forgotten. The agent may have repeated it in any session. */
export function sweep(store: Store, request: SweepRequest): Sweep {
  const pattern = patternOf(request.texts);
  const evidence = new Set(request.events);
  const [forgotten, sessions] = [new Set(request.findings), new Set(request.sessions)];
  const spared = new Set(sparedBy(store, pattern, forgotten).flatMap(({ id, events }) => [id, ...events]));
  const remaining = (findings: Finding[]): Finding[] =>
    findings
      .filter((finding) => !forgotten.has(finding.id) && !sessions.has(finding.evidence.session ?? ''))
      // What was only mentioned in passing is no lesson, and its key would keep the words.
      .filter(
        ({ id, events }) => store.anchors.holderOf(id) !== undefined || !events.some((event) => evidence.has(event)),
      )
      .map((finding) => (spared.has(finding.id) ? finding : blanked(finding, pattern)));

  function sweptEvent(event: TraceEvent): TraceEvent {
    if (evidence.has(event.id)) return blankedEvidence(event, pattern);
    return spared.has(event.id) ? event : blanked(event, pattern);
  }

  const archives = store.erasure.archivedSessions().flatMap((session): Sweep['archives'] => {
    const archive = store.archives.of(session);
    const after = JSON.stringify({ ...blanked(archive, pattern), findings: remaining(archive?.findings ?? []) });
    return after === JSON.stringify(archive) ? [] : [[session, after]];
  });

  const entries = store.erasure.journal().flatMap(({ id, body }): Sweep['entries'] => {
    const action: Action = JSON.parse(body);
    if (action.type !== 'findings') return [];
    const findings = request.folders.some((folder) => folder === action.folder) ? [] : remaining(action.findings);
    const after = findings.length > 0 ? JSON.stringify({ ...action, findings }) : null;
    return after === body ? [] : [[id, after]];
  });

  const legacies = store.legacies.all().flatMap((row): Sweep['legacies'] => {
    const legacy: Legacy = JSON.parse(row.body);
    const isPlaceGone = request.folders.some((folder) => folder === row.folder);
    const left = remaining(legacy.findings).filter((finding) => !isPlaceGone || finding.evidence.session !== null);
    const after = restingOn(legacy.findings.some(({ id }) => spared.has(id)) ? legacy : blanked(legacy, pattern), left);
    const body = after && JSON.stringify(after);
    return body === row.body ? [] : [[row.lesson, body ? { ...row, body } : null]];
  });
  return { events: pattern || evidence.size > 0 ? sweptEvents(store, sweptEvent) : [], archives, entries, legacies };
}
