import type { GeneratedProject } from '../../core/api/files.ts';
import type { Output } from '../../core/api/index.ts';
import type { Skill } from '../../core/documents.ts';
import { countOf } from '../../core/text.ts';
import { type Invocation, report } from '../command.ts';
import { bold, dim, fields } from '../terminal.ts';

function skillText({ name, status, reason, confidence, domain, pattern_type, count }: Skill): string {
  const traits = [`confidence ${confidence}`, `domain ${domain}`, pattern_type, countOf(count, 'session')];
  return `${name} is ${status}${reason && `: ${reason}`} (${traits.join(', ')})`;
}

function projectLines({ project, folder, written, removed, skills, subagents }: GeneratedProject): string[] {
  const rows = fields(
    [
      ['Wrote', written.join(', ')],
      ['Removed', removed.join(', ')],
      ...skills.map((skill): [string, string] => ['Skill', skillText(skill)]),
      ['Drafts', subagents.map((name) => `agents/${name}.md`).join(', ')],
    ],
    '  ',
  );
  return [`${bold(project)}  ${dim(folder)}`, ...rows, ''];
}

function generatedLines({ folder, projects }: Output<'POST /v1/generate'>): string[] {
  if (projects.length === 0) return ['No project is known yet. `saidonce learn` reads your history.'];
  const changed = projects.filter(({ written, removed }) => written.length + removed.length > 0);
  const shown = projects.length === 1 ? projects : changed;
  const unchanged = projects.length - changed.length;
  return [
    ...shown.flatMap(projectLines),
    ...(unchanged > 0 ? [`The files of ${countOf(unchanged, 'project')} in ${folder} were up to date.`] : []),
    `\`saidonce apply\` puts a project's lines of instructions and accepted skills into its repository.`,
  ];
}

export async function run(invocation: Invocation): Promise<void> {
  report(invocation, await invocation.api('POST /v1/generate', invocation.place), generatedLines);
}
