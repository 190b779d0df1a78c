import { groupBy, uniqueBy } from '../../../core/collections.ts';
import type { Finding } from '../../../core/finding.ts';
import type { Legacy } from '../../../core/legacy.ts';
import type { Lesson } from '../../../core/lesson.ts';
import { EVERYWHERE } from '../../../core/project.ts';
import { inRecordOrder } from '../../../memory/consolidate.ts';
import type { LegacyRow } from '../../../store/legacies.ts';
import type { Store } from '../../../store/store.ts';

/** An anchor outlasts the finding's part in its lesson. */
const standsBehind = ({ evidence }: Lesson, finding: Finding): boolean =>
  evidence.some(({ session, at }) => session === finding.evidence.session && at <= finding.evidence.at);

/** Every stored lesson with the findings behind it, before a new version derives either again. */
export function legaciesToKeep(store: Store, { at }: { at: string }): LegacyRow[] {
  const entries = store.journal.findingsIn(EVERYWHERE);
  const folderOfFinding = new Map(entries.flatMap(({ folder, findings }) => findings.map(({ id }) => [id, folder])));
  const earlier = new Map(store.legacies.all().map((row) => [row.lesson, row]));
  const through = store.sessions.latest(EVERYWHERE, 1)[0]?.endedAt ?? '';
  const found = [...store.sessions.findings(EVERYWHERE, 'project'), ...store.sessions.findings(EVERYWHERE, 'global')];
  const held = groupBy([...found, ...entries.flatMap(({ findings }) => findings)], ({ id }) =>
    store.anchors.holderOf(id),
  );

  return store.lessons.list({ project: EVERYWHERE }).flatMap((lesson): LegacyRow | [] => {
    const known = [...(held.get(lesson.id) ?? []), ...(store.legacies.of(lesson.id)?.findings ?? [])];
    const [first, ...rest] = uniqueBy(known, ({ id }) => id)
      .filter((finding) => standsBehind(lesson, finding))
      .sort(inRecordOrder);
    const card = store.lessons.cardOf(lesson.id);
    if (!first || !card) return [];
    const { rank, keys } = card;
    const undo = store.lessons.undoOf(lesson.id);
    const legacy: Legacy = { lesson, findings: [first, ...rest], rank, keys, undo, at, through };
    const folder = folderOfFinding.get(first.id) ?? store.sessions.folderOf(first.evidence.session ?? '');
    return {
      lesson: lesson.id,
      scope: store.lessons.placeOf(lesson.id)?.fold === EVERYWHERE ? 'global' : 'project',
      folder: folder ?? earlier.get(lesson.id)?.folder ?? null,
      body: JSON.stringify(legacy),
    };
  });
}
