import type { Share, Trend } from '../core/insights.ts';
import type { ReportCard } from '../core/report.ts';
import { countOf } from '../core/text.ts';

const MAX_FILES = 6;

const compact = (count: number): string => count.toLocaleString('en-US', { notation: 'compact' });

/** The counts that are not zero, as a list. */
function counted(counts: Record<string, number>): string {
  return Object.entries(counts)
    .flatMap(([noun, count]) => (count > 0 ? countOf(count, noun) : []))
    .join(', ');
}

export function durationText(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) return `${seconds} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

function filesText(files: string[]): string {
  const more = files.length > MAX_FILES ? ` and ${files.length - MAX_FILES} more` : '';
  return files.length === 0 ? 'none' : `${files.slice(0, MAX_FILES).join(', ')}${more}`;
}

function tokensText({ tokens: { input, output, cacheRead, cacheWrite } }: ReportCard): string {
  if (input + output + cacheRead + cacheWrite === 0) return 'unknown';
  return `${compact(input + cacheWrite)} in, ${compact(output)} out, ${compact(cacheRead)} read from the cache`;
}

function lessonsText({ lessons: { given, learned, seenAgain, verified } }: ReportCard): string {
  return `${given.length} given, ${verified.length} verified, ${learned.length} learned, ${seenAgain.length} seen again`;
}

/** A report card's facts as labelled lines. An empty value has nothing to tell. */
export function reportRows(card: ReportCard): [label: string, value: string][] {
  const { messages, calls, commands, edits, failures, interruptions, commits } = card.activity;
  const { count, afterDone } = card.corrections;
  const activity = {
    message: messages,
    call: calls,
    command: commands,
    edit: edits,
    commit: commits,
    failure: failures,
    interruption: interruptions,
  };
  return [
    ['Outcome', `${card.outcome}. ${card.outcomeReason}`],
    ['Did', card.accomplished],
    ...card.unfinished.map((item, index): [string, string] => [index === 0 ? 'Unfinished' : '', item]),
    ['Task type', card.taskType],
    ['Domain', card.domain],
    ['Complexity', card.complexity],
    ['Learning value', card.learningValue],
    ['Active for', durationText(card.activeSeconds)],
    ['Activity', counted(activity) || 'none'],
    ['Files modified', filesText(card.filesModified)],
    ['Subagents', card.subagents.map(({ type, runs }) => (runs > 1 ? `${type} ×${runs}` : type)).join(', ') || 'none'],
    [
      'Corrections',
      count === 0 ? 'none' : `${count}${afterDone.length > 0 ? ', some after the work was called done' : ''}`,
    ],
    ['Lessons', lessonsText(card)],
    ['Tokens used', tokensText(card)],
    ['Tokens injected', card.injectedTokens === 0 ? 'none' : `about ${card.injectedTokens.toLocaleString('en-US')}`],
  ];
}

export const percent = (rate: number): string => `${Math.round(rate * 100)}%`;

export function shareText({ count, total, needed, rate }: Share, noun: string): string {
  if (rate === null) return `too little data (${countOf(total, noun)}; ${needed} needed)`;
  return `${percent(rate)} (${count} of ${countOf(total, noun)})`;
}

export function trendText({ recent, before, needed }: Trend): string {
  if (recent === null) return `Too little data for a trend: the last four weeks need ${needed} sessions.`;
  const lately = `${recent.toFixed(2)} repeats a session in the last four weeks`;
  if (before === null) return `${lately}. Too little data for a trend: the four before need ${needed} sessions.`;
  return `${lately}, and ${before.toFixed(2)} in the four before.`;
}
