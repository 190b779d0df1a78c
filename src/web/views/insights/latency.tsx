import type { VNode } from 'preact';
import type { Insights } from '../../../core/insights.ts';
import { Section } from '../../parts/layout.tsx';
import { Table } from '../../parts/table.tsx';
import { numberText } from '../../parts/words.ts';

const timeText = (ms: number | null): string => (ms === null ? 'too few' : `${ms.toFixed(1)} ms`);

export function Latency({ hooks }: { hooks: Insights['hookLatency'] }): VNode {
  const rows = hooks.map(({ hook, calls, median, p95 }) => [hook, numberText(calls), timeText(median), timeText(p95)]);
  return (
    <Section title="Hook latency, inside the daemon">
      {rows.length > 0 ? (
        <Table head={['Hook', 'Replies', 'Median', '95% within']} rows={rows} />
      ) : (
        <p class="quiet">No hook has replied yet.</p>
      )}
    </Section>
  );
}
