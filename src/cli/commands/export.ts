import { resolve } from 'node:path';
import { sumOf } from '../../core/collections.ts';
import { countOf } from '../../core/text.ts';
import { writeAtomically } from '../../home/files.ts';
import { type Invocation, report } from '../command.ts';

export async function run(invocation: Invocation<{ all?: boolean; evidence?: boolean }>): Promise<void> {
  const { api, args, options, place } = invocation;
  const bundle = await api('GET /v1/export', {
    ...(options.all ? {} : place),
    evidence: options.evidence ? 'true' : 'false',
  });
  const [name = '-'] = args;
  if (name === '-') return report({ ...invocation, options: { json: true } }, bundle, () => []);

  const file = resolve(name);
  writeAtomically(file, `${JSON.stringify(bundle, null, 2)}\n`);
  const lessons = bundle.global.length + sumOf(bundle.projects, (project) => project.lessons.length);
  report(invocation, { file, lessons }, () => [
    `Wrote ${countOf(lessons, 'lesson')} to ${file}, ${options.evidence ? 'with' : 'without'} quotes from transcripts.`,
  ]);
}
