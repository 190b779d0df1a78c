import type { Retention } from './api/daemon.ts';
import type { Ending, Passage, Turn } from './passage.ts';
import { clip, countOf, oneLine } from './text.ts';

const MAX_FILES = 3;
const MAX_COMMAND_CHARS = 200;

const DEEDS: Record<Exclude<Turn['kind'], 'error'>, string> = {
  message: 'said',
  title: 'titled it',
  plan: 'planned',
  command: 'ran',
  edit: 'edited',
};

/** `user` is what the reader calls the person who typed. */
export function whoOf({ speaker, kind, bySubagent }: Turn, user = 'you'): string {
  if (kind === 'error') return 'an error';
  return `${speaker === 'user' ? user : bySubagent ? 'a subagent' : 'the agent'} ${DEEDS[kind]}`;
}

export function endingText({ edited, command }: Ending): string {
  const more = edited.length > MAX_FILES ? ` and ${countOf(edited.length - MAX_FILES, 'more file')}` : '';
  const after = edited.length > 0 ? `, after editing ${edited.slice(0, MAX_FILES).join(', ')}${more}` : '';
  return `Then \`${clip(oneLine(command), MAX_COMMAND_CHARS)}\` worked${after}.`;
}

/** A passage's text in pieces, of which every second one is a match. */
export function piecesOf({ text, marks }: Pick<Passage, 'text' | 'marks'>): string[] {
  return [0, ...marks.flat()].map((start, index, cuts) => text.slice(start, cuts[index + 1]));
}

export const unindexedText = (sessions: number): string =>
  `${countOf(sessions, 'session')} could not be searched yet, as the index is still being filled.`;

/** Why a search may have found no passage. Nothing when all are kept. */
export function limitText(history: Retention): string | undefined {
  if (history === 'forever') return undefined;
  const kept = history === 'with-trace' ? 'of recent sessions' : `of the last ${countOf(history, 'day')}`;
  const limit = history === 0 ? 'No passages are kept' : `Only the passages ${kept} are kept`;
  return `${limit}. \`saidonce config historyDays forever\` keeps them all.`;
}
