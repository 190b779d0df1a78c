import type { ComponentChildren, VNode } from 'preact';
import type { DaemonStatus } from '../../../core/api/daemon.ts';
import type { Overview } from '../../../core/api/lessons.ts';
import { sumOf } from '../../../core/collections.ts';
import type { Insights } from '../../../core/insights.ts';
import { countOf } from '../../../core/text.ts';
import { Meter } from '../../parts/charts.tsx';
import { numberText } from '../../parts/prose.tsx';
import { hrefTo } from '../../state/place.ts';

interface StatProps {
  label: string;
  figure: string;
  note: string;
  href?: string;
  children?: ComponentChildren;
}

function Stat({ label, figure, note, href, children }: StatProps): VNode {
  const content = (
    <>
      <span class="stat-label">{label}</span>
      <strong>{figure}</strong>
      {children}
      <span class="meta">{note}</span>
    </>
  );
  return href ? (
    <a class="card stat" href={href}>
      {content}
    </a>
  ) : (
    <div class="card stat">{content}</div>
  );
}

function Experience({ experience: { points, next } }: Pick<DaemonStatus, 'experience'>): VNode {
  const note = next === null ? 'every milestone reached' : `milestone at ${next}`;
  return (
    <Stat
      label="Experience (EXP)"
      figure={numberText(points)}
      note={`a point for each rule learned, in all projects; ${note}`}
    >
      <Meter share={points / (next ?? points)} />
    </Stat>
  );
}

export function Figures({
  status,
  overview,
  insights,
}: {
  status: DaemonStatus;
  overview: Overview;
  insights: Insights;
}): VNode {
  const groups = [...overview.projects, overview.everywhere];
  const total = (field: 'active' | 'candidates'): number => sumOf(groups, (group) => group[field]);
  const inWeeks = (field: 'repeats' | 'injectedTokens' | 'sessions'): number =>
    sumOf(insights.weeks, (week) => week[field]);
  const sessions = `in ${countOf(inWeeks('sessions'), 'session')}`;
  return (
    <div class="stats">
      <Stat
        label="Active lessons"
        figure={numberText(total('active'))}
        note={`and ${countOf(total('candidates'), 'candidate')}`}
        href={hrefTo('lessons')}
      />
      <Stat label="Repeats seen" figure={numberText(inWeeks('repeats'))} note={sessions} href={hrefTo('insights')} />
      <Stat
        label="Tokens injected"
        figure={numberText(inWeeks('injectedTokens'))}
        note={`${sessions}, estimated`}
        href={hrefTo('sessions')}
      />
      <Experience experience={status.experience} />
    </div>
  );
}
