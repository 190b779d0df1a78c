import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Problem } from '../core/errors.ts';
import { MAX_LESSON_CHARS } from '../core/lesson.ts';
import { Speaker } from '../core/passage.ts';
import { isAbsolutePath } from '../core/paths.ts';
import type { Engine } from '../daemon/engine.ts';
import { VERSION } from '../home/package.ts';
import { showPassage } from './mcp-history.ts';
import { proposeLesson, searchMemory, showLesson } from './mcp-tools.ts';

/** One server answers every terminal, so each call has to say where it comes from. */
const cwd = z
  .string()
  .refine(isAbsolutePath, 'must be an absolute path')
  .describe('Absolute path of the working directory');

// `z.iso.date` would put a long pattern into the tool's description.
const day = z
  .string()
  .refine((text) => z.iso.date().safeParse(text).success, 'must be a day such as 2026-03-01')
  .optional()
  .describe('YYYY-MM-DD');

/** All that a client which defers tools shows its model at first. */
const PURPOSE = 'Search earlier coding sessions and their lessons.';

const READS = { readOnlyHint: true, openWorldHint: false };

export const resultOf = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] });

/** Descriptions cost tokens in every session, so they are short. */
export function serverFor(engine: Engine): McpServer {
  const server = new McpServer({ name: 'saidonce', version: VERSION }, { instructions: PURPOSE });
  server.registerTool(
    'search',
    {
      description: 'Search the lessons, messages, commands and errors of earlier sessions of this project.',
      inputSchema: {
        query: z.string().describe('A question, identifier, path or error'),
        cwd,
        project: z.string().optional().describe('Another project, or * for all'),
        speaker: Speaker.optional(),
        since: day,
        until: day,
      },
      annotations: READS,
    },
    async (input) => resultOf(await searchMemory(engine, input)),
  );
  server.registerTool(
    'show',
    {
      description: 'Show the lesson behind a [#ID] tag, with its record, or the turns around a passage.',
      inputSchema: { id: z.number().int().positive().optional(), passage: z.string().optional() },
      annotations: READS,
    },
    async ({ id, passage }) => {
      if (passage) return resultOf(await showPassage(engine, passage));
      if (id) return resultOf(showLesson(engine, { id }));
      throw new Problem('invalid_request', "Give a lesson's id or a passage.", 400);
    },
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
