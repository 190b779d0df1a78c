import type { searchEndpoints } from '../../core/api/search.ts';
import { search } from '../../daemon/lessons/search.ts';
import { type Handlers, projectOf } from '../handlers.ts';

export const searchHandlers: Handlers<typeof searchEndpoints> = {
  'GET /v1/search': (engine, { q, limit, ...place }) => ({
    results: search(engine, q, projectOf(engine, place), limit),
  }),
};
