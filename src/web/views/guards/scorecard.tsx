import type { VNode } from 'preact';
import type { Scorecard, Tally } from '../../../core/check.ts';
import { Section } from '../../parts/layout.tsx';
import { Table } from '../../parts/table.tsx';
import { capitalised, dayText, dotted, numberText } from '../../parts/words.ts';

const COLUMNS: (keyof Tally)[] = ['chances', 'kept', 'broken', 'blocked', 'overridden'];

export function ScorecardTable({
  scorecard: { since, before, after, lastBroken, tooLittleData },
}: {
  scorecard: Scorecard;
}): VNode {
  const cellsOf = (tally: Tally): string[] => COLUMNS.map((column) => numberText(tally[column]));
  return (
    <Section title="Scorecard">
      <Table
        head={['The rule', ...COLUMNS.map(capitalised)]}
        rows={[
          ['Before', ...cellsOf(before)],
          ['Since', ...cellsOf(after)],
        ]}
      />
      <p class="meta">
        {dotted(
          `First seen ${dayText(since)}`,
          lastBroken && `last broken ${dayText(lastBroken)}`,
          tooLittleData && 'too little data to judge by',
        )}
      </p>
    </Section>
  );
}
