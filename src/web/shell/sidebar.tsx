import type { VNode } from 'preact';
import { compact } from '../../core/figures.ts';
import { useApi } from '../client/use-api.ts';
import { Select } from '../parts/select.tsx';
import { capitalised } from '../parts/words.ts';
import { useKeys } from '../state/keys.ts';
import { filterBy, go, hrefTo, usePlace, VIEWS } from '../state/place.ts';
import { Help } from './help.tsx';
import { Icon } from './icon.tsx';
import { ThemeSwitch } from './theme.tsx';

function ProjectPicker({ project }: { project?: string }): VNode {
  const names = useApi('GET /v1/projects', {}).data?.projects.map(({ name }) => name) ?? [];
  // One that is gone stays listed while it is chosen, or there would be no way to leave it.
  const listed = project && !names.includes(project) ? [project, ...names] : names;
  const options = listed.toSorted((a, b) => a.localeCompare(b)).map((name): [string, string] => [name, name]);
  return (
    <Select
      label="Project"
      value={project}
      options={[['', 'All projects'], ...options]}
      onChange={(name) => filterBy({ project: name })}
    />
  );
}

function openSearch(): void {
  go(hrefTo('lessons'));
  requestAnimationFrame(() => document.querySelector<HTMLInputElement>('input[type=search]')?.focus());
}

export function Sidebar(): VNode {
  const { view: current, params } = usePlace();
  const waiting = useApi('GET /v1/review', { project: params.project, limit: 1 }).data?.total ?? 0;
  useKeys({
    ...Object.fromEntries(VIEWS.map((view, index) => [index + 1, () => go(hrefTo(view))])),
    '/': openSearch,
  });

  return (
    <header class="sidebar">
      <a class="brand" href={hrefTo('overview')}>
        <img src="/icon.svg" alt="" width={24} height={24} />
        saidonce
      </a>
      <ProjectPicker project={params.project} />
      <nav aria-label="Views">
        {VIEWS.map((view) => (
          <a key={view} href={hrefTo(view)} aria-current={view === current ? 'page' : undefined}>
            <Icon view={view} />
            {capitalised(view)}
            {view === 'review' && waiting > 0 && <span class="count">{compact(waiting)}</span>}
          </a>
        ))}
      </nav>
      <div class="tools">
        <ThemeSwitch />
        <Help />
      </div>
    </header>
  );
}
