import { lineKindsOf } from './markdown.ts';

/** Opens the one line in which the briefing asks the agent to note something lasting. */
export const NOTE_PREFIX = 'Worth keeping:';

const NOTE_LINE = new RegExp(`^[ \\t*_-]{0,6}${NOTE_PREFIX}[*_]{0,2}[ \\t]+(\\S.*)$`, 'gm');

export function notesIn(reply: string): string[] {
  if (!reply.includes(NOTE_PREFIX)) return [];
  const kinds = lineKindsOf(reply);
  const prose = reply.split('\n').filter((_, index) => kinds[index] !== 'fenced');
  return [...prose.join('\n').matchAll(NOTE_LINE)].map(([, note = '']) => note.trim());
}

/** The briefing's request for notes. */
export const NOTE_REQUEST = `When the user states a lasting rule, or you fix a failure that will recur, add a line to your reply: ${NOTE_PREFIX} <the rule, or the \`command\` that worked> ("<their words or the error, verbatim>")`;

/** A note's lesson, and the words that it quotes as its grounds. */
export function partsOfNote(note: string): { lesson: string; quotes: string[] } {
  const quotes = [...note.matchAll(/"([^"]{1,400})"|“([^”]{1,400})”/g)].map(
    ([, straight, curly]) => straight ?? curly ?? '',
  );
  const groundsAt = note.search(/\((?:[\w ]{1,20}: ?)?["“]/);
  return { lesson: groundsAt > 0 ? note.slice(0, groundsAt).trim() : note, quotes };
}
