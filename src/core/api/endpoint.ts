import { z } from 'zod';

/** One route. Its `input` gathers the path's parameters with the query (GET) or the body (any other method). */
export interface Endpoint {
  summary: string;
  input: z.ZodObject;
  output: z.ZodType;
}

/** Routes by `METHOD /path`. The server, its clients and the OpenAPI description are all made from these. */
export type Endpoints = Record<`${'GET' | 'POST' | 'PATCH' | 'DELETE'} /v1/${string}`, Endpoint>;

export const NoInput = z.object({});

export const InProject = z.object({
  project: z.string().optional().describe("A project's name or path"),
  cwd: z.string().optional().describe('With no `project`: the project of this folder, or all when it is in none'),
});

/** A number that may come as the text of a path or query. */
export const wholeNumber = (least: number, most = Number.MAX_SAFE_INTEGER): z.ZodCoercedNumber<number | string> =>
  z.coerce.number<number | string>().int().min(least).max(most);

export const Change = z.number().optional().describe('Names this change, for `POST /v1/lessons/:id/undo`');

export const OfLesson = z.object({ id: wholeNumber(1) });
