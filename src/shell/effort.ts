export const MAX_LINE_CHARS = 20_000;

/** In characters that the parser passes over. Spending all of it takes some tens of milliseconds. */
const BUDGET = 200_000;
/** What it costs, in the same unit, to visit a node of the syntax, and to describe and judge a command. */
const COSTS = { node: 50, command: 600 };
const MAX_DEPTH = 200;
const OPENER = /[$<>]\(|\$[{[]|<</g;
/** Looking for the end of an expansion or a here-document is much cheaper than for that of a command. */
const SEEKING = { command: 2, other: 1 / 64 };

/** The work that one command line may still cause. It is counted, not timed, so a busy machine gives the same answers. */
export class Effort {
  #left = BUDGET;

  /** Some of the line has been left unread. */
  get isSpent(): boolean {
    return this.#left < 0;
  }

  /** At worst the parser goes over the rest of a text again for each thing that opens in it. */
  affordsParsing(text: string): boolean {
    this.#left -= text.length > MAX_LINE_CHARS ? Infinity : text.length;
    if (this.isSpent) return false;
    for (const { 0: opener, index } of text.matchAll(OPENER))
      this.#left -= (text.length - index) * (opener.endsWith('(') ? SEEKING.command : SEEKING.other);
    return !this.isSpent;
  }

  /** Depth is bounded too, for the sake of the stack. */
  affordsNode(depth: number, isCommand: boolean): boolean {
    this.#left -= depth > MAX_DEPTH ? Infinity : COSTS[isCommand ? 'command' : 'node'];
    return !this.isSpent;
  }
}
