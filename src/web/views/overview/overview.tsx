import type { VNode } from 'preact';
import { agentsOf, agentsText, foldersText } from '../../../core/agent-words.ts';
import type { DaemonStatus } from '../../../core/api/daemon.ts';
import { percent } from '../../../core/figures.ts';
import { countOf } from '../../../core/text.ts';
import { unheardText } from '../../../core/unheard-words.ts';
import { upgrade } from '../../client/changes.ts';
import { useApi } from '../../client/use-api.ts';
import { RepeatsChart } from '../../parts/charts.tsx';
import { Callout, Empty, Failure, Loaded, Page } from '../../parts/layout.tsx';
import { useCell } from '../../state/cell.ts';
import { useProject } from '../../state/place.ts';
import { Figures } from './figures.tsx';
import { Briefing, HighlightLists, LessonsChart, ProjectTable, TokensChart } from './panels.tsx';

/** Shows nothing while all is well and everything has been read, and heard. */
function Health({ status }: { status: DaemonStatus }): VNode {
  const { faults, failedJobs, unheard } = status;
  const { bytesRead = 0, bytesLeft = 0 } = useApi('GET /v1/progress', {}).data ?? {};
  const upgraded = useCell(upgrade);
  return (
    <>
      {faults.map((fault) => (
        <Failure key={fault} text={fault} />
      ))}
      {failedJobs > 0 && <Failure text={`${countOf(failedJobs, 'job')} failed. \`saidonce doctor\` says why.`} />}
      {upgraded !== undefined && (
        <Callout text="This version is learning your history again. Hooks use the earlier lessons meanwhile.">
          <progress value={upgraded} aria-label="Upgrade" />
        </Callout>
      )}
      {bytesLeft > 0 && (
        <Callout text={`Still reading your history: ${percent(bytesRead / (bytesRead + bytesLeft))} so far.`} />
      )}
      {unheard.messages > 0 && <Callout text={unheardText(unheard, agentsOf(status))} />}
    </>
  );
}

function Learned({ status }: { status: DaemonStatus }): VNode {
  const project = useProject();
  const overview = useApi('GET /v1/overview', { project });
  const insights = useApi('GET /v1/insights', { project });
  return (
    <Loaded asked={overview}>
      {(learned) => (
        <Loaded asked={insights}>
          {(trends) => (
            <>
              <Figures status={status} overview={learned} insights={trends} />
              <div class="grid">
                <RepeatsChart insights={trends} />
                <LessonsChart weeks={trends.weeks} />
                <HighlightLists overview={learned} />
                {learned.projects.length === 1 ? (
                  <Briefing project={learned.projects[0]?.name} />
                ) : (
                  <ProjectTable overview={learned} />
                )}
                <TokensChart weeks={trends.weeks} />
              </div>
            </>
          )}
        </Loaded>
      )}
    </Loaded>
  );
}

function noteOf({ sessions, projects, userMessages, toolCalls }: DaemonStatus, project?: string): string {
  if (project) return `What the sessions of ${project} have taught.`;
  if (sessions === 0) return 'What your sessions have taught.';
  const read = `${countOf(userMessages, 'message')} and ${countOf(toolCalls, 'tool call')}`;
  return `Read so far: ${countOf(sessions, 'session')} in ${countOf(projects, 'project')}, with ${read}.`;
}

export function OverviewPage(): VNode {
  const project = useProject();
  const asked = useApi('GET /v1/status', {});
  return (
    <Page title="Overview" note={asked.data && noteOf(asked.data, project)}>
      <Loaded asked={asked}>
        {(status) => (
          <>
            <Health status={status} />
            {status.sessions > 0 ? (
              <Learned status={status} />
            ) : (
              <Empty
                title="No sessions yet"
                text={`Work with ${agentsText(status, 'or')} as usual, and lessons appear here as they are learned from ${foldersText(status)}. To see the whole loop now, run \`saidonce demo\`.`}
              />
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
