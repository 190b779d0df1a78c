import type { VNode } from 'preact';
import type { Insights } from '../../../core/insights.ts';
import { countOf } from '../../../core/text.ts';
import { useApi } from '../../client/use-api.ts';
import { RepeatsChart } from '../../parts/charts.tsx';
import { Empty, Loaded, Page, Panel } from '../../parts/layout.tsx';
import { LessonLinks } from '../../parts/lesson-links.tsx';
import { dotted } from '../../parts/prose.tsx';
import { useProject } from '../../state/place.ts';
import { Gaps } from './gaps.tsx';
import { Goals, Latency, Successes } from './shares.tsx';

function Repeats({ insights: { costliestRepeats, acrossProjects, projects } }: { insights: Insights }): VNode {
  return (
    <>
      <Panel title="Costliest repeats">
        <LessonLinks
          lessons={costliestRepeats}
          noteOf={({ calls, sessions, project }) =>
            dotted(project ?? 'all projects', `${countOf(calls, 'call')} spent in ${countOf(sessions, 'session')}`)
          }
          instead="No pitfall has come back."
        />
      </Panel>
      <Panel title="Recurring across projects">
        <LessonLinks
          lessons={acrossProjects}
          noteOf={(lesson) => `${countOf(lesson.sessions, 'session')} in ${lesson.projects.join(', ')}`}
          instead={projects > 1 ? 'Nothing so far.' : 'This takes a second project.'}
        />
      </Panel>
    </>
  );
}

export function InsightsPage(): VNode {
  const asked = useApi('GET /v1/insights', { project: useProject() });
  const { sessions = 0, projects = 0 } = asked.data ?? {};
  const note =
    sessions > 0
      ? `From ${countOf(sessions, 'session')} in ${countOf(projects, 'project')}.`
      : 'What repeats, and what helps.';
  return (
    <Page title="Insights" note={note}>
      <Loaded asked={asked}>
        {(insights) =>
          sessions === 0 ? (
            <Empty
              title="Too little data"
              text="Trends, success rates and gaps appear once some sessions have been read."
            />
          ) : (
            <>
              <div class="grid">
                <RepeatsChart insights={insights} />
                <Panel title="Do lessons help?">
                  <Goals insights={insights} />
                  <Latency hooks={insights.hookLatency} />
                </Panel>
                <Repeats insights={insights} />
                <Successes insights={insights} />
              </div>
              <Gaps gaps={insights.gaps} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
