import { z } from 'zod';
import { Insights } from '../insights.ts';
import { ReportCard, ReportPage } from '../report.ts';
import { type Endpoints, InProject, wholeNumber } from './endpoint.ts';

const Moment = z.iso.datetime({ offset: true });

export const reportEndpoints = {
  'GET /v1/sessions': {
    summary: 'List report cards, the latest session first',
    input: InProject.extend({
      since: Moment.optional().describe('Only sessions that ended at this time or later'),
      until: Moment.optional().describe('Only sessions that began at this time or earlier'),
      cursor: wholeNumber(0).default(0).describe('The `next` of the page before'),
      limit: wholeNumber(1, 200).default(50),
    }),
    output: ReportPage,
  },
  'GET /v1/sessions/:id': {
    summary: "Get a session's report card, by its id or the start of it",
    input: z.object({ id: z.string().min(1) }),
    output: ReportCard,
  },
  'GET /v1/insights': {
    summary: 'Repeats, trends, success rates and gaps, across all projects unless one is named',
    input: InProject,
    output: Insights,
  },
} satisfies Endpoints;
