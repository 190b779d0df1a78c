import type { TargetedPointerEvent, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { compact, trendText } from '../../core/figures.ts';
import type { Insights } from '../../core/insights.ts';
import { countOf } from '../../core/text.ts';
import { Panel } from './layout.tsx';
import { dayText, weekText } from './prose.tsx';

export interface Column {
  week: string;
  /** Null where there is nothing to measure, which is not the same as zero. */
  value: number | null;
  words: string;
}

const MAX_WEEKS = 26;
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** The least round number that holds `most`, and whose half is round too. */
function ceilingOver(most: number): number {
  const unit = 10 ** Math.floor(Math.log10(most || 1));
  return unit * ([1, 2, 3, 4, 6, 8].find((times) => times * unit >= (most || 1)) ?? 10);
}

/** A bar a week. The pointer or the arrow keys choose the week whose figures are spelled out. */
export function WeekChart({ label, tone, columns: all }: { label: string; tone: string; columns: Column[] }): VNode {
  const columns = all.slice(-MAX_WEEKS);
  const [chosen, setChosen] = useState<number>();
  if (columns.length === 0) return <p class="nothing">No sessions yet.</p>;
  const last = columns.length - 1;
  const index = Math.min(chosen ?? last, last);
  const top = ceilingOver(Math.max(...columns.map(({ value }) => value ?? 0)));
  const readout = `Week of ${weekText(columns[index]?.week ?? '')}: ${columns[index]?.words}`;

  /** A bar can be narrower than a finger, so the finger may slide along them. */
  function point({ clientX, currentTarget }: TargetedPointerEvent<HTMLElement>): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    setChosen(Math.max(0, Math.floor(((clientX - left) / width) * columns.length)));
  }

  return (
    <figure class={`chart ${tone}`}>
      <div class="scale" aria-hidden="true">
        {[top, top / 2, 0].map((tick) => (
          <span>{compact(tick)}</span>
        ))}
      </div>
      <div
        class="bars"
        role="slider"
        tabIndex={0}
        aria-label={label}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={index}
        aria-valuetext={readout}
        onPointerDown={point}
        onPointerMove={point}
        onPointerLeave={({ pointerType }) => pointerType === 'mouse' && setChosen(undefined)}
        onKeyDown={({ key }) => setChosen(Math.max(0, Math.min(last, index + (STEPS[key] ?? 0))))}
      >
        {columns.map(({ week, value }, place) => (
          <div key={week} class={place === index ? 'chosen' : ''}>
            {value !== null && <i style={{ height: `${(value / top) * 100}%` }} />}
          </div>
        ))}
      </div>
      <div class="span" aria-hidden="true">
        <span>{weekText(columns[0]?.week ?? '')}</span>
        {last > 0 && <span>{weekText(columns[last]?.week ?? '')}</span>}
      </div>
      <figcaption>{readout}</figcaption>
    </figure>
  );
}

/** Per session, because a busy week would otherwise look like a bad one. */
export function RepeatsChart({ insights: { weeks, trend } }: { insights: Insights }): VNode {
  const title = 'Known pitfalls met again, per session';
  const columns = weeks.map(({ week, repeats, sessions }) => ({
    week,
    value: sessions === 0 ? null : repeats / sessions,
    words: sessions === 0 ? 'no sessions' : `${countOf(repeats, 'repeat')} in ${countOf(sessions, 'session')}`,
  }));
  return (
    <Panel title={title} note={trendText(trend, dayText)}>
      <WeekChart label={title} tone="warm" columns={columns} />
    </Panel>
  );
}

/** Draws a share from 0 to 1, whose figure stands beside it in words. `aim` is marked on the track. */
export function Meter({ share, aim }: { share: number; aim?: number }): VNode {
  return (
    <div class="meter" aria-hidden="true">
      <div style={{ width: `${Math.min(1, share) * 100}%` }} />
      {aim !== undefined && <i style={{ left: `${aim * 100}%` }} />}
    </div>
  );
}
