import { randomBytes } from 'node:crypto';
import { CODE_MINUTES } from '../core/page.ts';
import { isSameSecret } from './access.ts';

const MAX_KEPT = 32;

const newSecret = (): string => randomBytes(32).toString('base64url');

/**
 * What lets a browser in: a code that works once, and the token that it is exchanged for. Both live only in memory,
 * so a page that goes on knocking after the daemon has stopped gives nothing away to whoever takes the port.
 */
export class Passes {
  readonly #now: () => number;
  #codes: { code: string; expiresAt: number }[] = [];
  #tokens: string[] = [];

  constructor(now: () => number) {
    this.#now = now;
  }

  issueCode(): string {
    const code = newSecret();
    this.#codes = [{ code, expiresAt: this.#now() + CODE_MINUTES * 60_000 }, ...this.#codes].slice(0, MAX_KEPT);
    return code;
  }

  /** Undefined for a code that is unknown, spent or too old. */
  exchange(given: string): string | undefined {
    const issued = this.#codes.find(({ code }) => isSameSecret(given, code));
    this.#codes = this.#codes.filter((each) => each !== issued);
    if (!issued || issued.expiresAt < this.#now()) return undefined;
    const token = newSecret();
    this.#tokens = [token, ...this.#tokens].slice(0, MAX_KEPT);
    return token;
  }

  admits(given: string): boolean {
    return this.#tokens.some((token) => isSameSecret(given, token));
  }
}
