import { byFrequency, groupBy } from '../core/collections.ts';
import type { RunStep } from '../core/kinds/workflow.ts';
import { isFlag } from '../shell/parse.ts';

/** The value that most agree on, if enough do. */
function agreed(values: string[], minAlike: number): string | undefined {
  const [commonest] = byFrequency(values);
  const count = values.filter((value) => value === commonest).length;
  return count * 2 > values.length && count >= minAlike ? commonest : undefined;
}

function parameterFor(values: string[], previous = ''): string {
  const [named] = byFrequency(values.filter((value) => /^<\w+>$/.test(value)));
  if (named && named !== '<value>') return named;
  if (/^(?:-[bB]|origin|checkout|switch)$/.test(previous)) return '<branch>';
  if (values.some((value) => value.includes('/'))) return '<path>';
  return /^--?[a-z][a-z-]+$/.test(previous) ? `<${previous.replace(/^-+/, '')}>` : '<name>';
}

/** However many operands it ends in. */
const shapeOf = (words: string[]): string =>
  words
    .map((word) => (isFlag(word) ? word : '_'))
    .join(' ')
    .replace(/( _)+$/, '');

/** A step that ran many times: its usual shape, with a parameter wherever the runs differ. It may have none. */
export function templateOf(steps: RunStep[], minAlike: number): string[] | undefined {
  const [usual = []] = [...groupBy(steps, ({ words }) => shapeOf(words)).values()].sort((a, b) => b.length - a.length);
  if (usual.length < minAlike) return undefined;
  const forms = usual.map(({ words }) => words).sort((a, b) => b.length - a.length);
  const words = (forms[0] ?? []).map((_, index, first) => {
    const values = forms.map((form) => form[index] ?? '');
    return agreed(values, minAlike) ?? parameterFor(values, first[index - 1]);
  });
  return words.filter((word, index) => word !== '' && !(word.startsWith('<') && word === words[index - 1]));
}
