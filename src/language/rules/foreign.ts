import { MAX_LESSON_CHARS } from '../../core/lesson.ts';
import { anyOf } from '../grammar.ts';
import type { Certainty } from './certainty.ts';

/** Outside English there is no grammar to go by, only the words for "from now on", "always" and "never". */

const FROM_NOW_ON =
  anyOf(`a partir de ahora, de ahora en adelante, a partir de agora, de agora em diante, daqui pra frente
  désormais(?=,), dorénavant, à partir de maintenant, ab jetzt, ab sofort, von nun an, in zukunft(?! \\w+ wir), d'ora in poi, vanaf nu
  od teraz, отныне, впредь, с этого момента`);
const FROM_NOW_ON_UNSPACED = anyOf(
  '从现在开始, 從現在開始, 从今以后, [以今][后後](?=[^，。]{0,12}?(?:都(?![会會可])|请|請|不要|别|別)), 今後は, これからは, 앞으로는?',
);
const ABSOLUTE = anyOf(
  'siempre, nunca, sempre, toujours, jamais, immer, niemals, altijd, nooit, zawsze, nigdy, всегда, никогда',
);
const ABSOLUTE_UNSPACED = anyOf(
  '永远不要, 永遠不要, 一律, 务必, 務必, 每次都要, 禁止, 记住, 記住, 必ず, 常に, 絶対に, 항상, 절대, 반드시',
);

const OPENS_RULE = new RegExp(`^${FROM_NOW_ON}(?!\\p{L})`, 'iu');
const HINTS_AT_RULE = new RegExp(`(?<!\\p{L})(?:${FROM_NOW_ON}|^(?:\\S+ )?${ABSOLUTE})(?!\\p{L})`, 'iu');
const OPENS_UNSPACED = new RegExp(`^${FROM_NOW_ON_UNSPACED}`, 'gu');
const HINTS_UNSPACED = new RegExp(ABSOLUTE_UNSPACED, 'gu');

/** Where words are not spaced, only a dictionary tells 常に, "always", from the end of 非常に, "very". */
function hasAsWords(markers: RegExp, sentence: string): boolean {
  return [...sentence.matchAll(markers)].some(({ index, 0: marker }) => {
    const words = new Intl.Segmenter('und', { granularity: 'word' }).segment(sentence);
    return [index, index + marker.length].every((edge) => (words.containing(edge)?.index ?? edge) === edge);
  });
}

export function foreignRuleIn(sentence: string): Certainty | undefined {
  if (sentence.length > MAX_LESSON_CHARS) return undefined;
  if (OPENS_RULE.test(sentence) || hasAsWords(OPENS_UNSPACED, sentence)) return 'plain';
  return HINTS_AT_RULE.test(sentence) || hasAsWords(HINTS_UNSPACED, sentence) ? 'possible' : undefined;
}
