import type { VNode } from 'preact';
import type { Gap } from '../../../core/insights.ts';
import { Badge } from '../../parts/badge.tsx';
import { Abridged, Panel } from '../../parts/layout.tsx';
import { LessonIds, Quotes } from '../../parts/lesson-links.tsx';
import { StoredText } from '../../parts/prose.tsx';

function GapItem({ gap: { kind, project, text, evidence, lessons, suggestion } }: { gap: Gap }): VNode {
  return (
    <li>
      <div>
        <p class="meta">
          <Badge word={kind.replace('-', ' ')} />
          {project ?? 'all projects'}
          <LessonIds ids={lessons} />
        </p>
        <p>
          <StoredText text={text} />
        </p>
        <p class="suggestion">
          <strong>Suggested {suggestion.kind}: </strong>
          <StoredText text={suggestion.text} />
        </p>
      </div>
      <div>
        <Quotes evidence={evidence} shown={2} />
      </div>
    </li>
  );
}

export function Gaps({ gaps }: { gaps: Gap[] }): VNode {
  return (
    <Panel title="Gaps" note="Where a rule, a skill or a subagent seems to be missing.">
      {gaps.length === 0 && <p class="nothing">None that the data shows.</p>}
      <Abridged kind="gaps">
        {gaps.map((gap) => (
          <GapItem gap={gap} />
        ))}
      </Abridged>
    </Panel>
  );
}
