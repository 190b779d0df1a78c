import { listen } from './listen.ts';
import { reflect } from './reflect.ts';
import type { Work } from './work.ts';

/** In the order in which they are done: each builds on what those before it have settled. */
export const WORKS: Record<string, Work> = { listen, reflect };
