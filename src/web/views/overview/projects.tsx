import type { VNode } from 'preact';
import type { Overview } from '../../../core/api/lessons.ts';
import { Panel } from '../../parts/layout.tsx';
import { Table } from '../../parts/table.tsx';
import { dayText, numberText } from '../../parts/words.ts';
import { hrefTo } from '../../state/place.ts';

const SHOWN = 8;

export function ProjectTable({ overview: { projects } }: { overview: Overview }): VNode {
  const rows = projects
    .slice(0, SHOWN)
    .map(({ name, sessions, active, lastActive }) => [
      <a href={hrefTo('overview', undefined, { project: name })}>{name}</a>,
      numberText(sessions),
      numberText(active),
      lastActive && dayText(lastActive),
    ]);
  return (
    <Panel title={projects.length > SHOWN ? 'Busiest projects' : 'Projects'}>
      <Table head={['Project', 'Sessions', 'Lessons', 'Last active']} rows={rows} />
    </Panel>
  );
}
