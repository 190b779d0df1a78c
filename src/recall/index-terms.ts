import { unique } from '../core/collections.ts';
import type { Card, Lesson } from '../core/lesson.ts';
import type { SessionSummary } from '../core/summary.ts';
import { termsOf } from '../core/terms.ts';

const QUOTES_INDEXED = 3;

const indexed = (texts: string[]): string => unique(termsOf(texts.join(' '))).join(' ');

/** What a lesson is found by: its own line first, then all that surrounds it. */
export function lessonTerms(
  { text, detail, evidence, files, commands, tags }: Lesson,
  { cues }: Card,
): { text: string; context: string } {
  const { kind: _, ...described } = detail;
  const details = Object.values(described)
    .flat()
    .filter((value) => typeof value === 'string');
  const quotes = evidence.slice(0, QUOTES_INDEXED).map(({ quote }) => quote);
  return { text: indexed([text]), context: indexed([...cues, ...details, ...quotes, ...files, ...commands, ...tags]) };
}

export function sessionTerms({ title, accomplished, unfinished, branch, filesModified }: SessionSummary): string {
  return indexed([title, accomplished, ...unfinished, branch ?? '', ...filesModified.slice(0, 30)]);
}
