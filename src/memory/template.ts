import { byFrequency, groupBy } from '../core/collections.ts';
import type { RunStep } from '../core/kinds/workflow.ts';
import { isFlag } from '../core/shell.ts';

export type Template = Omit<RunStep, 'name'>;

/** The value that most agree on. */
function agreed<Value>(values: Value[]): Value | undefined {
  const [commonest] = byFrequency(values);
  return values.filter((value) => value === commonest).length * 2 > values.length ? commonest : undefined;
}

function parameterFor(values: string[], previous = ''): string {
  const [named] = byFrequency(values.filter((value) => /^<\w+>$/.test(value)));
  if (named && named !== '<value>') return named;
  if (/^(?:-[bB]|origin|checkout|switch)$/.test(previous)) return '<branch>';
  if (/^--?[a-z][a-z-]+$/.test(previous)) return `<${previous.replace(/^-+/, '')}>`;
  return values.some((value) => value.includes('/')) ? '<path>' : '<name>';
}

const shapeOf = (words: string[]): string => words.map((word) => (isFlag(word) ? word : '_')).join(' ');

/** A step that ran many times: its usual shape, with a parameter wherever the runs differ. */
export function templateOf(steps: RunStep[]): Template {
  const [usual = []] = [...groupBy(steps, ({ words }) => shapeOf(words)).values()].sort((a, b) => b.length - a.length);
  const forms = usual.map(({ words }) => words);
  const words = (forms[0] ?? []).map((_, index, first) => {
    const values = forms.map((form) => form[index] ?? '');
    return agreed(values) ?? parameterFor(values, first[index - 1]);
  });
  return {
    words: words.filter((word, index) => !word.startsWith('<') || word !== words[index - 1]),
    folder: agreed(usual.map(({ folder }) => folder)),
  };
}
