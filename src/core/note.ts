/** Opens the one line in which the briefing asks the agent to note something lasting. */
export const NOTE_PREFIX = 'Worth keeping:';

const NOTE_LINE = new RegExp(`^[ \\t*_-]{0,6}${NOTE_PREFIX}[*_]{0,2}[ \\t]+(\\S.*)$`, 'gm');
const CODE_BLOCK = /^```[^]*?^```/gm;

export function notesIn(reply: string): string[] {
  if (!reply.includes(NOTE_PREFIX)) return [];
  return [...reply.replace(CODE_BLOCK, '').matchAll(NOTE_LINE)].map(([, note = '']) => note.trim());
}
