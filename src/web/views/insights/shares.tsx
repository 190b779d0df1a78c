import type { VNode } from 'preact';
import { percent, shareText } from '../../../core/figures.ts';
import type { Insights, Share } from '../../../core/insights.ts';
import { Meter } from '../../parts/charts.tsx';
import { Abridged, Panel, Table } from '../../parts/layout.tsx';
import { numberText, StoredText } from '../../parts/prose.tsx';

function ShareOf({ name, share, noun }: { name: string; share: Share & { aim?: number }; noun: string }): VNode {
  const { rate, aim } = share;
  return (
    <li>
      <span>
        <StoredText text={name} />
        {aim !== undefined && <span class="quiet"> (aim {percent(aim)})</span>}
      </span>
      <span class="meta">{shareText(share, noun)}</span>
      <Meter share={rate ?? 0} aim={aim} />
    </li>
  );
}

export function Goals({ insights: { hintRecovery, lessonSuccess } }: { insights: Insights }): VNode {
  return (
    <ul class="shares">
      <ShareOf name="Recovered after a hint" share={hintRecovery} noun="failure" />
      <ShareOf name="Well-used lessons held" share={lessonSuccess} noun="use" />
    </ul>
  );
}

/** Sessions of no known type say the least, however many they are. */
const mostSessionsFirst = ([one, a]: [string, Share], [other, b]: [string, Share]): number =>
  Number(one === 'unknown') - Number(other === 'unknown') || b.total - a.total;

function SuccessBy({ title, note, shares }: { title: string; note: string; shares: [string, Share][] }): VNode {
  return (
    <Panel title={title} note={note}>
      {shares.length === 0 && <p class="nothing">None so far.</p>}
      <Abridged kind="shares" shown={7}>
        {shares.toSorted(mostSessionsFirst).map(([name, share]) => (
          <ShareOf key={name} name={name} share={share} noun="session" />
        ))}
      </Abridged>
    </Panel>
  );
}

export function Successes({ insights: { byTaskType, bySubagent } }: { insights: Insights }): VNode {
  return (
    <>
      <SuccessBy
        title="Success by task type"
        note="Of the sessions whose outcome is known."
        shares={byTaskType.map(({ taskType, success }) => [taskType, success])}
      />
      <SuccessBy
        title="Success by subagent"
        note="Of the sessions that used it and whose outcome is known."
        shares={bySubagent.map(({ subagent, success }) => [subagent, success])}
      />
    </>
  );
}

const timeText = (ms: number | null): string => (ms === null ? 'too few' : `${ms.toFixed(1)} ms`);

export function Latency({ hooks }: { hooks: Insights['hookLatency'] }): VNode {
  const rows = hooks.map(({ hook, calls, median, p95 }) => [hook, numberText(calls), timeText(median), timeText(p95)]);
  return (
    <Panel title="Hook latency" note="Inside the daemon.">
      {rows.length > 0 ? (
        <Table head={['Hook', 'Replies', 'Median', '95% within']} rows={rows} />
      ) : (
        <p class="nothing">No hook has replied yet.</p>
      )}
    </Panel>
  );
}
