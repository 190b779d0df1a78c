import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { compact } from '../../core/figures.ts';
import { weekText } from './words.ts';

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
  const last = columns.length - 1;
  const index = Math.min(chosen ?? last, last);
  const top = ceilingOver(Math.max(...columns.map(({ value }) => value ?? 0)));
  const readout = `Week of ${weekText(columns[index]?.week ?? '')}: ${columns[index]?.words}`;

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
        onPointerLeave={() => setChosen(undefined)}
        onKeyDown={({ key }) => setChosen(Math.max(0, Math.min(last, index + (STEPS[key] ?? 0))))}
      >
        {columns.map(({ week, value }, place) => (
          <div key={week} class={place === index ? 'chosen' : ''} onPointerEnter={() => setChosen(place)}>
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
