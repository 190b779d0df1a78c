import type { VNode } from 'preact';
import { StoredText } from './prose.tsx';

export type Fact = [label: string, value: VNode | string | false | null | undefined];

/** Labelled values. Those without a value are left out. */
export function FactList({ facts }: { facts: Fact[] }): VNode {
  return (
    <dl class="facts">
      {facts.map(
        ([label, value]) =>
          value && (
            <div>
              <dt>{label}</dt>
              <dd>{typeof value === 'string' ? <StoredText text={value} /> : value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
