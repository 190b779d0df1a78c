import type { ENDPOINTS } from '../../core/api/index.ts';
import type { Handlers } from '../handlers.ts';
import { daemonHandlers } from './daemon.ts';
import { fileHandlers } from './files.ts';
import { guardHandlers } from './guards.ts';
import { lessonHandlers } from './lessons.ts';
import { modelHandlers } from './model.ts';
import { reportHandlers } from './reports.ts';
import { searchHandlers } from './search.ts';
import { steeringHandlers } from './steering.ts';

export const HANDLERS: Handlers<typeof ENDPOINTS> = {
  ...daemonHandlers,
  ...fileHandlers,
  ...guardHandlers,
  ...lessonHandlers,
  ...modelHandlers,
  ...reportHandlers,
  ...searchHandlers,
  ...steeringHandlers,
};
