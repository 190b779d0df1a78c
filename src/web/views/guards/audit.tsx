import type { VNode } from 'preact';
import type { Audit, GuardReport, Wording } from '../../../core/api/guards.ts';
import { countOf } from '../../../core/text.ts';
import { api } from '../../client/api.ts';
import { Button } from '../../parts/button.tsx';
import { Abridged, Panel } from '../../parts/layout.tsx';
import { LessonLinks } from '../../parts/lesson-links.tsx';
import { Cell, useCell } from '../../state/cell.ts';
import { act } from '../../state/notice.ts';
import { useProject } from '../../state/place.ts';

/** The latest audit of each project, or of all. An audit imports rules, so it runs only when it is asked for. */
const audits = new Cell(new Map<string | undefined, Audit>());

export function AuditButton(): VNode {
  const project = useProject();
  const run = (): Promise<boolean> =>
    act(async () => {
      const audit = await api('POST /v1/audit', { project });
      audits.value = new Map(audits.value).set(project, audit);
      const { files, checked, unchecked, contradictions, duplicates } = audit;
      const rules = `Of ${countOf(checked.length + unchecked.length, 'rule')}, ${checked.length} can be checked`;
      const overlaps = `${countOf(contradictions.length, 'contradiction')}, ${countOf(duplicates.length, 'duplicate')}`;
      return { text: `Read ${countOf(files.length, 'instruction file')}. ${rules}. ${overlaps}.` };
    });
  return <Button label="Audit instruction files" onPress={run} />;
}

const whence = ({ source }: Wording): string => source ?? 'learned';

function Overlaps({ title, note, groups }: { title: string; note: string; groups: Wording[][] }): VNode | null {
  if (groups.length === 0) return null;
  return (
    <Panel title={title} note={note}>
      <Abridged kind="overlaps" shown={3}>
        {groups.map((group) => (
          <li>
            <LessonLinks lessons={group} noteOf={whence} />
          </li>
        ))}
      </Abridged>
    </Panel>
  );
}

/** What the audit found besides guards. `guards` are those of now, which may have been written since. */
export function AuditFindings({ guards }: { guards: GuardReport[] }): VNode | null {
  const audit = useCell(audits).get(useProject());
  if (!audit) return null;
  const unchecked = audit.unchecked.filter(({ id }) => !guards.some((guard) => guard.id === id));
  return (
    <>
      <Overlaps
        title="Contradictions"
        note="At the last audit, these could not both be followed."
        groups={audit.contradictions}
      />
      <Overlaps title="Duplicates" note="At the last audit, these said the same." groups={audit.duplicates} />
      {unchecked.length > 0 && (
        <Panel title="Unchecked rules" note="They are only advice. Open one to write its check.">
          <LessonLinks lessons={unchecked} noteOf={whence} view="guards" />
        </Panel>
      )}
    </>
  );
}
