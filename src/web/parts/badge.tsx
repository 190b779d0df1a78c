import type { VNode } from 'preact';

/** A word has one colour wherever it appears. */
const TONES: Record<string, string> = {
  rule: 'accent',
  pitfall: 'warm',
  fix: 'cool',
  workflow: 'violet',
  decision: 'rose',
  verified: 'good',
  success: 'good',
  partial: 'warm',
  escalated: 'violet',
  failed: 'bad',
  ask: 'warm',
  deny: 'bad',
};

export function Badge({ word }: { word: string }): VNode {
  return <span class={`badge ${TONES[word] ?? ''}`}>{word}</span>;
}
