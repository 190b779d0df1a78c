import type { VNode } from 'preact';
import type { Overview } from '../../../core/api/lessons.ts';
import type { Week } from '../../../core/insights.ts';
import type { Lesson } from '../../../core/lesson.ts';
import { whereOf } from '../../../core/lesson-words.ts';
import { countOf, plain } from '../../../core/text.ts';
import { useApi } from '../../client/use-api.ts';
import { WeekChart } from '../../parts/charts.tsx';
import { Loaded, Panel, Table } from '../../parts/layout.tsx';
import { LessonLinks } from '../../parts/lesson-links.tsx';
import { dayText, dotted, numberText, StoredText } from '../../parts/prose.tsx';
import { hrefTo, useProject } from '../../state/place.ts';

const LESSONS_SHOWN = 5;

export function HighlightLists({ overview }: { overview: Overview }): VNode {
  const best = (field: 'pitfalls' | 'rules'): Lesson[] =>
    [...overview.projects, overview.everywhere]
      .flatMap((group) => group[field])
      .sort((a, b) => b.frequency - a.frequency)
      .slice(0, LESSONS_SHOWN);
  const here = useProject() ? ' here' : '';
  const seeAll = (kind: Lesson['kind']): VNode => <a href={hrefTo('lessons', undefined, { kind })}>See all</a>;
  return (
    <>
      <Panel title="Most repeated pitfalls" action={seeAll('gotcha')}>
        <LessonLinks
          lessons={best('pitfalls')}
          noteOf={(lesson) => dotted(`for ${whereOf(lesson)}`, `${countOf(lesson.frequency, 'session')}${here}`)}
          instead="None so far. A pitfall is learned when a call fails for a reason that will last."
        />
      </Panel>
      <Panel title="Rules" action={seeAll('semantic')}>
        <LessonLinks
          lessons={best('rules')}
          noteOf={(lesson) => dotted(whereOf(lesson), `since ${dayText(lesson.firstSeen)}`)}
          instead="None so far. Tell the agent “from now on, …”, or add one under Lessons."
        />
      </Panel>
    </>
  );
}

const PROJECTS_SHOWN = 8;

export function ProjectTable({ overview: { projects } }: { overview: Overview }): VNode {
  const rows = projects
    .slice(0, PROJECTS_SHOWN)
    .map(({ name, sessions, active, lastActive }) => [
      <a href={hrefTo('overview', undefined, { project: name })}>{name}</a>,
      numberText(sessions),
      numberText(active),
      lastActive && dayText(lastActive),
    ]);
  return (
    <Panel title={projects.length > PROJECTS_SHOWN ? 'Busiest projects' : 'Projects'}>
      <Table head={['Project', 'Sessions', 'Lessons', 'Last active']} rows={rows} />
    </Panel>
  );
}

export function Briefing({ project }: { project?: string }): VNode {
  const asked = useApi('GET /v1/context', { project });
  return (
    <Panel title="What the next session is told" note={asked.data && `About ${countOf(asked.data.tokens, 'token')}.`}>
      <Loaded asked={asked}>
        {({ text }) =>
          text ? (
            <pre class="briefing" tabIndex={0}>
              {plain(text)}
            </pre>
          ) : (
            <p class="nothing">Nothing yet.</p>
          )
        }
      </Loaded>
    </Panel>
  );
}

export function LessonsChart({ weeks }: { weeks: Week[] }): VNode {
  const title = 'Lessons over time';
  let total = 0;
  const columns = weeks.map(({ week, lessons }) => {
    total += lessons;
    return { week, value: total, words: `${countOf(lessons, 'new lesson')}, ${numberText(total)} so far` };
  });
  return (
    <Panel title={title} note="What these sessions taught, and is still in use.">
      <WeekChart label={title} tone="accent" columns={columns} />
    </Panel>
  );
}

export function TokensChart({ weeks }: { weeks: Week[] }): VNode {
  const title = 'Tokens injected, per session';
  const columns = weeks.map(({ week, injectedTokens, sessions }) => ({
    week,
    value: sessions === 0 ? null : injectedTokens / sessions,
    words:
      sessions === 0 ? 'no sessions' : `about ${countOf(injectedTokens, 'token')} in ${countOf(sessions, 'session')}`,
  }));
  return (
    <Panel title={title} note="What briefings and hints added to the agent's context.">
      {weeks.some(({ injectedTokens }) => injectedTokens > 0) ? (
        <WeekChart label={title} tone="cool" columns={columns} />
      ) : (
        <p class="nothing">
          <StoredText text="None of these sessions was told anything. New ones are, once `saidonce install` has set up the hooks." />
        </p>
      )}
    </Panel>
  );
}
