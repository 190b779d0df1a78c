import type { transferEndpoints } from '../../core/api/transfer.ts';
import { exportLessons } from '../../daemon/lessons/export.ts';
import { importLessons } from '../../daemon/lessons/import.ts';
import { type Handlers, projectOf } from '../handlers.ts';

export const transferHandlers: Handlers<typeof transferEndpoints> = {
  'GET /v1/export': (engine, { evidence, ...place }) =>
    exportLessons(engine, projectOf(engine, place), evidence === 'true'),
  'POST /v1/import': importLessons,
};
