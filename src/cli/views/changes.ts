import { structuredPatch } from 'diff';
import { redact } from '../../core/redact.ts';
import type { SetupStep } from '../../setup/change.ts';
import { dim, green, print, red } from '../terminal.ts';

const headOf = ({ summary, path }: SetupStep): string => (path ? `${summary} ${dim(path)}` : summary);

function diffLines({ texts }: SetupStep): string[] {
  if (!texts) return [];
  const { hunks } = structuredPatch('', '', texts.before, texts.after, '', '', { context: 0 });
  // The line before an entry of ours gains a comma, and may hold a key.
  const lines = hunks.flatMap((hunk) => hunk.lines).map((line) => redact(line));
  return lines.flatMap((line) => (line.startsWith('\\') ? [] : `    ${(line.startsWith('+') ? green : red)(line)}`));
}

export function showChanges(changes: SetupStep[]): void {
  print(...changes.flatMap((change) => [`${dim('·')} ${headOf(change)}`, ...diffLines(change)]));
  print(changes.length > 0 ? '\nThis was a dry run: nothing was changed.' : 'There is nothing to change.');
}

export async function makeChanges(changes: SetupStep[]): Promise<void> {
  for (const change of changes) {
    await change.make();
    print(`${green('✓')} ${headOf(change)}`);
  }
}
