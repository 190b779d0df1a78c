import type { Log } from '../home/log.ts';

/** What is going wrong right now, by subject. Each fault is logged when it appears, not each time that it recurs. */
export class Faults {
  readonly #messages = new Map<string, string>();
  readonly #log: Log;

  constructor(log: Log) {
    this.#log = log;
  }

  report(subject: string, message: string): void {
    if (this.#messages.get(subject) !== message) this.#log(message);
    this.#messages.set(subject, message);
  }

  clear(subject: string): void {
    this.#messages.delete(subject);
  }

  all(): { subject: string; message: string }[] {
    return [...this.#messages].map(([subject, message]) => ({ subject, message }));
  }
}
