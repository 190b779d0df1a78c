import { deflateSync, inflateSync } from 'node:zlib';
import { groupBy } from '../core/collections.ts';
import { unlessThrown } from '../core/errors.ts';
import { Subject } from './sql.ts';

/** A line's place is the id of its pack times this, plus its index there. */
const MAX_LINES = 1024;
/** A larger pack is hardly smaller, and takes longer to give up one line or to gain one. */
const FULL_BYTES = 64 * 1024;
const NEWLINE = Buffer.from('\n');
const NOTHING = Buffer.alloc(0);

const packOf = (place: number): number => Math.floor(place / MAX_LINES);

/** As fast as the lowest. The default would save another twelfth, in twice the time. */
const LEVEL = 3;

const packed = (lines: Buffer[]): Buffer =>
  deflateSync(Buffer.concat(lines.flatMap((line) => [line, NEWLINE])), { level: LEVEL });

/** Throws if the bytes are not those that were stored. */
export function unpacked(pack: Uint8Array): Buffer[] {
  const bytes = inflateSync(pack, { chunkSize: FULL_BYTES * 1.25 });
  const lines: Buffer[] = [];
  for (let start = 0, end = bytes.indexOf(10); end >= 0; start = end + 1, end = bytes.indexOf(10, start))
    lines.push(bytes.subarray(start, end));
  return lines;
}

/** Lines of text, compressed together with their neighbours in a transcript: one alone would hardly shrink. */
export class Packs extends Subject {
  /** Fills up the file's last pack, and then begins new ones. Returns the place of each line. */
  add(file: number, texts: string[]): number[] {
    const places: number[] = [];
    let id = this.sql.value<number | null>('SELECT max(id) FROM packs WHERE file = ?', file);
    while (places.length < texts.length) {
      id ??= Number(this.sql.run('INSERT INTO packs (file) VALUES (?)', file).lastInsertRowid);
      const lines = this.#linesOf(id);
      const held = lines.length;
      let bytes = lines.reduce((sum, { length }) => sum + length, 0);
      while (places.length < texts.length && bytes < FULL_BYTES && lines.length < MAX_LINES) {
        const line = Buffer.from(texts[places.length] ?? '');
        places.push(id * MAX_LINES + lines.length);
        lines.push(line);
        bytes += line.length;
      }
      if (lines.length > held) this.#save(id, lines);
      id = null;
    }
    return places;
  }

  /** Gives the line at a place, and unpacks each pack only once. It must not outlive a change. */
  reader(): (place: number) => string | undefined {
    const opened = new Map<number, Buffer[]>();
    return (place) => {
      const id = packOf(place);
      if (!opened.has(id)) opened.set(id, this.#linesOf(id));
      return opened.get(id)?.[place % MAX_LINES]?.toString();
    };
  }

  /** Leaves nothing of these lines. The others keep their places. */
  drop(places: number[]): void {
    for (const [id, gone] of groupBy(places, packOf)) {
      const lines = this.#linesOf(id);
      for (const place of gone) lines.fill(NOTHING, place % MAX_LINES, (place % MAX_LINES) + 1);
      this.#save(id, lines);
    }
  }

  /** After a rescue: drops the packs that cannot be read and the lines that no event has, and frees the places of the lost. */
  mend(): void {
    const wanted = new Set(this.sql.column<number>('SELECT place FROM events'));
    for (const id of this.sql.column<number>('SELECT id FROM packs')) {
      const pack = this.sql.value<Uint8Array>('SELECT lines FROM packs WHERE id = ?', id);
      const lines = (pack && unlessThrown(() => unpacked(pack))) ?? [];
      this.#save(
        id,
        lines.map((line, index) => (wanted.has(id * MAX_LINES + index) ? line : NOTHING)),
      );
    }
    this.sql.run(`UPDATE events SET place = NULL WHERE place / ${MAX_LINES} NOT IN (SELECT id FROM packs)`);
  }

  #linesOf(id: number): Buffer[] {
    const pack = this.sql.value<Uint8Array | null>('SELECT lines FROM packs WHERE id = ?', id);
    return pack ? this.sql.noticingDamage(() => unpacked(pack)) : [];
  }

  #save(id: number, lines: Buffer[]): void {
    if (lines.every(({ length }) => length === 0)) this.sql.run('DELETE FROM packs WHERE id = ?', id);
    else this.sql.run('UPDATE packs SET lines = ? WHERE id = ?', packed(lines), id);
  }
}
