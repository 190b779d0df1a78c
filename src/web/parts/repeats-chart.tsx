import type { VNode } from 'preact';
import { trendText } from '../../core/figures.ts';
import type { Insights } from '../../core/insights.ts';
import { countOf } from '../../core/text.ts';
import { Panel } from './layout.tsx';
import { WeekChart } from './week-chart.tsx';

/** Per session, because a busy week would otherwise look like a bad one. */
export function RepeatsChart({ insights: { weeks, trend } }: { insights: Insights }): VNode {
  const title = 'Known pitfalls met again, per session';
  const columns = weeks.map(({ week, repeats, sessions }) => ({
    week,
    value: sessions === 0 ? null : repeats / sessions,
    words: sessions === 0 ? 'no sessions' : `${countOf(repeats, 'repeat')} in ${countOf(sessions, 'session')}`,
  }));
  return (
    <Panel title={title} note={trendText(trend)}>
      <WeekChart label={title} tone="warm" columns={columns} />
    </Panel>
  );
}
