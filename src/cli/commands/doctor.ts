import { countOf } from '../../core/text.ts';
import { type DoctorCheck, examine } from '../../setup/doctor/index.ts';
import { type Invocation, report } from '../command.ts';
import { bold, dim, green, red, wrap, yellow } from '../terminal.ts';

const SIGNS = { ok: green('✓'), warning: yellow('!'), failed: red('✗') };

function checkLines(checks: DoctorCheck[]): string[] {
  const width = Math.max(...checks.map(({ name }) => name.length));
  return checks.flatMap(({ name, status, detail, remedy }) => [
    wrap(`${SIGNS[status]} ${dim(name.padEnd(width))}  `, detail),
    ...(remedy ? [wrap(`${' '.repeat(width + 2)}→ `, remedy, bold)] : []),
  ]);
}

export async function run(invocation: Invocation): Promise<number> {
  const checks = await examine(invocation.home, invocation.api);
  const failures = checks.filter(({ status }) => status === 'failed').length;
  const verdict = failures === 0 ? 'saidonce is working.' : `${countOf(failures, 'check')} failed.`;
  report(invocation, { ok: failures === 0, checks }, () => [...checkLines(checks), '', verdict]);
  return failures === 0 ? 0 : 1;
}
