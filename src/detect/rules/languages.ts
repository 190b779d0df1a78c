import { anyOf } from '../../core/wording.ts';

/** Outside English there is no grammar to go by, only the words for "from now on", "always" and "never". */

const HENCEFORTH =
  anyOf(`a partir de ahora, de ahora en adelante, a partir de agora, de agora em diante, daqui pra frente
  désormais, dorénavant, à partir de maintenant, ab jetzt, ab sofort, von nun an, in zukunft, d'ora in poi, vanaf nu
  od teraz, отныне, впредь, с этого момента`);
const HENCEFORTH_UNSPACED = anyOf(
  '从现在开始, 從現在開始, 从今以后, 以后(?:都(?!会)|请|不要|别), 以後(?:都(?!會)|請|不要|別), 今后, 今後は?, これからは, 앞으로는?',
);
const ABSOLUTE = anyOf(
  'siempre, nunca, sempre, toujours, jamais, immer, niemals, altijd, nooit, zawsze, nigdy, всегда, никогда',
);
const ABSOLUTE_UNSPACED = anyOf(
  '永远不要, 永遠不要, 一律, 务必, 務必, 每次都要, 禁止, 记住, 記住, 必ず, 常に, 絶対に, 항상, 절대, 반드시',
);

const OPENS_RULE = new RegExp(`^(?:${HENCEFORTH}(?!\\p{L})|${HENCEFORTH_UNSPACED})`, 'iu');
const HINTS_AT_RULE = new RegExp(
  `(?<!\\p{L})${HENCEFORTH}|^(?:\\S+ ){0,2}${ABSOLUTE}(?!\\p{L})|${HENCEFORTH_UNSPACED}|${ABSOLUTE_UNSPACED}`,
  'iu',
);

export function foreignRuleIn(sentence: string): 'clear' | 'doubtful' | undefined {
  if (OPENS_RULE.test(sentence)) return 'clear';
  return HINTS_AT_RULE.test(sentence) ? 'doubtful' : undefined;
}
