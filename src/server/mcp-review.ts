import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import { Problem } from '../core/errors.ts';
import { MAX_REVIEW_CHARS, REVIEW_SKILL, REVIEW_TOOLS } from '../core/review-skill.ts';
import type { Engine } from '../daemon/engine.ts';
import { VERSION } from '../home/package.ts';
import { resultOf } from './mcp.ts';
import { ReviewRun } from './review-run.ts';
import { projectOf } from './routes.ts';

const MAX_RUNS = 8;
/** The client saves a longer result than it expects to a file, which this subagent has no tool to read. */
const WHOLE_RESULTS = { 'anthropic/maxResultSizeChars': MAX_REVIEW_CHARS };

const runsOf = new WeakMap<Engine, ReviewRun[]>();

function begin(engine: Engine, project: string | undefined): ReviewRun {
  const run = new ReviewRun(engine, projectOf(engine, { project: project?.trim() }));
  runsOf.set(engine, [...(runsOf.get(engine) ?? []), run].slice(-MAX_RUNS));
  return run;
}

function runNamed(engine: Engine, id: string): ReviewRun {
  const run = runsOf.get(engine)?.find((each) => each.id === id);
  if (run) return run;
  const message = `The run is over, as the daemon no longer knows it. What was answered is kept, and /${REVIEW_SKILL} goes on from there.`;
  throw new Problem('run_not_found', message, 404);
}

/** The tools of the review skill. */
export function reviewServerFor(engine: Engine): McpServer {
  const instructions = `Only for the ${REVIEW_SKILL} skill.`;
  const server = new McpServer({ name: REVIEW_SKILL, version: VERSION }, { instructions });
  server.registerTool(
    REVIEW_TOOLS.fetch,
    {
      description: 'Begin a run, and get its first request.',
      inputSchema: { project: z.string().optional().describe('Only if the user named one') },
      _meta: WHOLE_RESULTS,
    },
    async ({ project }) => resultOf(await begin(engine, project).next()),
  );
  server.registerTool(
    REVIEW_TOOLS.answer,
    {
      description: "Answer the run's latest request, and get the next.",
      inputSchema: { run: z.string(), reply: z.looseObject({}).describe("In the form of the request's JSON Schema") },
      _meta: WHOLE_RESULTS,
    },
    async ({ run, reply }) => resultOf(await runNamed(engine, run).take(reply)),
  );
  return server;
}
