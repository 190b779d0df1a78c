import type { Namer } from '../../core/agent-words.ts';
import type { Retention } from '../../core/api/daemon.ts';
import type { Scene } from '../../core/api/search.ts';
import type { Passage, Turn } from '../../core/passage.ts';
import { endingText, piecesOf, whoOf } from '../../core/passage-words.ts';
import { clip, countOf, oneLine } from '../../core/text.ts';
import { localMinuteOf } from '../../core/time.ts';
import { bold, cyan, dim, green, highlighted, wrap } from '../terminal.ts';

const INDENT = '    ';
const MAX_NEIGHBOUR_CHARS = 400;

const headOf = (turn: Turn, ...place: (string | null | undefined)[]): string =>
  `  ${cyan(turn.id)}  ${dim(oneLine([whoOf(turn), ...place, localMinuteOf(turn.at)].filter(Boolean).join(' · ')))}`;

const endingLines = ({ ending }: Pick<Passage, 'ending'>): string[] =>
  ending ? [wrap(INDENT, endingText(ending), green)] : [];

export function passageLines(passage: Passage, name: Namer): string[] {
  const text = piecesOf(passage).map((piece, index) => (index % 2 === 1 ? highlighted(piece) : piece));
  return [headOf(passage, passage.project, name(passage.agent)), wrap(INDENT, text.join('')), ...endingLines(passage)];
}

/** The passage whole, and its neighbours in brief. */
export function sceneLines(scene: Scene, name: Namer): string[] {
  const { id, session, project, turns, resume } = scene;
  const linesOf = (turn: Turn): string[] =>
    turn.id === id
      ? [...turn.text.split('\n').map((line) => wrap(`  ${cyan('│')} `, line)), ...endingLines(scene)]
      : [wrap(INDENT, clip(oneLine(turn.text), MAX_NEIGHBOUR_CHARS), dim)];
  return [
    bold(oneLine([`Session ${session}`, project, name(scene.agent)].filter(Boolean).join(' · '))),
    ...turns.flatMap((turn) => ['', headOf(turn), ...linesOf(turn)]),
    '',
    resume ? `Resume it: ${resume}` : 'It cannot be resumed, as its transcript is gone.',
  ];
}

/** For someone who has not chosen how long passages are kept. */
export function retentionText(history: Retention, traceDays: number): string {
  return history === 'with-trace'
    ? `\`saidonce query\` searches what was said and run in about the last ${countOf(traceDays, 'day')} of each project. ` +
        'To keep that for good, redacted and on this machine, run `saidonce config historyDays forever`.'
    : 'Messages, replies, commands and errors are kept for good, redacted and on this machine, so that `saidonce query` ' +
        'finds them after your agent has deleted its transcripts. `saidonce config historyDays 90` limits that, and 0 stops it.';
}
