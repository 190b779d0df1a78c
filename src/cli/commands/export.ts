import { resolve } from 'node:path';
import { TeamKind } from '../../core/api/teams.ts';
import { sumOf } from '../../core/collections.ts';
import { Problem } from '../../core/errors.ts';
import { countOf } from '../../core/text.ts';
import { writeAtomically } from '../../home/files.ts';
import { confirm, type Invocation, lessonId, report } from '../command.ts';
import { green, print, red, yellow } from '../terminal.ts';

interface Options {
  all?: boolean;
  evidence?: boolean;
  team?: boolean;
  kind?: string;
  id?: string;
}

const listIn = (typed = ''): string[] => typed.split(/[\s,]+/).filter(Boolean);

function kindOf(typed: string): TeamKind {
  const kind = TeamKind.options.find((each) => each === typed || each === `${typed}s`);
  if (kind) return kind;
  throw new Problem('bad_kind', `"${typed}" is not a kind to share, which is rules, pitfalls or guards.`, 400);
}

async function exportToTeam(invocation: Invocation<Options>): Promise<void> {
  const { api, args, options, place } = invocation;
  if (args.length > 0 || options.all || options.evidence)
    throw new Problem(
      'bad_options',
      'The team file has its place in one repository, and quotes no transcript: --team takes no file, --all or --evidence.',
      400,
    );
  const request = { ...place, kinds: listIn(options.kind).map(kindOf), ids: listIn(options.id).map(lessonId) };
  const plan = await api('POST /v1/team/export', request);
  if (!options.json)
    print(
      ...plan.removed.map((line) => red(`- ${line}`)),
      ...plan.added.map((line) => green(`+ ${line}`)),
      ...plan.withheld.map(({ id, reason }) => `${yellow('!')} Leaving #${id} out: ${reason}.`),
    );
  if (plan.added.length + plan.removed.length === 0)
    return report(invocation, plan, () => [`There is nothing to change in ${plan.file}.`]);
  if (!(await confirm(invocation, `Change ${plan.file}?`))) return print('Nothing was written.');
  report(invocation, await api('POST /v1/team/export', { ...request, confirm: plan.digest }), ({ file }) => [
    `Wrote ${file}. Commit its folder, and your teammates' saidonce will offer them the changes.`,
  ]);
}

export async function run(invocation: Invocation<Options>): Promise<void> {
  const { api, args, options, place } = invocation;
  if (options.team) return exportToTeam(invocation);
  if (options.kind ?? options.id) throw new Problem('bad_options', '--kind and --id go with --team.', 400);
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
