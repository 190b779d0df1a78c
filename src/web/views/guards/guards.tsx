import type { VNode } from 'preact';
import type { GuardReport } from '../../../core/api/guards.ts';
import { timesBroken } from '../../../core/figures.ts';
import { countOf } from '../../../core/text.ts';
import { useApi } from '../../client/use-api.ts';
import { Badge } from '../../parts/badge.tsx';
import { Empty, Loaded, Page } from '../../parts/layout.tsx';
import { dotted } from '../../parts/prose.tsx';
import { PAGE_SIZE, Pager, Row, Split, useOffset } from '../../parts/split.tsx';
import { useProject } from '../../state/place.ts';
import { AuditButton, AuditFindings } from './audit.tsx';
import { GuardDetail } from './detail.tsx';

function recordOf(guard: GuardReport): string {
  const chances = guard.scorecard.before.chances + guard.scorecard.after.chances;
  return chances === 0
    ? 'never at risk'
    : `broken ${countOf(timesBroken(guard), 'time')} in ${countOf(chances, 'chance')}`;
}

function GuardList({ guards }: { guards: GuardReport[] }): VNode {
  const offset = useOffset();
  const shown = guards.toSorted((a, b) => timesBroken(b) - timesBroken(a)).slice(offset, offset + PAGE_SIZE);
  if (guards.length === 0) {
    return (
      <Empty
        title="No rule has a check yet"
        text="A rule such as “use pnpm, not npm” or “never commit to main” gets one by itself. The audit brings in the rules of your instruction files too."
      />
    );
  }
  return (
    <>
      <ul class="rows" aria-label="Guards">
        {shown.map((guard) => (
          <Row key={guard.id} id={guard.id} text={guard.text}>
            <Badge word={guard.mode} />
            {dotted(
              `#${guard.id}`,
              guard.project ?? 'all projects',
              recordOf(guard),
              guard.scorecard.after.blocked > 0 && `blocked ${countOf(guard.scorecard.after.blocked, 'time')}`,
              guard.suggestion && `suggested: ${guard.suggestion}`,
            )}
          </Row>
        ))}
      </ul>
      <Pager shown={shown.length} total={guards.length} hasMore={offset + shown.length < guards.length} />
    </>
  );
}

export function GuardsPage(): VNode {
  const project = useProject();
  const asked = useApi('GET /v1/guards', { project });
  return (
    <Page
      title="Guards"
      note="Rules that can be checked. They only count until you enforce them."
      action={<AuditButton />}
    >
      <Split detail={(id) => <GuardDetail id={id} />}>
        <Loaded asked={asked}>
          {({ guards }) => (
            <div class="stack">
              <div>
                <GuardList guards={guards} />
              </div>
              <AuditFindings guards={guards} />
            </div>
          )}
        </Loaded>
      </Split>
    </Page>
  );
}
