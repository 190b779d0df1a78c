const ABBREVIATION = /\b(?:e\.g|i\.e|etc|vs|n\.b)\.$/i;
/** "Never use npm. Use pnpm instead." is one rule. */
const BAN = /^(?:never|do not|don.?t) /i;
const AFTERTHOUGHT = /^(?:ever|use [^.?]{1,60} instead)(?:[.!]|$)/i;
const QUOTED = /`[^`]{1,200}`|"[^"]{1,400}"|“[^”]{1,400}”/g;

/** The text with what it quotes blotted out, at the same length, so that no pattern finds words there. */
export const masked = (text: string): string =>
  text.replace(QUOTED, (quoted) => `\`${'x'.repeat(quoted.length - 2)}\``);

const SLIPS: [RegExp, string][] = [
  [/(?<=^| )(?:allways|alway|alwyas|alwasy|alwys)(?= )/gi, 'always'],
  [/(?<=^| )(?:remeber|rember|remmeber|remenber)(?=[ ,:])/gi, 'remember'],
  [/(?<=^| )(?:shoud|shoudl|shuold|sould)(?= )/gi, 'should'],
];

/** With the usual slips mended in the words that mark a rule. */
export const respelled = (text: string): string =>
  SLIPS.reduce((mended, [slip, word]) => mended.replace(slip, word), text);

export function sentencesOf(line: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const { index, 0: mark } of masked(line).matchAll(/[.!?]\)? |\.\.(?=[a-z]{2})|[。！？]/g)) {
    const end = index + mark.length;
    if (ABBREVIATION.test(line.slice(Math.max(0, index - 5), index + 1))) continue;
    if (BAN.test(line.slice(start, start + 10)) && AFTERTHOUGHT.test(line.slice(end, end + 80))) continue;
    sentences.push(line.slice(start, end));
    start = end;
  }
  return [...sentences, line.slice(start)].map((sentence) => sentence.trim()).filter((sentence) => sentence.length > 1);
}
