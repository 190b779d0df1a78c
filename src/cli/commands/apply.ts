import type { ApplyPlan } from '../../core/api/files.ts';
import { countOf } from '../../core/text.ts';
import { confirm, type Invocation, report } from '../command.ts';
import { bold, cyan, green, print, red, wrap, yellow } from '../terminal.ts';

const STYLES: Record<string, (line: string) => string> = { '+': green, '-': red, '@': cyan };

function diffLines(diff: string): string[] {
  return diff.split('\n').map((line, index) => (index < 2 ? bold(line) : (STYLES[line.charAt(0)]?.(line) ?? line)));
}

function planLines({ changes, skipped }: ApplyPlan): string[] {
  return [
    ...changes.flatMap(({ diff }) => diffLines(diff)),
    ...skipped.map(({ path, reason }) => wrap(`${yellow('!')} `, `Leaving ${path} alone: ${reason}.`)),
  ];
}

function outcomeOf({ root, changes, written }: ApplyPlan, undo: boolean): string {
  if (changes.length === 0) return `There is nothing to change in ${root}.`;
  if (!written) return 'Nothing was written.';
  const files = `${countOf(changes.length, 'file')} in ${root}`;
  return undo ? `Took back the last apply: ${files}.` : `Changed ${files}. \`saidonce apply --undo\` takes that back.`;
}

export async function run(invocation: Invocation<{ dryRun?: boolean; undo?: boolean }>): Promise<void> {
  const { api, options, place } = invocation;
  const { undo = false, dryRun, json } = options;
  const plan = await api('POST /v1/apply', { ...place, undo });
  if (!json) print(...planLines(plan));

  async function goesAhead({ root, changes, skipped }: ApplyPlan): Promise<boolean> {
    if (changes.length > 0) return confirm(invocation, `Change ${countOf(changes.length, 'file')} in ${root}?`);
    // An apply that was taken back by hand is struck off, so that the next undo reaches the one before it.
    return undo && skipped.length === 0;
  }
  const isConfirmed = !dryRun && (await goesAhead(plan));
  const result = isConfirmed ? await api('POST /v1/apply', { ...place, undo, confirm: plan.digest }) : plan;
  report(invocation, result, () => [outcomeOf(result, undo)]);
}
