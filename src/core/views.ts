/**
 * A *view* is a function of a session that is built from the three below. Asked again after the session has changed, it
 * goes back to the first item that the change can have affected, and on from there. Asked once, it is the full pass.
 *
 * A rule is given one item at a time, and sees the rest of the session only through `Look`, which notes what it saw.
 * So views are made at the top of a file, where a rule has no session to reach for.
 */
import { Bookmark, Changes, replaceFrom } from './growing.ts';

interface Subject {
  steps: readonly unknown[];
}

export type View<Of, Value> = (session: Of) => Value;

/** Answers are compared, so none can be a thing that changes within. */
type Plain = string | boolean | undefined;

export type Question<Of, About, Answer extends Plain> = (session: Of) => (about: About) => Answer;

export interface Look<Of, Item> {
  /** All that stays the same while the session goes on. */
  place: Omit<Of, 'steps'>;
  /** The next items. The rule runs again when they change. */
  ahead(count: number): Item[];
  /** All earlier items. */
  behind(): Item[];
  /** Asks of the whole session. It is asked again after every change, and the rule runs again if the answer differs. */
  ask<About, Answer extends Plain>(question: Question<Of, About, Answer>, about: About): Answer;
}

type Rule<Of, Item, State, Out> = (state: State, item: Item, look: Look<Of, Item> & { give(out: Out): void }) => State;

/** How things stood after one item. Items that left no trace have none. */
interface Mark<State> {
  at: number;
  state: State;
  given: number;
  /** The end of all that was looked ahead at, up to here. */
  reach: number;
}

/** One rule's way through one session. */
class Walk<Of, Item, State, Out> implements Look<Of, Item> {
  readonly place: Of;
  readonly given: Out[] = [];
  readonly #bookmark = new Bookmark();
  readonly #marks: Mark<State>[] = [];
  readonly #start: Mark<State>;
  /** With the first item for which each was asked. */
  readonly #asked = new Map<Question<Of, never, Plain>, Map<unknown, { answer: unknown; at: number }>>();
  #items: readonly Item[] = [];
  #at = 0;
  #reach = 0;

  constructor(session: Of, state: State) {
    this.place = session;
    this.#start = { at: -1, state, given: 0, reach: 0 };
  }

  get state(): State {
    return this.#last.state;
  }

  get #last(): Mark<State> {
    return this.#marks.at(-1) ?? this.#start;
  }

  give(out: Out): void {
    this.given.push(out);
  }

  ahead(count: number): Item[] {
    const end = this.#at + 1 + count;
    this.#reach = Math.max(this.#reach, end);
    return this.#items.slice(this.#at + 1, end);
  }

  behind(): Item[] {
    return this.#items.slice(0, this.#at);
  }

  ask<About, Answer extends Plain>(question: Question<Of, About, Answer>, about: About): Answer {
    const answers = this.#asked.get(question) ?? new Map();
    const asked = answers.get(about) ?? { answer: question(this.place)(about), at: this.#at };
    this.#asked.set(question, answers.set(about, asked));
    return asked.answer;
  }

  resume(items: readonly Item[], rule: Rule<Of, Item, State, Out>): void {
    const from = this.#firstAffected(items);
    while (this.#last.at >= from) this.#marks.pop();
    if (from < this.#at)
      for (const answers of this.#asked.values())
        answers.forEach(({ at }, about) => at >= from && answers.delete(about));

    let last = this.#last;
    replaceFrom(this.given, last.given);
    [this.#items, this.#reach] = [items, last.reach];
    for (this.#at = from; this.#at < items.length; this.#at += 1) {
      const state = rule(last.state, items[this.#at] as Item, this);
      if (state === last.state && this.given.length === last.given && this.#reach === last.reach) continue;
      last = { at: this.#at, state, given: this.given.length, reach: this.#reach };
      this.#marks.push(last);
    }
  }

  #firstAffected(items: readonly Item[]): number {
    const changed = this.#bookmark.advance(items) ?? Infinity;
    const firstToSee = this.#marks[this.#marks.findLastIndex(({ reach }) => reach <= changed) + 1];
    let first = Math.min(items.length, changed, firstToSee?.at ?? Infinity);
    this.#asked.forEach((answers, question) => {
      const answerTo = question(this.place);
      answers.forEach(({ answer, at }, about) => {
        if (at < first && answerTo(about as never) !== answer) first = at;
      });
    });
    return first;
  }
}

/** Keeps one `Kept` for as long as its session, and brings it up to date when the steps have changed. */
function view<Of extends Subject, Kept>(
  begin: (session: Of) => Kept,
  resume: (kept: Kept, session: Of) => void,
): View<Of, Kept> {
  const known = new WeakMap<Of, { bookmark: Bookmark; kept: Kept }>();
  return (session) => {
    const entry = known.get(session) ?? { bookmark: new Bookmark(), kept: begin(session) };
    if (entry.bookmark.advance(session.steps) === undefined) return entry.kept;
    // What an error leaves half done is not to be resumed.
    known.delete(session);
    resume(entry.kept, session);
    known.set(session, entry);
    return entry.kept;
  };
}

/** Carries a state from item to item. Earlier states are gone back to, so the rule returns a new one and changes none. */
export function follow<Of extends Subject, Item, State, Out = never>(
  source: View<Of, readonly Item[]>,
  start: State,
  rule: Rule<Of, Item, State, Out>,
): View<Of, { readonly state: State; readonly given: readonly Out[] }> {
  return view(
    (session) => new Walk<Of, Item, State, Out>(session, start),
    (walk, session) => walk.resume(source(session), rule),
  );
}

/** As `flatMap` does. Undefined gives nothing. */
export function listOf<Of extends Subject, Item, Out>(
  source: View<Of, readonly Item[]>,
  rule: (item: Item, look: Look<Of, Item>) => Out | readonly Out[] | undefined,
): View<Of, readonly Out[]> {
  const walk = follow<Of, Item, undefined, Out>(source, undefined, (_, item, look) => {
    const out = rule(item, look);
    if (Array.isArray(out)) for (const each of out) look.give(each);
    else if (out !== undefined) look.give(out as Out);
  });
  return (session) => walk(session).given;
}

export type Group<Item> = readonly [Item, ...Item[]];

export interface Grouped<Key, Item> {
  readonly groups: ReadonlyMap<Key, Group<Item>>;
  /** The first item of each group. */
  readonly firsts: readonly Item[];
}

/** As `groupBy` does. Each group is a growing list. */
export function grouped<Of extends Subject, Item, Key>(
  source: View<Of, readonly Item[]>,
  keyOf: (item: Item) => Key,
): View<Of, Grouped<Key, Item>> {
  return view(
    () => ({ changes: new Changes<Item>(), groups: new Map<Key, [Item, ...Item[]]>(), firsts: [] as Item[] }),
    ({ changes, groups, firsts }, session) => {
      const { gone, added } = changes.in(source(session));
      for (const key of gone.map(keyOf)) {
        const group = groups.get(key) ?? [];
        if (group.length > 1) replaceFrom(group, group.length - 1);
        else groups.delete(key);
      }
      replaceFrom(firsts, groups.size);
      for (const item of added) {
        const key = keyOf(item);
        if (groups.get(key)?.push(item)) continue;
        groups.set(key, [item]);
        firsts.push(item);
      }
    },
  );
}

/** As `unique` does. */
export function distinct<Of extends Subject, Item>(source: View<Of, readonly Item[]>): View<Of, readonly Item[]> {
  const alike = grouped(source, (item) => item);
  return (session) => alike(session).firsts;
}
