import { byFrequency, groupBy } from '../core/collections.ts';
import type { RunStep } from '../core/kinds/workflow.ts';
import { isFlag } from '../core/shell.ts';

/** The value that most agree on. */
function agreed<Value>(values: Value[]): Value | undefined {
  const [commonest] = byFrequency(values);
  return values.filter((value) => value === commonest).length * 2 > values.length ? commonest : undefined;
}

function parameterFor(values: string[], previous = ''): string {
  const [named] = byFrequency(values.filter((value) => /^<\w+>$/.test(value)));
  if (named && named !== '<value>') return named;
  if (/^(?:-[bB]|origin|checkout|switch)$/.test(previous)) return '<branch>';
  if (values.some((value) => value.includes('/'))) return '<path>';
  return /^--?[a-z][a-z-]+$/.test(previous) ? `<${previous.replace(/^-+/, '')}>` : '<name>';
}

const shapeOf = (words: string[]): string => words.map((word) => (isFlag(word) ? word : '_')).join(' ');

/** A step that ran many times: its usual shape, with a parameter wherever the runs differ. It may have none. */
export function templateOf(steps: RunStep[], minAlike: number): string[] | undefined {
  const [usual = []] = [...groupBy(steps, ({ words }) => shapeOf(words)).values()].sort((a, b) => b.length - a.length);
  if (usual.length < minAlike) return undefined;
  const forms = usual.map(({ words }) => words);
  const words = (forms[0] ?? []).map((_, index, first) => {
    const values = forms.map((form) => form[index] ?? '');
    return agreed(values) ?? parameterFor(values, first[index - 1]);
  });
  return words.filter((word, index) => !word.startsWith('<') || word !== words[index - 1]);
}
