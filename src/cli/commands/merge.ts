import { Problem } from '../../core/errors.ts';
import { type Invocation, report } from '../command.ts';

export async function run(invocation: Invocation<{ undo?: boolean }>): Promise<void> {
  const { api, args, options, place } = invocation;
  const [project = '', into] = args;
  if (Boolean(options.undo) === Boolean(into))
    throw new Problem('bad_usage', 'Name two projects to merge, or with --undo the one that they became.', 400);

  if (into) {
    const merged = await api('POST /v1/projects/merge', { project, into, cwd: place.cwd });
    report(invocation, merged, ({ name }) => [
      `${project} is now part of ${name}. \`saidonce merge --undo ${name}\` takes that back.`,
    ]);
  } else {
    const parts = await api('POST /v1/projects/unmerge', { project, cwd: place.cwd });
    report(invocation, parts, ({ projects }) => [`Apart again: ${projects.map(({ name }) => name).join(', ')}.`]);
  }
}
