import { mapStrings } from '../core/collections.ts';
import type { TraceEvent } from '../core/event.ts';
import type { Finding } from '../core/finding.ts';
import { hashOf } from '../core/hash.ts';

export const BLANK = '[forgotten]';
/** A shorter text is likely to occur in things that have nothing to do with it. */
const MIN_CHARS = 8;
/** Fields that tie records together, and hold nobody's words. */
const STRUCTURAL = new Set([
  'id',
  'uuid',
  'at',
  'kind',
  'via',
  'tool',
  'callId',
  'outcome',
  'session',
  'cwd',
  'folder',
  'type',
]);

/** Names what a finding is about without saying it. */
export const sealOf = ({ detail, key }: Finding): string => hashOf(`${detail.kind} ${key}`);

/** Names one finding alone. */
export const ownSealOf = ({ id }: Finding): string => hashOf(`id ${id}`);

/** Finds any of the texts whatever its case and spacing, with or without its final stop. Undefined for none. */
export function patternOf(texts: string[]): RegExp | undefined {
  const sources = texts
    .map((text) => text.replace(/[.!…。\s]+$/, ''))
    .filter((text) => new TextEncoder().encode(text).length >= MIN_CHARS)
    .sort((a, b) => b.length - a.length)
    .map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s+'));
  return sources.length > 0 ? new RegExp(sources.join('|'), 'gi') : undefined;
}

export function blanked<Data>(data: Data, pattern: RegExp | undefined): Data {
  return pattern
    ? mapStrings(data, (text, field) => (STRUCTURAL.has(field) ? text : text.replace(pattern, BLANK)))
    : data;
}

/** Whether the words are part of what a lesson or a finding states, and not only of what it quotes. */
export function says({ text, key = '' }: { text: string; key?: string }, pattern: RegExp | undefined): boolean {
  return pattern !== undefined && [text, key].some((each) => each.search(pattern) >= 0);
}

export function mentions(data: object, pattern: RegExp | undefined): boolean {
  return pattern !== undefined && JSON.stringify(blanked(data, pattern)) !== JSON.stringify(data);
}

/** Another lesson, or a finding of one, with the words cut from whatever can do without them. */
export function withoutMention<Data extends { text: string }>(data: Data, pattern: RegExp | undefined): Data {
  if (!pattern || says(data, pattern)) return data;
  const withStop = new RegExp(`(?:${pattern.source})[.!。]?`, pattern.flags);
  return mapStrings(data, (text, field) => {
    const rest = STRUCTURAL.has(field) ? text : text.replace(withStop, '…');
    return field !== 'quote' || /[\p{L}\p{N}]/u.test(rest) ? rest : text;
  });
}

/** An event that gave evidence. A message keeps whatever else it said; anything else keeps only its place. */
export function blankedEvidence(event: TraceEvent, pattern: RegExp | undefined): TraceEvent {
  const withoutText = blanked(event, pattern);
  if (event.kind === 'words' && withoutText.kind === 'words' && withoutText.text !== event.text) return withoutText;
  if (event.kind === 'call') return { ...event, input: {} };
  return mapStrings(event, (text, field) => (STRUCTURAL.has(field) || field === 'branch' ? text : ''));
}
