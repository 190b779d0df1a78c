import type { Verdict } from '../core/api/model.ts';
import { clip, oneLine } from '../core/text.ts';

const MAX_QUOTED_CHARS = 100;

const OPENINGS: Record<Verdict['outcome'], string> = {
  active: 'Kept',
  updated: 'Updated',
  candidate: 'Kept for review',
  deleted: 'Took away',
  known: 'Already known',
  dropped: 'Dropped',
};

function lineOf({ outcome, lesson, text, proposed, reason }: Verdict): string {
  const name = lesson === null ? '' : ` #${lesson}`;
  const words = oneLine(text ?? proposed);
  if (outcome === 'active') return `${OPENINGS[outcome]}${name}: "${words}"`;
  return `${OPENINGS[outcome]}${name}: "${clip(words, MAX_QUOTED_CHARS)}" (${reason})`;
}

/** What a reply came to, a line for each proposal, with what was kept first. */
export function outcomeInWords(verdicts: Verdict[]): string {
  const lines = Object.keys(OPENINGS).flatMap((outcome) =>
    verdicts.filter((each) => each.outcome === outcome).map(lineOf),
  );
  return [...new Set(lines)].join('\n') || 'Nothing was proposed, so nothing changed.';
}
