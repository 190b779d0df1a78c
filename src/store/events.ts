import { groupBy } from '../core/collections.ts';
import type { TraceEvent } from '../core/event.ts';
import { Packs } from './packs.ts';
import { Subject } from './sql.ts';

export type EventRow = [id: string, position: number, body: string];

export interface StoredEvent {
  id: string;
  /** A thinned event keeps only what a backtest or a search needs; an erased one has lost what was forgotten. */
  form: 'whole' | 'thinned' | 'erased';
  body: string | null;
}

interface FiledEvent extends StoredEvent {
  row: number;
  file: number;
  position: number;
  /** Where its body is among the packs. */
  place: number | null;
}

type Change = Omit<FiledEvent, 'row' | 'place'>;

/** An id cannot be compressed and is in its row already, so a packed body has this in its stead. No JSON holds it. */
const OWN_ID = '\u0001';
export const lineOf = (id: string, body: string): string => body.replaceAll(id, OWN_ID);

const WITH_IDS = 'json_each(?) AS wanted CROSS JOIN events INDEXED BY events_by_id ON events.id = wanted.value';

/** The trace. Bodies are read through `#from`, and changed through `#put` and `#drop`, which keep the packs in step. */
export class Events extends Subject {
  readonly #packs = new Packs(this.sql);

  /** What was forgotten stays so, even in a new copy of its record. */
  add(file: number, rows: EventRow[]): void {
    const isAnyErased = this.sql.value(`SELECT 1 FROM events INDEXED BY erased_events WHERE form = 'erased' LIMIT 1`);
    const ids = isAnyErased ? JSON.stringify(rows.map(([id]) => id)) : '[]';
    const erased = new Map(this.#from(`${WITH_IDS} WHERE form = 'erased'`, ids).map(({ id, body }) => [id, body]));
    this.#put(
      rows.flatMap(([id, position, body]): Change | [] => {
        if (erased.has(id)) return { file, id, position, form: 'erased', body: erased.get(id) ?? null };
        if (isAnyErased && this.#isErasedUnderAnotherId(file, position, body)) return [];
        return { file, id, position, form: 'whole', body };
      }),
    );
  }

  /** Keeps only the ids of those that are new, as if they had been erased. */
  addErased(file: number, rows: EventRow[]): void {
    this.#noteRewrite();
    for (const [id, position] of rows)
      this.sql.run(
        `INSERT OR IGNORE INTO events (file, id, position, form) VALUES (?, ?, ?, 'erased')`,
        file,
        id,
        position,
      );
  }

  /** A record without a uuid is known by its redacted words, which a later version may redact otherwise. */
  #isErasedUnderAnotherId(file: number, position: number, body: string): boolean {
    return Boolean(
      this.sql.value(
        `SELECT 1 FROM events WHERE file = ? AND position = ? AND form = 'erased'
           AND @body ->> 'uuid' IS NULL AND @body ->> 'kind' != 'usage'`,
        file,
        position,
        { body },
      ),
    );
  }

  /** Drops the words that were read from these bytes. `since` spares those of a file that the present one replaced. */
  dropWords(file: number, from: number, to: number, since: string): void {
    this.#drop(
      this.#between(file, from, to).filter(({ form, body }) => {
        const event: TraceEvent | undefined = form === 'whole' && body ? JSON.parse(body) : undefined;
        return event?.kind === 'words' && event.at >= since;
      }),
    );
  }

  /** Drops what was read from these bytes, which belong to a later stay of the file's session. */
  dropAll(file: number, from: number, to: number): void {
    this.#drop(this.#between(file, from, to).filter(({ form }) => form !== 'erased'));
  }

  #between(file: number, from: number, to: number): FiledEvent[] {
    return this.#from('events WHERE file = ? AND position >= ? AND position < ?', file, from, to);
  }

  /** In order, those that lie beyond a position. */
  ofFile(file: number, after = -1): StoredEvent[] {
    return this.#from('events WHERE file = ? AND position > ? ORDER BY position, row', file, after);
  }

  /** For each of a session's files that has events, where the last one lies. */
  lastPositions(session: string): Map<number, number> {
    const [entries] = this.sql.documents<[number, number][]>(
      `SELECT json_group_array(json_array(id, last)) FROM (
         SELECT id, (SELECT max(position) FROM events WHERE file = files.id) AS last FROM files WHERE session = ?
       ) WHERE last IS NOT NULL`,
      session,
    );
    return new Map(entries);
  }

  /** Until the next rewrite, every new event gets a later row. */
  lastRow(): number {
    return this.sql.value('SELECT max(row) FROM events') ?? 0;
  }

  /** Rises whenever the trace changes other than at the end of a file. */
  rewrites(): number {
    return this.sql.value('SELECT count FROM rewrites') ?? 0;
  }

  #noteRewrite(): void {
    this.sql.run('UPDATE rewrites SET count = count + 1');
  }

  /** Whether a later row made one of the session's events a copy, or is a copy of one. */
  isCopiedSince(session: string, row: number): boolean {
    return Boolean(
      this.sql.value(
        `SELECT 1 FROM events event CROSS JOIN events copy ON copy.id = event.id AND copy.file != event.file
         CROSS JOIN files ON files.id IN (event.file, copy.file)
         WHERE event.row > ? AND session = ? LIMIT 1`,
        row,
        session,
      ),
    );
  }

  /** Every copy of an event says the same, unless it was thinned. That of `file` is preferred. */
  find(id: string, file: number): TraceEvent | undefined {
    const [event] = this.#from('events WHERE id = ? AND place IS NOT NULL ORDER BY file != ? LIMIT 1', id, file);
    return event?.body ? JSON.parse(event.body) : undefined;
  }

  /** Every event that has a body, a page at a time. */
  *pages(size = 2000): Iterable<(Change & { body: string })[]> {
    const after = (row = 0): FiledEvent[] =>
      this.#from('events WHERE row > ? AND place IS NOT NULL ORDER BY row LIMIT ?', row, size);
    for (let page = after(); page.length > 0; page = after(page.at(-1)?.row))
      yield page.flatMap(({ body, ...event }) => (body ? { ...event, body } : []));
  }

  /** The session's events that other sessions hold too. */
  copiesOf(session: string): { id: string; session: string }[] {
    return this.sql.rows(
      `SELECT copy.id, holder.session FROM files own
       JOIN events event ON event.file = own.id
       JOIN events copy ON copy.id = event.id AND copy.file != own.id
       JOIN files holder ON holder.id = copy.file
       WHERE own.session = ? AND holder.session != own.session`,
      session,
    );
  }

  thin(events: { file: number; id: string; body: string | null }[]): void {
    for (const [file, own] of groupBy(events, (event) => event.file)) {
      const bodies = new Map(own.map(({ id, body }) => [id, body]));
      const held = this.#withIds(file, bodies.keys()).filter(({ form }) => form !== 'erased');
      this.#put(held.map((event) => ({ ...event, form: 'thinned', body: bodies.get(event.id) ?? null })));
    }
  }

  /** Replaces events in every file that holds them, so that no later reading brings them back. Returns their sessions. */
  erase(bodies: Map<string, string | null>): string[] {
    const copies = this.#from(WITH_IDS, JSON.stringify([...bodies.keys()]));
    this.#put(copies.map((event) => ({ ...event, form: 'erased', body: bodies.get(event.id) ?? null })));
    return this.sql.column(
      'SELECT session FROM json_each(?) CROSS JOIN files ON files.id = value',
      JSON.stringify([...new Set(copies.map(({ file }) => file))]),
    );
  }

  /** Passes every body through `change`. */
  rewrite(change: (body: string) => string): void {
    for (const page of this.pages())
      this.#put(
        page.flatMap((event) => {
          const body = change(event.body);
          return body === event.body ? [] : { ...event, body };
        }),
      );
  }

  #withIds(file: number, ids: Iterable<string>): FiledEvent[] {
    return this.#from(`${WITH_IDS} AND file = ?`, JSON.stringify([...ids]), file);
  }

  /** `source` is all of a query that follows its FROM. */
  #from(source: string, ...values: unknown[]): FiledEvent[] {
    const lineAt = this.#packs.reader();
    // One array crosses from SQLite many times faster than as many rows.
    const [rows = []] = this.sql.documents<[number, number, string, number, StoredEvent['form'], number | null][]>(
      `SELECT json_group_array(json_array(row, file, id, position, form, place))
       FROM (SELECT row, file, events.id, position, form, place FROM ${source})`,
      ...values,
    );
    return rows.map(([row, file, id, position, form, place]) => {
      const line = place === null ? undefined : lineAt(place);
      return { row, file, id, position, form, place, body: line ? line.split(OWN_ID).join(id) : null };
    });
  }

  /** Of several changes to one event, the last stands. A body gets a new place only if it differs, which triggers rely on. */
  #put(changes: Change[]): void {
    const vacated: number[] = [];
    for (const [file, own] of groupBy(changes, (change) => change.file)) {
      const end = this.sql.value<number>('SELECT max(position) FROM events WHERE file = ?', file) ?? -1;
      if (own.some(({ position }) => position <= end)) this.#noteRewrite();
      const events = new Map(own.map((event) => [event.id, event]));
      const places = new Map<string, number | null | undefined>();
      for (const { id, place, body } of this.#withIds(file, events.keys())) {
        if (body === events.get(id)?.body) places.set(id, place);
        else if (place !== null) vacated.push(place);
      }
      const unplaced = [...events.values()].filter(({ id, body }) => body !== null && !places.has(id));
      const added = this.#packs.add(
        file,
        unplaced.map(({ id, body }) => lineOf(id, body ?? '')),
      );
      for (const [index, { id }] of unplaced.entries()) places.set(id, added[index]);
      for (const { id, position, form } of events.values())
        this.sql.run(
          `INSERT INTO events (file, id, position, form, place) VALUES (?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET position = excluded.position, form = excluded.form, place = excluded.place`,
          file,
          id,
          position,
          form,
          places.get(id) ?? null,
        );
    }
    this.#packs.drop(vacated);
  }

  #drop(events: FiledEvent[]): void {
    if (events.length > 0) this.#noteRewrite();
    for (const { row } of events) this.sql.run('DELETE FROM events WHERE row = ?', row);
    this.#packs.drop(events.flatMap(({ place }) => place ?? []));
  }
}
