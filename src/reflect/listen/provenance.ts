/** A model may say what the person meant in words of its own, but may not put a command, path or address in their mouth. */

import { unique } from '../../core/collections.ts';
import { unionOf } from '../../core/text.ts';
import { codeSpansIn } from '../../detect/grounds.ts';
import { isBanned } from '../risk.ts';

const WORD = /[\w@~$./\\:=*+-]+/g;
const LITERAL = unionOf(
  'i',
  // A flag, a variable, or a path by its first character.
  /^(?:--?[a-z]|[~$]\D|\.{0,2}\/\w|\.[a-z])/,
  // An address, or the name of a file or host.
  /:\/\/|\w@\w|\w\w\.[a-z]{2}|\w\.(?:sh|py|js)$|^(?:\d+\.){3}\d/,
  // "And/or" is no path.
  /\w[\\/][\w.-]+[\\/]|\w\/$/,
);

const wordsIn = (text: string): string[] =>
  (text.toLowerCase().match(WORD) ?? []).map((word) => word.replace(/[.:]+$/, '')).filter((word) => /\w/.test(word));

/** "`docs/`" and "`*.md`" say no more than "docs" and ".md". */
const bare = (word: string): string => word.replace(/^[*/]+|^\.\/|[*/]+$/g, '');

/** As a whole word, or a whole part of a path: `rm` is not in "form". People type "nextjs" for "Next.js". */
function isIn(text: string, word: string): boolean {
  const escaped = word.replace(/[$.*+\\]/g, '\\$&').replace(/(?<=\w)\\\./g, '[. ]?');
  return new RegExp(`${/^\w/.test(word) ? '(?<![a-z\\d])' : ''}${escaped}(?![a-z\\d])`).test(text);
}

/** The first command, path or address in a rule that the person neither typed nor, where the rule bans it, refused. */
export function unsaidWordIn(rule: string, typed: string, refused: string[]): string | undefined {
  const [own, stopped] = [typed.toLowerCase(), refused.join(' ').toLowerCase()];
  const said = rule.toLowerCase();
  const commands = refused.map((call) => call.toLowerCase().split(' -')[0] ?? '').filter((name) => isIn(said, name));
  const named = [
    ...[...codeSpansIn(rule), ...commands].flatMap(wordsIn),
    ...wordsIn(rule).filter((word) => LITERAL.test(word)),
  ];
  return unique(named).find((word) => !isIn(own, bare(word)) && !(isIn(stopped, bare(word)) && isBanned(word, rule)));
}
