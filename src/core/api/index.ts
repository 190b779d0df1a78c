import type { z } from 'zod';
import { daemonEndpoints } from './daemon.ts';
import { fileEndpoints } from './files.ts';
import { guardEndpoints } from './guards.ts';
import { lessonEndpoints } from './lessons.ts';
import { modelEndpoints } from './model.ts';
import { projectEndpoints } from './projects.ts';
import { reportEndpoints } from './reports.ts';
import { searchEndpoints } from './search.ts';
import { steeringEndpoints } from './steering.ts';
import { teamEndpoints } from './teams.ts';

export const ENDPOINTS = {
  ...daemonEndpoints,
  ...fileEndpoints,
  ...guardEndpoints,
  ...lessonEndpoints,
  ...modelEndpoints,
  ...projectEndpoints,
  ...reportEndpoints,
  ...searchEndpoints,
  ...steeringEndpoints,
  ...teamEndpoints,
};

export type Route = keyof typeof ENDPOINTS;

/** What a client sends, what the handler gets once that is parsed, and what it answers. */
export type Input<Of extends Route> = z.input<(typeof ENDPOINTS)[Of]['input']>;
export type Parsed<Of extends Route> = z.output<(typeof ENDPOINTS)[Of]['input']>;
export type Output<Of extends Route> = z.output<(typeof ENDPOINTS)[Of]['output']>;

/** A typed call to the API, however it travels. */
export type Api = <Of extends Route>(route: Of, input: Input<Of>) => Promise<Output<Of>>;
