import { compact, durationText } from './figures.ts';
import type { ReportCard } from './report.ts';
import { countOf, withCommas } from './text.ts';
import { unheardText } from './unheard-words.ts';

const MAX_FILES = 6;

/** The counts that are not zero, as a list. */
function counted(counts: Record<string, number>): string {
  return Object.entries(counts)
    .flatMap(([noun, count]) => (count > 0 ? countOf(count, noun) : []))
    .join(', ');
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
    ['Waiting', card.unheard ? unheardText(card.unheard, [card.agent]) : ''],
    ['Tokens used', tokensText(card)],
    ['Tokens injected', card.injectedTokens === 0 ? 'none' : `about ${withCommas(card.injectedTokens)}`],
  ];
}

export const titleOf = ({ title }: Pick<ReportCard, 'title'>): string => title || 'Untitled session';
