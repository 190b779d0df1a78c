import QuickLRU from 'quick-lru';

/** Keeps the latest answers of a pure function of text. Callers share them, and must not change them. */
export function remembering<Value>(compute: (text: string) => Value, maxSize = 15_000): (text: string) => Value {
  const known = new QuickLRU<string, Value>({ maxSize });
  return (text) => {
    const remembered = known.get(text);
    if (remembered !== undefined) return remembered;
    const value = compute(text);
    known.set(text, value);
    return value;
  };
}
