import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { compact } from '../../core/figures.ts';
import { useApi } from '../client/use-api.ts';
import { Button } from '../parts/button.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Select } from '../parts/fields.tsx';
import { capitalised } from '../parts/prose.tsx';
import { useKeys } from '../state/keys.ts';
import { filterBy, go, hrefTo, usePlace, VIEWS, type View } from '../state/place.ts';

const KEYS: [keys: string[], does: string][] = [
  [[`1–${VIEWS.length}`], 'Go to a view'],
  [['/'], 'Search'],
  [['j', 'k'], 'Next and previous in a list, or in the review'],
  [['[', ']'], 'Previous and next page'],
  [['Esc'], 'Close the details, or leave the search'],
  [['a'], 'Add a rule'],
  [['e', 'p'], 'Edit or pin the open lesson'],
  [['y', 'n'], 'Yes or no, in the review'],
  [['g', 'b'], 'Keep for all projects, or keep both, in the review'],
  [['u'], 'Undo what you just did'],
  [['←', '→'], 'Choose a week in a chart'],
];

function Help(): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button label="Keys" shortcut="?" onPress={() => setOpen(true)} />
      {isOpen && (
        <Dialog title="Keys" onClose={() => setOpen(false)}>
          <dl class="facts">
            {KEYS.map(([keys, does]) => (
              <div key={does}>
                <dt class="ids">
                  {keys.map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dt>
                <dd>{does}</dd>
              </div>
            ))}
          </dl>
        </Dialog>
      )}
    </>
  );
}

const ICON_PATHS: Record<View, string> = {
  overview: 'M3 3h6v8H3zM12 3h5v4h-5zM12 10h5v7h-5zM3 14h6v3H3z',
  lessons: 'M5 3h10v14l-5-3.5L5 17z',
  review: 'M3 11l2-7h10l2 7v5H3zM3 11h4l1 2h4l1-2h4',
  guards: 'M10 2.5l6 2V10c0 3.5-2.5 6-6 7.5C6.5 16 4 13.5 4 10V4.5z',
  sessions: 'M3 4h14v12H3zM6.5 8l2 2-2 2M11 12h3',
  insights: 'M3 15l4.5-5 3 3L17 5M13 5h4v4',
  search: 'M9 3.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11zM13 13l4 4',
};

function Icon({ view }: { view: View }): VNode {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={ICON_PATHS[view]} />
    </svg>
  );
}

const THEME_KEY = 'theme';
const THEMES: [string, string][] = [
  ['', 'System'],
  ['light', 'Light'],
  ['dark', 'Dark'],
];

function ThemeSwitch(): VNode {
  const [theme, setTheme] = useState(localStorage.getItem(THEME_KEY) ?? '');
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    localStorage.setItem(THEME_KEY, theme);
  }, [theme]);
  return <Select label="Theme" value={theme} options={THEMES} onChange={setTheme} />;
}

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

/** The list of lessons has a box of its own. */
function openSearch(current: View): void {
  go(hrefTo(current === 'lessons' ? current : 'search'));
  requestAnimationFrame(() => document.querySelector<HTMLInputElement>('input[type=search]')?.focus());
}

export function Sidebar(): VNode {
  const { view: current, params } = usePlace();
  const waiting = useApi('GET /v1/review', { project: params.project, limit: 1 }).data?.total ?? 0;
  useKeys({
    ...Object.fromEntries(VIEWS.map((view, index) => [index + 1, () => go(hrefTo(view))])),
    '/': () => openSearch(current),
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
