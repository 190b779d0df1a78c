import { groupBy, unique } from '../core/collections.ts';
import type { Card } from '../core/lesson.ts';
import { remembering } from '../core/remembering.ts';
import { termsOf } from '../core/terms.ts';
import { relate } from '../language/relations.ts';

/** This share of a lesson's terms in one line of a file means that the line says it. */
const SAME_SHARE = 0.85;
const MAX_LINE_CHARS = 1000;

/** Without what a file adds to a lesson's line: its bullet, and the escapes that keep it text. */
const bare = (line: string): string => line.replace(/[\\\s]/g, '').replace(/^-+/, '');

/** Tells whether the agent's own instruction files, which it reads anyway, already say what a lesson says. */
export function alreadySaidIn(texts: string[]): (card: Pick<Card, 'text' | 'kind'>) => boolean {
  const lines = texts
    .flatMap((text) => text.split(/\n|(?<=[.!?]) (?=[A-Z])/))
    .concat(texts.flatMap((text) => text.split('\n')));
  const statements = unique(lines)
    .map((line) => line.slice(0, MAX_LINE_CHARS))
    .map((line) => ({ line, terms: new Set(termsOf(line)) }));
  const mentions = statements.flatMap((statement) => [...statement.terms].map((term) => ({ term, statement })));
  const byTerm = groupBy(mentions, ({ term }) => term);
  const verbatim = new Set(lines.map(bare));

  function isSaid(text: string, isRule: boolean): boolean {
    if (verbatim.has(bare(text))) return true;
    const terms = new Set(termsOf(text));
    const shared = [...terms].flatMap((term) => byTerm.get(term) ?? []);
    const hits = groupBy(shared, ({ statement }) => statement);
    return [...hits].some(([{ line }, shared]) => {
      const share = shared.length / terms.size;
      if (!isRule || share < 0.5) return share >= SAME_SHARE;
      // A rule that reverses what a file says shares all its words, and is the one that most needs telling.
      return line.includes(text) || relate(text, line) === 'same';
    });
  }

  const saysRule = remembering((text) => isSaid(text, true));
  const saysOther = remembering((text) => isSaid(text, false));
  return ({ text, kind }) => statements.length > 0 && (kind === 'semantic' ? saysRule : saysOther)(text);
}
