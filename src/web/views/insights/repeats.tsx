import type { VNode } from 'preact';
import { compact } from '../../../core/figures.ts';
import type { Insights } from '../../../core/insights.ts';
import { countOf } from '../../../core/text.ts';
import { Abridged, Panel, Table } from '../../parts/layout.tsx';
import { LessonIds, LessonLinks, WhenAndWhere } from '../../parts/lesson-links.tsx';
import { dotted, numberText, StoredText } from '../../parts/prose.tsx';
import { hrefTo, useProject } from '../../state/place.ts';

const MAX_PROJECTS = 10;

export function CostliestProjects({ insights: { costliestProjects } }: { insights: Insights }): VNode {
  const rows = costliestProjects
    .filter(({ repeats }) => repeats > 0)
    .slice(0, MAX_PROJECTS)
    .map(({ project, repeats, calls, tokens }) => [
      <a href={hrefTo('insights', undefined, { project })}>{project}</a>,
      numberText(repeats),
      numberText(calls),
      tokens > 0 ? compact(tokens) : 'unknown',
    ]);
  return (
    <Panel
      title="Spent on repeats, by project"
      note="On pitfalls that an earlier session had met. Tokens are estimated."
    >
      {rows.length > 0 ? (
        <Table head={['Project', 'Repeats', 'Calls', 'Tokens']} rows={rows} />
      ) : (
        <p class="nothing">Nothing so far.</p>
      )}
    </Panel>
  );
}

export function CostliestRepeats({ insights: { costliestRepeats } }: { insights: Insights }): VNode {
  const here = useProject() ? ' here' : '';
  return (
    <Panel title="Costliest repeats" note="The first time is included.">
      <LessonLinks
        lessons={costliestRepeats}
        noteOf={({ calls, sessions, project }) =>
          dotted(
            `for ${project ?? 'all projects'}`,
            `${countOf(calls, 'call')} spent in ${countOf(sessions, 'session')}${here}`,
          )
        }
        instead="No pitfall has come back."
      />
    </Panel>
  );
}

function Shared({ entry }: { entry: Insights['acrossProjects'][number] }): VNode {
  return (
    <details>
      <summary>
        <StoredText text={entry.text} />
        <p class="meta">{`${countOf(entry.sessions, 'session')} in ${entry.projects.join(', ')}`}</p>
      </summary>
      <ul class="quotes">
        {entry.byProject.map(({ project, sessions, lesson, evidence }) => (
          <li key={project}>
            <p class="meta">
              <strong>{project}</strong>
              {countOf(sessions, 'session')}
              <LessonIds ids={[lesson]} />
            </p>
            <blockquote>
              <StoredText text={evidence.quote} />
            </blockquote>
            <p class="meta">
              <WhenAndWhere at={evidence.at} session={evidence.session} />
            </p>
          </li>
        ))}
      </ul>
    </details>
  );
}

export function AcrossProjects({ insights: { acrossProjects, projects } }: { insights: Insights }): VNode {
  const project = useProject();
  const forAll = projects > 1 ? 'Nothing so far.' : 'This takes a second project.';
  return (
    <Panel title="Recurring across projects">
      {acrossProjects.length === 0 && (
        <p class="nothing">{project ? `Nothing that ${project} shares with another project.` : forAll}</p>
      )}
      <Abridged kind="shared">
        {acrossProjects.map((entry) => (
          <li key={entry.id}>
            <Shared entry={entry} />
          </li>
        ))}
      </Abridged>
    </Panel>
  );
}
