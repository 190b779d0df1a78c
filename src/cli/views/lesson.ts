import { basename } from 'node:path';
import type { LeftOut } from '../../core/api/steering.ts';
import type { Lesson } from '../../core/lesson.ts';
import { KIND_NAMES, whenOf, whereOf } from '../../core/lesson-words.ts';
import { leftOutNote } from '../../core/review.ts';
import { clip } from '../../core/text.ts';
import { cyan, dim, wrap } from '../terminal.ts';

const ID_WIDTH = 6;
const MAX_QUOTE_CHARS = 160;

export const idLead = (id: number): string => `${cyan(`#${id}`.padStart(ID_WIDTH))}  `;

/** A quiet line under a lesson. */
export const aside = (text: string): string => wrap(' '.repeat(ID_WIDTH + 2), text, dim);

/** A lesson with its count, its dates, and its first quote unless that only repeats it. */
export function lessonWithQuote(lesson: Lesson): string[] {
  const quote = lesson.evidence[0]?.quote ?? '';
  const addsSomething =
    quote.length > lesson.text.length + 3 || !lesson.text.toLowerCase().includes(quote.toLowerCase().slice(0, -1));
  return [
    wrap(idLead(lesson.id), lesson.text),
    aside(`${whenOf(lesson)}${addsSomething ? ` · "${clip(quote, MAX_QUOTE_CHARS)}"` : ''}`),
  ];
}

/** A lesson with how it stands. */
export function lessonWithTraits(lesson: Lesson): string[] {
  const { kind, status, pinned, verified, source } = lesson;
  const traits = [
    KIND_NAMES[kind],
    status !== 'active' && status,
    pinned && 'pinned',
    verified && 'verified',
    whereOf(lesson),
    source ? `stated in ${basename(source)}` : whenOf(lesson),
  ];
  return [wrap(idLead(lesson.id), lesson.text), aside(traits.filter(Boolean).join(' · '))];
}

export const leftOutLines = (rules: LeftOut): string[] =>
  rules.length === 0
    ? []
    : ['', wrap('', leftOutNote(rules.length)), ...rules.map(({ id, text }) => wrap(idLead(id), text))];
