/** What a listening model is given of a session: the person's own words, and nothing that a stranger can have written. */

import { unique } from '../../core/collections.ts';
import { baseName } from '../../core/paths.ts';
import { type Call, type Place, type StepOf } from '../../core/session.ts';
import { listOf } from '../../core/views.ts';
import { type Turn, turnsOf } from '../../detect/rules/index.ts';
import { pathInSession } from '../../detect/work/edits.ts';
import type { Prose } from '../../language/rules/prose.ts';
import { commandsOf } from '../../shell/commands.ts';
import { isFlag } from '../../shell/parse.ts';
import { bothEnds } from '../prompt.ts';

/** "Yes", "go on" and "继续" are no rules in any language. */
const MIN_BYTES = 10;
const MAX_CHARS = 2000;
const MAX_REFUSED_COMMANDS = 3;
const MAX_REFUSED_FLAGS = 3;
/** One word, too short to hold a sentence. */
const PLAIN_WORD = /^[\w./@:-]{1,60}$/;

export interface TypedMessage {
  step: StepOf<'words'>;
  /** Without what was pasted or quoted. */
  text: string;
  /** The commands or the file of the call that the person refused with it. */
  refused: string[];
}

export const typedIn = ({ lines }: Prose): string =>
  lines.map(({ text, lead }) => (lead === undefined ? text : `- ${text}`)).join('\n');

/** Names and flags alone: the agent wrote the call after reading output, so its arguments may say anything. */
function namesOf(session: Place, call: Call): string[] {
  const { path } = call.input;
  if (path && call.action === 'edit')
    return [pathInSession(session, path) ?? baseName(path)].filter((file) => PLAIN_WORD.test(file));
  return commandsOf(call)
    .filter(({ program }, at, all) => PLAIN_WORD.test(program) && !/^(?:cd|echo)$/.test(program) && !all[at - 1]?.piped)
    .slice(0, MAX_REFUSED_COMMANDS)
    .map(({ name, rest }) =>
      [name, ...rest.filter((word) => isFlag(word) && PLAIN_WORD.test(word)).slice(0, MAX_REFUSED_FLAGS)].join(' '),
    );
}

function messageOf(session: Place, { step, prose, stoppedCall }: Turn): TypedMessage | [] {
  const text = typedIn(prose);
  const refused = stoppedCall?.result?.outcome === 'rejected' ? unique(namesOf(session, stoppedCall)) : [];
  return Buffer.byteLength(text) < MIN_BYTES ? [] : { step, text: bothEnds(text, MAX_CHARS), refused };
}

export const messagesIn = listOf(turnsOf, (turn, { place }) => messageOf(place, turn));
