export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export const unique = <Item>(items: Iterable<Item>): Item[] => [...new Set(items)];

/** Keeps the first item for each key. */
export function uniqueBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  const seen = new Set<unknown>();
  return [...items].filter((item) => seen.size < seen.add(keyOf(item)).size);
}

export function sumOf<Item>(items: Iterable<Item>, valueOf: (item: Item) => number): number {
  let sum = 0;
  for (const item of items) sum += valueOf(item);
  return sum;
}

/** The keys, that of the largest group first. Ties keep their order. */
export const mostFirst = <Key>(groups: ReadonlyMap<Key, readonly unknown[]>): Key[] =>
  Array.from(groups, ([key, { length }]) => ({ key, length }))
    .sort((a, b) => b.length - a.length)
    .map(({ key }) => key);

/** The distinct items, the most frequent first. Ties keep the order in which they first appear. */
export const byFrequency = <Item>(items: Iterable<Item>): Item[] => mostFirst(groupBy(items, (item) => item));

export const lastOf = <Item>(items: readonly [Item, ...Item[]]): Item => items.at(-1) ?? items[0];

/** A copy of some JSON data with every string in it, but not the names of its fields, passed through `change`. */
export function mapStrings<Data>(data: Data, change: (text: string, field: string) => string): Data {
  return JSON.parse(JSON.stringify(data), (field, value) => (typeof value === 'string' ? change(value, field) : value));
}

export const batchesOf = <Item>(items: Item[], size: number): Item[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, index) => items.slice(index * size, (index + 1) * size));
