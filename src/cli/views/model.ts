import { reviewText } from '../../core/agent-words.ts';
import { AGENT_NAMES } from '../../core/agents.ts';
import type {
  LedgerDay,
  ModelCall,
  ModelReport,
  ModelStatus,
  ModelTrial,
  ReflectionCounts,
  Verdict,
} from '../../core/api/model.ts';
import { groupBy } from '../../core/collections.ts';
import type { ModelSettings } from '../../core/model-settings.ts';
import { countOf, dollars, oneLine, withCommas } from '../../core/text.ts';
import { dim, fields, green, section, wrap, yellow } from '../terminal.ts';

/** Nothing while no model is on. */
export function reflectionLines(counts: ReflectionCounts): string[] {
  const { enabled, sessions, messages, added, updated, deleted, failed, cost, stopped } = counts;
  if (!enabled) return [];
  const done = `${countOf(sessions, 'session')} and heard ${countOf(messages, 'message')} for $${cost.toFixed(4)}: ${added} added, ${updated} updated, ${deleted} taken away`;
  const troubles = [failed > 0 && `It failed on ${countOf(failed, 'request')}; \`saidonce status\` says why.`, stopped];
  return [
    sessions + messages + deleted > 0 ? `The model reflected on ${done}.` : 'The model reflected on nothing new.',
    ...troubles.flatMap((trouble) => (trouble ? wrap(`${yellow('!')} `, trouble) : [])),
  ];
}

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

function tokensOf({
  inputTokens: input,
  outputTokens: output,
}: Pick<ModelCall, 'inputTokens' | 'outputTokens'>): string {
  if (input === null || output === null) return dim('use unknown, so the most is counted');
  return dim(`${withCommas(input)} in, ${withCommas(output)} out`);
}

const dayLine = (day: LedgerDay): string =>
  `  ${day.day}  ${dollars(day.cost).padEnd(7)}  ${countOf(day.calls, 'call')}  ${tokensOf(day)}`;

const callLine = ({ at, session, outcome, cost, ...tokens }: ModelCall): string =>
  `  ${at.slice(0, 16).replace('T', ' ')}  ${session.slice(0, 8)}  ${dollars(cost).padEnd(7)}  ${outcome}  ${tokensOf(tokens)}`;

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
        `With no key, ${reviewText(AGENT_NAMES)} does the same work on your plan.`,
      ];
  return [...head, ...section('By day (UTC)', days.map(dayLine)), ...section('Latest calls', calls.map(callLine))];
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
