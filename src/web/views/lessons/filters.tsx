import type { VNode } from 'preact';
import type { Input } from '../../../core/api/index.ts';
import type { LessonPage, Order } from '../../../core/api/lessons.ts';
import { sumOf } from '../../../core/collections.ts';
import type { Status } from '../../../core/lesson.ts';
import { KIND_NAMES, ORIGIN_NAMES } from '../../../core/lesson-words.ts';
import { Select } from '../../parts/fields.tsx';
import { capitalised, numberText } from '../../parts/prose.tsx';
import { SearchBox } from '../../parts/search-box.tsx';
import { filterBy, usePlace } from '../../state/place.ts';

const STATUSES: Status[] = ['active', 'candidate', 'dormant', 'superseded', 'retired', 'rejected'];
const ORDERS: Record<Order, string> = { frequent: 'Most repeated', recent: 'Last seen', newest: 'Newest' };

const optionsOf = (any: string, names: Record<string, string>): [string, string][] => [
  ['', any],
  ...Object.entries(names).map(([value, name]): [string, string] => [value, capitalised(name)]),
];

/** As the address gives them. The daemon checks them, and names any that is wrong. */
export function useFilters(): Input<'GET /v1/browse'> {
  const { project, q, kind, origin, order, status = 'active' } = usePlace().params;
  return { project, q, kind, origin, order, status: status === 'all' ? undefined : status } as Input<'GET /v1/browse'>;
}

function StatusTabs({ byStatus = {} }: Partial<Pick<LessonPage, 'byStatus'>>): VNode {
  const { status: chosen = 'all' } = useFilters();
  const counts = { ...byStatus, all: sumOf(Object.values(byStatus), Number) };
  const tabs = [
    ...STATUSES.filter((status) => status === 'active' || status === chosen || counts[status]),
    'all' as const,
  ];
  return (
    <div class="tabs" role="group" aria-label="Status">
      {tabs.map((status) => (
        <button key={status} type="button" aria-pressed={status === chosen} onClick={() => filterBy({ status })}>
          {capitalised(status)} <span class="quiet">{numberText(counts[status] ?? 0)}</span>
        </button>
      ))}
    </div>
  );
}

export function Filters({ byStatus }: Partial<Pick<LessonPage, 'byStatus'>>): VNode {
  const { q = '', kind, origin, order = 'frequent' } = useFilters();
  return (
    <search class="filters">
      <SearchBox query={q} label="Search lessons" />
      <Select
        label="Kind"
        value={kind}
        options={optionsOf('Any kind', KIND_NAMES)}
        onChange={(kind) => filterBy({ kind })}
      />
      <Select
        label="Origin"
        value={origin}
        options={optionsOf('Any origin', ORIGIN_NAMES)}
        onChange={(origin) => filterBy({ origin })}
      />
      <Select
        label="Order"
        value={q ? '' : order}
        options={q ? [['', 'Best match']] : Object.entries(ORDERS)}
        onChange={(order) => filterBy({ order })}
      />
      <StatusTabs byStatus={byStatus} />
    </search>
  );
}
