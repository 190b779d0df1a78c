import { batchesOf, unique } from '../../../core/collections.ts';
import type { Tie } from '../../../core/ties.ts';
import type { Fold } from '../../../memory/fold.ts';
import { codeOfTie, type Piece } from '../../../store/pieces.ts';
import type { Store } from '../../../store/store.ts';
import { digestOf, LESSONS, type Part } from './part.ts';

const PIECES_PER_BATCH = 500;
const TIES_PER_BATCH = 3000;

/** How the stored pieces of a part differ from those of its new fold. Each string is a batch, as a JSON array. */
export type Retying = Record<'tied' | 'saved' | 'removed' | 'untied', string[]>;

type Pair = [tie: number, piece: number];

const inBatches = (items: unknown[], size: number): string[] =>
  batchesOf(items, size).map((batch) => JSON.stringify(batch));

/** In the order of their table, so that a batch touches few of its pages. */
const inOrder = (pairs: Pair[]): Pair[] => pairs.sort((a, b) => a[0] - b[0]);

function piecesOf(part: Part, { findings, lessons }: Fold['ties']): Omit<Piece, 'number'>[] {
  const codesOf = (ties: Tie[]): number[] => unique(ties.map((tie) => codeOfTie(part.project, tie)));
  return [
    ...part.found().map(({ source, key, findings: own }) => {
      const ties = codesOf(own.flatMap((finding) => findings.get(finding) ?? []));
      return { source, key, digest: digestOf(own), ties };
    }),
    ...[...lessons].map(([key, ties]) => ({ source: LESSONS, key, digest: '', ties: codesOf(ties) })),
  ];
}

export function retying(store: Store, part: Part, ties: Fold['ties']): Retying {
  const stored = new Map([...part.pieces.values()].map((piece) => [`${piece.key} ${piece.source}`, piece]));
  const [tied, untied, saved]: [Pair[], Pair[], Piece[]] = [[], [], []];
  let lastNumber = store.pieces.lastNumber();

  for (const piece of piecesOf(part, ties)) {
    const name = `${piece.key} ${piece.source}`;
    const before = stored.get(name);
    stored.delete(name);
    const [number, lost] = [before?.number ?? ++lastNumber, new Set(before?.ties)];
    const gained = piece.ties.filter((tie) => !lost.delete(tie));
    for (const tie of gained) tied.push([tie, number]);
    for (const tie of lost) untied.push([tie, number]);
    if (gained.length + lost.size > 0 || piece.digest !== before?.digest) saved.push({ number, ...piece });
  }
  const removed = [...stored.values()];
  for (const { number, ties: lost } of removed) for (const tie of lost) untied.push([tie, number]);
  return {
    tied: inBatches(inOrder(tied), TIES_PER_BATCH),
    saved: inBatches(saved, PIECES_PER_BATCH),
    removed: inBatches(
      removed.map(({ number }) => number),
      PIECES_PER_BATCH,
    ),
    untied: inBatches(inOrder(untied), TIES_PER_BATCH),
  };
}
