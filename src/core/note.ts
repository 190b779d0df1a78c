/** Opens the one line in which the briefing asks the agent to note something lasting. */
export const NOTE_PREFIX = 'Worth keeping:';

const NOTE_LINE = new RegExp(`^[ \\t*_-]{0,6}${NOTE_PREFIX}[*_]{0,2}[ \\t]+(\\S.*)$`, 'gm');
const CODE_BLOCK = /^```[^]*?^```/gm;

export function notesIn(reply: string): string[] {
  if (!reply.includes(NOTE_PREFIX)) return [];
  return [...reply.replace(CODE_BLOCK, '').matchAll(NOTE_LINE)].map(([, note = '']) => note.trim());
}

/** The briefing's request for notes. */
export const NOTE_REQUEST = `If the user states a lasting rule, or you solve a failure that will recur, add a line to your reply: ${NOTE_PREFIX} <the lesson> ("<their exact words, or the error>")`;
