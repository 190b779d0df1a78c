import { closest, distance } from 'fastest-levenshtein';

/** A sentence, with its leading space, that names the nearest known word. Empty when none is near. */
export function didYouMean(typed: string, known: readonly string[]): string {
  if (known.length === 0) return '';
  const nearest = known.find((word) => word.toLowerCase().includes(typed.toLowerCase())) ?? closest(typed, known);
  const isNear = nearest.toLowerCase().includes(typed.toLowerCase()) || distance(typed, nearest) <= typed.length / 2;
  return isNear ? ` Did you mean "${nearest}"?` : '';
}
