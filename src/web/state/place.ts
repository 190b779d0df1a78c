import { unlessThrown } from '../../core/errors.ts';
import { Cell, useCell } from './cell.ts';
import { noteStep } from './scroll.ts';

export const VIEWS = ['overview', 'lessons', 'review', 'guards', 'sessions', 'insights', 'search'] as const;
export type View = (typeof VIEWS)[number];

type Params = Record<string, string | undefined>;

/** Where the reader is. All of it is in the address, as `#/lessons/41?project=shop`, so reloading and Back work. */
export interface Place {
  view: View;
  id?: string;
  params: Params;
}

function placeInAddress(): Place {
  const [path = '', query] = location.hash.split('?');
  const [, name, id] = path.split('/');
  const view = VIEWS.find((each) => each === name) ?? 'overview';
  return { view, id: id ? decoded(id) : undefined, params: Object.fromEntries(new URLSearchParams(query)) };
}

const decoded = (text: string): string => unlessThrown(() => decodeURIComponent(text)) ?? text;

const place = new Cell(placeInAddress());

function arrive(): void {
  noteStep();
  place.value = placeInAddress();
}
addEventListener('hashchange', arrive);

export const usePlace = (): Place => useCell(place);

/** The project that every view is narrowed to, or undefined for all. */
export const useProject = (): string | undefined => usePlace().params.project;

/** Filters last while the view stays the same, and the project lasts everywhere. */
export function hrefTo(view: View, id?: string | number, changes: Params = {}): string {
  const { view: current, params } = place.value;
  const kept = view === current ? params : { project: params.project };
  const given = Object.entries({ ...kept, ...changes }).flatMap(([name, value]) => (value ? [[name, value]] : []));
  const query = new URLSearchParams(given).toString();
  return `#/${view}${id === undefined ? '' : `/${encodeURIComponent(id)}`}${query && `?${query}`}`;
}

export function go(href: string): void {
  if (href === location.hash) return;
  history.pushState(null, '', href);
  arrive();
}

/** Moves without a step in the browser's history. */
export function replacePlace(href: string): void {
  history.replaceState(history.state, '', href);
  place.value = placeInAddress();
}

/** These change as they are typed, and Back should not spell them out again. */
const TYPED = ['q', 'day', 'since', 'until'];

/** A change of filter starts again at the first page. */
export function filterBy(changes: Params): void {
  const move = TYPED.some((name) => name in changes) ? replacePlace : go;
  move(hrefTo(place.value.view, undefined, { offset: undefined, ...changes }));
}
