import { explain } from './explain.ts';
import { listen } from './listen.ts';
import { reflect } from './reflect.ts';
import { vet } from './vet.ts';
import type { ModelWork } from './work.ts';

/** In the order in which they are done, which puts first what gives the most for the least. */
export const WORKS: Record<string, ModelWork> = { listen, explain, vet, reflect };
