import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { MAX_LESSON_CHARS } from '../core/lesson.ts';
import { isAbsolutePath } from '../core/paths.ts';
import type { Engine } from '../daemon/engine.ts';
import { VERSION } from '../home/package.ts';
import { proposeLesson, searchMemory, showLesson } from './mcp-tools.ts';

/** One server answers every terminal, so each call has to say where it comes from. */
const cwd = z
  .string()
  .refine(isAbsolutePath, 'must be an absolute path')
  .describe('Absolute path of the working directory');

const READS = { readOnlyHint: true, openWorldHint: false };

export const resultOf = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] });

/** Descriptions cost tokens in every session, so they are short. */
export function serverFor(engine: Engine): McpServer {
  const server = new McpServer({ name: 'saidonce', version: VERSION });
  server.registerTool(
    'search',
    {
      description: 'Search the rules, pitfalls, fixes and decisions learned in earlier sessions of this project.',
      inputSchema: { query: z.string().describe('A question, identifier, path or error'), cwd },
      annotations: READS,
    },
    (input) => resultOf(searchMemory(engine, input)),
  );
  server.registerTool(
    'show',
    {
      description: 'Show the lesson behind a [#ID] tag, with its record.',
      inputSchema: { id: z.number().int().positive() },
      annotations: READS,
    },
    (input) => resultOf(showLesson(engine, input)),
  );
  server.registerTool(
    'propose',
    {
      description: 'Propose a lasting lesson for later sessions. It is used only once the user has kept it.',
      inputSchema: { text: z.string().describe(`One line of at most ${MAX_LESSON_CHARS} characters`), cwd },
      annotations: { destructiveHint: false, openWorldHint: false },
    },
    async (input) => resultOf(await proposeLesson(engine, input)),
  );
  return server;
}

/** Stateless: each request gets a server of its own, so a client outlives a restart of the daemon. */
export async function answerMcp(server: McpServer, { method, url, headers, body }: FastifyRequest): Promise<Response> {
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  try {
    const request = new Request(new URL(url, 'http://127.0.0.1'), {
      method,
      headers: Object.entries(headers).map(([name, value]) => [name, String(value)]),
    });
    return await transport.handleRequest(request, { parsedBody: body });
  } finally {
    await server.close();
  }
}
