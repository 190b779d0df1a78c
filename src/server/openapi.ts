import { z } from 'zod';
import type { Endpoint } from '../core/api/endpoint.ts';
import { Insights } from '../core/insights.ts';
import { Evidence, Lesson } from '../core/lesson.ts';
import { ReportCard } from '../core/report.ts';
import { VERSION } from '../home/package.ts';
import { SERVED } from './routes.ts';

type Schema = z.core.JSONSchema.BaseSchema;

const Problem = z.object({ code: z.string(), message: z.string() });

/** Described once, and referred to wherever else they appear. */
const NAMED: Record<string, z.ZodType> = { Evidence, Insights, Lesson, Problem, ReportCard };
const NAMES = new Map<unknown, string>(Object.entries(NAMED).map(([name, schema]) => [schema, name]));

function describe(schema: z.ZodType, io: 'input' | 'output', isDefinition = false): Schema {
  const { $schema: _, ...described } = z.toJSONSchema(schema, {
    io,
    override({ zodSchema, jsonSchema }) {
      // Answers may gain fields, so a client must not be made to refuse them.
      if (io === 'output' && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      const name = NAMES.get(zodSchema);
      if (!name || (isDefinition && name === NAMES.get(schema))) return;
      for (const keyword of Object.keys(jsonSchema)) delete jsonSchema[keyword];
      jsonSchema.$ref = `#/components/schemas/${name}`;
    },
  });
  return described;
}

const asJson = (schema: Schema): object => ({ content: { 'application/json': { schema } } });

function operationOf(method: string, url: string, { summary, input, output }: Endpoint): object {
  const { properties = {}, required = [], ...rest } = describe(input, 'input');
  const inPath = (name: string): boolean => url.split('/').includes(`:${name}`);
  const isParameter = (name: string): boolean => method === 'GET' || inPath(name);
  const fields = Object.entries(properties);
  const body = {
    ...rest,
    properties: Object.fromEntries(fields.filter(([name]) => !isParameter(name))),
    required: required.filter((name) => !isParameter(name)),
  };
  return {
    summary,
    parameters: fields
      .filter(([name]) => isParameter(name))
      .map(([name, schema]) => ({
        name,
        in: inPath(name) ? 'path' : 'query',
        required: required.includes(name),
        schema,
      })),
    ...(method !== 'GET' && { requestBody: { required: body.required.length > 0, ...asJson(body) } }),
    responses: {
      200: { description: 'Success', ...asJson(describe(output, 'output')) },
      default: { description: 'What went wrong', ...asJson(describe(Problem, 'output')) },
    },
  };
}

/** OpenAPI 3.1, from the same schemas that check every request. */
export function describeApi(port: number | undefined): object {
  const paths: Record<string, object> = {};
  for (const [route, endpoint] of Object.entries(SERVED)) {
    const [method = '', url = ''] = route.split(' ');
    const path = url.replace(/:(\w+)/g, '{$1}');
    paths[path] = { ...paths[path], [method.toLowerCase()]: operationOf(method, url, endpoint) };
  }
  const schemas = Object.entries(NAMED).map(([name, schema]) => [name, describe(schema, 'output', true)]);
  return {
    openapi: '3.1.0',
    info: { title: 'saidonce', version: VERSION },
    servers: port === undefined ? [] : [{ url: `http://127.0.0.1:${port}` }],
    security: [{ token: [] }],
    paths,
    components: {
      schemas: Object.fromEntries(schemas),
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
    },
  };
}
