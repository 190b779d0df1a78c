import { crc32 } from 'node:zlib';
import type { Tie } from '../core/ties.ts';
import { Subject } from './sql.ts';

/** A finding or a lesson, as the last fold left it. */
export interface Piece {
  number: number;
  /** Where a finding is kept. Empty for a lesson. */
  source: string;
  key: number;
  /** A hash of a finding's content. */
  digest: string;
  ties: number[];
}

const SIDES = { offers: 1, seeks: 2, shares: 3 };

/** A hash of the name, and then two bits for the side. Two names with one hash only make a part larger. */
export const codeOfTie = (fold: string, { side, name }: Tie): number => crc32(`${fold} ${name}`) * 4 + SIDES[side];

/** The ties that one meets: those with the same name that make up both sides with it. */
export function counterpartsOf(tie: number): number[] {
  const side = tie % 4;
  return [1, 2, 3].filter((other) => (side | other) === SIDES.shares).map((other) => tie - side + other);
}

/** Findings of one source with one key make one piece. */
export const keyOfFinding = (id: string): number => crc32(id);

const PIECES = `json_group_array(json_object('number', number, 'source', source, 'key', key, 'digest', digest, 'ties', json(ties)))`;

/** What depends on what within each fold, so that a change has only its own part folded again. */
export class Pieces extends Subject {
  of(fold: string): Piece[] {
    return this.sql.documents<Piece[]>(`SELECT ${PIECES} FROM pieces WHERE fold = ?`, fold).flat();
  }

  from(fold: string, source: string): Piece[] {
    return this.sql
      .documents<Piece[]>(`SELECT ${PIECES} FROM pieces WHERE fold = ? AND source = ?`, fold, source)
      .flat();
  }

  /** Those that have any of the ties. */
  having(fold: string, ties: number[]): Piece[] {
    return this.sql
      .documents<Piece[]>(
        `SELECT ${PIECES} FROM pieces
         WHERE number IN (SELECT piece FROM json_each(?) CROSS JOIN ties ON tie = value) AND +fold = ?`,
        JSON.stringify(ties),
        fold,
      )
      .flat();
  }

  isMet(tie: number): boolean {
    const query = 'SELECT 1 FROM json_each(?) CROSS JOIN ties ON tie = value LIMIT 1';
    return this.sql.value(query, JSON.stringify(counterpartsOf(tie))) === 1;
  }

  lastNumber(): number {
    return this.sql.value<number | null>('SELECT max(number) FROM pieces') ?? 0;
  }

  /** Takes the pieces as a JSON array. */
  save(fold: string, pieces: string): void {
    this.sql.run(
      `REPLACE INTO pieces (number, fold, source, key, digest, ties)
       SELECT value ->> 'number', ?, value ->> 'source', value ->> 'key', value ->> 'digest', value -> 'ties' FROM json_each(?)`,
      fold,
      pieces,
    );
  }

  /** Takes their numbers as a JSON array. */
  remove(numbers: string): void {
    this.sql.run('DELETE FROM pieces WHERE number IN (SELECT value FROM json_each(?))', numbers);
  }

  /** Takes a JSON array of `[tie, piece]`, as does `untie`. */
  tie(pairs: string): void {
    this.sql.run('INSERT OR IGNORE INTO ties SELECT value ->> 0, value ->> 1 FROM json_each(?)', pairs);
  }

  untie(pairs: string): void {
    this.sql.run('DELETE FROM ties WHERE (tie, piece) IN (SELECT value ->> 0, value ->> 1 FROM json_each(?))', pairs);
  }
}
