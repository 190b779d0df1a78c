export const MAX_LINE_CHARS = 20_000;

/** In characters that the parser passes over. Spending all of it takes some tens of milliseconds. */
const BUDGET = 200_000;
/** What describing and judging one node of the syntax costs, in the same unit. */
const NODE_COST = 125;
/** The parser builds every command of a line before any is counted as a node. */
const SEPARATOR_COST = 60;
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
    this.#left -= (text.match(/[;|&]/g)?.length ?? 0) * SEPARATOR_COST;
    for (const { 0: opener, index } of text.matchAll(OPENER))
      this.#left -= (text.length - index) * (opener.endsWith('(') ? SEEKING.command : SEEKING.other);
    return !this.isSpent;
  }

  /** Depth is bounded too, for the sake of the stack. */
  affordsNode(depth: number): boolean {
    this.#left -= depth > MAX_DEPTH ? Infinity : NODE_COST;
    return !this.isSpent;
  }
}
