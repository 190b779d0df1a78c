import type { VNode } from 'preact';
import type { Week } from '../../../core/insights.ts';
import { countOf } from '../../../core/text.ts';
import { Panel } from '../../parts/layout.tsx';
import { StoredText } from '../../parts/prose.tsx';
import { WeekChart } from '../../parts/week-chart.tsx';
import { numberText } from '../../parts/words.ts';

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
