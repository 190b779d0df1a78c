import type { VNode } from 'preact';
import type { Asked } from '../client/use-api.ts';
import { StoredText } from './prose.tsx';

export function Failure({ text }: { text: string }): VNode {
  return (
    <div class="callout bad" role="alert">
      <p>
        <StoredText text={text} />
      </p>
    </div>
  );
}

export function Loaded<Data>({ asked, children }: { asked: Asked<Data>; children: (data: Data) => VNode }): VNode {
  if (asked.data !== undefined) return children(asked.data);
  return asked.error === undefined ? <p class="loading">Loading…</p> : <Failure text={asked.error} />;
}
