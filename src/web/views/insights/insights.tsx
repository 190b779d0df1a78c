import type { VNode } from 'preact';
import { countOf } from '../../../core/text.ts';
import { useApi } from '../../client/use-api.ts';
import { RepeatsChart } from '../../parts/charts.tsx';
import { Empty, Loaded, Page, Panel } from '../../parts/layout.tsx';
import { useProject } from '../../state/place.ts';
import { Gaps } from './gaps.tsx';
import { AcrossProjects, CostliestProjects, CostliestRepeats } from './repeats.tsx';
import { Goals, Latency, Successes } from './shares.tsx';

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
                <CostliestProjects insights={insights} />
                <CostliestRepeats insights={insights} />
                <AcrossProjects insights={insights} />
                <Successes insights={insights} />
                <Panel title="Do lessons help?" note="Only sessions that were told the lesson count.">
                  <Goals insights={insights} />
                </Panel>
                <Latency hooks={insights.hookLatency} />
              </div>
              <Gaps gaps={insights.gaps} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
