import type { ModelReport, ModelStatus, ModelTrial, Verdict } from '../../core/api/model.ts';
import { groupBy } from '../../core/collections.ts';
import type { ModelSettings } from '../../core/model-settings.ts';
import { countOf, dollars, oneLine } from '../../core/text.ts';
import { dim, fields, green, section, wrap, yellow } from '../terminal.ts';

const HEADINGS: Record<Verdict['outcome'], string> = {
  active: 'Would be active',
  updated: 'Would update a lesson',
  deleted: 'Would take a lesson back',
  candidate: 'Would await review',
  known: 'Already known',
  dropped: 'Dropped',
};

export const destinationOf = ({ name, backend, baseUrl, client }: ModelSettings): string =>
  backend === 'api' ? `${name} at ${baseUrl}` : `${name} through ${client}`;

export const spendingOf = ({ spentToday, dailyCap, queued }: ModelStatus): string =>
  `${dollars(spentToday)} of ${dollars(dailyCap)} spent today, ${countOf(queued, 'session')} queued`;

const tokensOf = (input: number | null, output: number | null): string =>
  input === null || output === null
    ? 'use unknown, so the most is counted'
    : `${input.toLocaleString('en-US')} in, ${output.toLocaleString('en-US')} out`;

export function modelLines({ status, settings, waiting, days, calls }: ModelReport): string[] {
  const head = status
    ? fields([
        [
          'Model',
          `${green('on')}: ${destinationOf(settings)}${settings.automatic ? '' : ', only for sessions that you name'}`,
        ],
        ['Budget', spendingOf(status)],
        ['Waiting', waiting],
        ['Failing', status.lastFailure && yellow(status.lastFailure.message)],
      ])
    : [
        'No model is on, so nothing is sent anywhere. `saidonce model enable` shows what one would be sent and cost.',
        'With no key, `/saidonce-review` in Claude Code does the same work on your plan.',
      ];
  return [
    ...head,
    ...section(
      'By day (UTC)',
      days.map(
        ({ day, calls: count, inputTokens, outputTokens, cost }) =>
          `  ${day}  ${dollars(cost).padEnd(7)}  ${countOf(count, 'call')}  ${dim(tokensOf(inputTokens, outputTokens))}`,
      ),
    ),
    ...section(
      'Latest calls',
      calls.map(
        ({ at, session, outcome, inputTokens, outputTokens, cost }) =>
          `  ${at.slice(0, 16).replace('T', ' ')}  ${session.slice(0, 8)}  ${dollars(cost).padEnd(7)}  ${outcome}  ${dim(tokensOf(inputTokens, outputTokens))}`,
      ),
    ),
  ];
}

function verdictLines({ kind, op, proposed, reason, text, quote }: Verdict): string[] {
  const notes = [
    `${[op, kind ?? []].flat().join(' ')}: ${reason}`,
    text && text !== proposed && `The model wrote: ${proposed}`,
    quote && `Cites: "${quote}"`,
  ];
  return [
    wrap('  - ', oneLine(text ?? proposed)),
    ...notes.flatMap((note) => (note ? wrap('    ', oneLine(note), dim) : [])),
  ];
}

export function trialLines({ session, summary, cost, verdicts }: ModelTrial): string[] {
  const byOutcome = groupBy(verdicts, ({ outcome }): string => outcome);
  return [
    wrap(`${session.slice(0, 8)}  `, oneLine(summary)),
    ...Object.entries(HEADINGS).flatMap(([outcome, heading]) =>
      section(heading, byOutcome.get(outcome)?.flatMap(verdictLines) ?? []),
    ),
    '',
    `${countOf(verdicts.length, 'proposal')} for ${dollars(cost)}. Nothing was stored but the spending.`,
  ];
}
