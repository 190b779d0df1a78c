// Some agents cannot put a hook's question to the user. There the call is denied, and the user allows it with a code.
// Only they are shown the code, so no message that the agent or its subagents write can stand for their answer.

import { randomInt } from 'node:crypto';
import { hashOf } from '../../core/hash.ts';
import { redact } from '../../core/redact.ts';
import type { ToolUse } from '../../core/session.ts';
import { clip, oneLine, plain } from '../../core/text.ts';

const MAX_WAITING = 10;
const MAX_SHOWN_CHARS = 300;
/** At the start of a line, so that "don't allow 1234" is no answer. */
const ANSWER = /^[\s`'"]*(?:(?:yes|ok(?:ay)?)\W{1,3})?allow((?:(?:[ ,]| and )+\d{4}\b)+)/gim;

export const ASK_THE_USER =
  'Only the user can allow this call. If it is needed, end your turn by asking them: saidonce then shows them what to ' +
  'reply. Once they have allowed it, make the very same call again.';

interface Question {
  code: string;
  subject: string;
  isShown: boolean;
  isAllowed: boolean;
}

/** A patch that is written again rarely comes out the same, so edits are known by their files. */
const namesOf = (parts: ToolUse[]): string[] => parts.map(({ input }) => input.command ?? input.path ?? '');
const digestOf = (parts: ToolUse[]): string => hashOf(JSON.stringify([parts[0]?.cwd, namesOf(parts)]));

/** The calls of one session that wait for the user. */
export class Consents {
  readonly #questions = new Map<string, Question>();

  /** Whether the user has allowed this call, which uses that up. If not, it waits for them. */
  claim(parts: ToolUse[]): boolean {
    const digest = digestOf(parts);
    const asked = this.#questions.get(digest);
    this.#questions.delete(digest);
    if (asked?.isAllowed) return true;

    const names = clip(oneLine(plain(redact(namesOf(parts).join(', ')))), MAX_SHOWN_CHARS);
    const subject = parts[0]?.action === 'edit' ? `an edit of ${names}` : `\`${names}\``;
    const code = asked?.code ?? String(randomInt(1000, 10_000));
    this.#questions.set(digest, { code, subject, isShown: false, isAllowed: false });
    for (const oldest of [...this.#questions.keys()].slice(0, -MAX_WAITING)) this.#questions.delete(oldest);
    return false;
  }

  hear(prompt: string): void {
    const codes = new Set([...prompt.matchAll(ANSWER)].flatMap(([listed]) => listed.match(/\d{4}/g) ?? []));
    // More codes than can be waiting are guesses.
    if (codes.size > MAX_WAITING) return;
    for (const question of this.#questions.values()) question.isAllowed ||= codes.has(question.code);
  }

  /** What the user is to be asked as a turn ends. Leave that the turn did not use lapses. */
  endTurn(): string | undefined {
    const lines: string[] = [];
    for (const [digest, question] of this.#questions) {
      const { code, subject, isShown, isAllowed } = question;
      if (isAllowed) this.#questions.delete(digest);
      else if (!isShown) lines.push(`saidonce stopped ${subject}. To let it through once, reply: allow ${code}`);
      question.isShown = true;
    }
    return lines.join('\n') || undefined;
  }
}
