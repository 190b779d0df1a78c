import { z } from 'zod';
import { Bundle } from '../bundle.ts';
import { type Endpoints, InProject } from './endpoint.ts';

export const transferEndpoints = {
  'GET /v1/export': {
    summary: "The lessons in use, for another machine or person. One project's export leaves the global lessons out",
    input: InProject.extend({
      evidence: z.enum(['true', 'false']).default('false').describe('Include quotes from transcripts'),
    }),
    output: Bundle,
  },
  'POST /v1/import': {
    summary: 'Take in an export. Its lessons go to their own projects, or all to `project`',
    input: InProject.extend({
      bundle: Bundle,
      activate: z.boolean().default(false).describe('Skip the review'),
    }).strict(),
    output: z.object({ added: z.number(), known: z.number(), activated: z.number() }),
  },
} satisfies Endpoints;
