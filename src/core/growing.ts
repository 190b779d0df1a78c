/** Lists that grow at their end. Anything else is done by `replaceFrom`, which lets their readers know. */

/** The lengths that each list has been cut back to, in order. */
const cutsIn = new WeakMap<readonly unknown[], number[]>();

export function replaceFrom<Item>(list: Item[], from: number, items: readonly Item[] = []): void {
  let kept = from;
  while (kept < list.length && list[kept] === items[kept - from]) kept += 1;
  if (kept < list.length) {
    if (!cutsIn.get(list)?.push(kept)) cutsIn.set(list, [kept]);
    list.length = kept;
  }
  for (let at = kept - from; at < items.length; at += 1) list.push(items[at] as Item);
}

/** How far one reader has read a list. */
export class Bookmark {
  #list: readonly unknown[] | undefined;
  #length = 0;
  #cuts = 0;

  /** Moves to the end. Returns the first place at which the list is not as it was last time, if there is one. */
  advance(list: readonly unknown[]): number | undefined {
    const cuts = cutsIn.get(list);
    const count = cuts?.length ?? 0;
    const isSame = list === this.#list;
    if (isSame && list.length === this.#length && count === this.#cuts) return undefined;
    let from = isSame ? this.#length : 0;
    for (let at = this.#cuts; cuts && at < count; at += 1) from = Math.min(from, cuts[at] ?? 0);
    this.#list = list;
    this.#length = list.length;
    this.#cuts = count;
    return from;
  }
}

/** A bookmark for a reader that must also know what was taken away. */
export class Changes<Item> {
  readonly #bookmark = new Bookmark();
  readonly #read: Item[] = [];

  in(list: readonly Item[]): { gone: Item[]; added: Item[] } {
    const from = this.#bookmark.advance(list) ?? list.length;
    const [gone, added] = [this.#read.splice(from), list.slice(from)];
    for (const item of added) this.#read.push(item);
    return { gone, added };
  }
}

/** Keeps the answer about a list until the list changes. What else is passed must be the same each time for one list. */
export function whileUnchanged<List extends readonly unknown[], Rest extends unknown[], Answer>(
  answer: (list: List, ...rest: Rest) => Answer,
): (list: List, ...rest: Rest) => Answer {
  const known = new WeakMap<List, { bookmark: Bookmark; value: Answer }>();
  return (list, ...rest) => {
    const last = known.get(list);
    if (last && last.bookmark.advance(list) === undefined) return last.value;
    known.delete(list);
    const entry = { bookmark: new Bookmark(), value: answer(list, ...rest) };
    entry.bookmark.advance(list);
    known.set(list, entry);
    return entry.value;
  };
}

/** A list that is added to without being changed or copied, as a state's must be. */
export type Chain<Item> = { readonly last: Item; readonly before: Chain<Item> } | undefined;

/** In order, what was added after the chain was `since`. */
export function itemsOf<Item>(chain: Chain<Item>, since?: Chain<Item>): Item[] {
  const items: Item[] = [];
  for (let link = chain; link && link !== since; link = link.before) items.push(link.last);
  return items.reverse();
}
