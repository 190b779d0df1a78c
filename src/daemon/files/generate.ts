import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { GeneratedProject } from '../../core/api/files.ts';
import { EVERYWHERE, type Project } from '../../core/project.ts';
import { compareText } from '../../core/text.ts';
import { statOf } from '../../home/files.ts';
import type { Brain } from '../../render/brain.ts';
import { claudeMdOf } from '../../render/claude-md.ts';
import { projectDocumentOf } from '../../render/documents.ts';
import { distinctNamer, folderName } from '../../render/names.ts';
import { progressOf } from '../../render/progress.ts';
import { skillsOf } from '../../render/skills.ts';
import { subagentDraftsOf } from '../../render/subagents.ts';
import { lastSessionIn } from '../hooks/briefing.ts';
import { isoNow, type Workshop } from '../workshop.ts';
import { mirror, namesIn } from './folder.ts';
import { jsonOf, KNOWLEDGE, keepVersion, readKnowledge } from './knowledge.ts';

export const generatedFolder = ({ home }: Workshop): string => home.generated;

/** Gives every project its folder. One that is left over follows its project to a new name, or else is removed. */
export function arrangeFolders(workshop: Workshop): { project: Project; folder: string }[] {
  const top = generatedFolder(workshop);
  const distinct = distinctNamer();
  const places = workshop.store.folders
    .projects()
    .sort((a, b) => compareText(a.id, b.id))
    .map((project) => ({ project, folder: join(top, distinct(folderName(project.name))) }));

  const wanted = new Set(places.map(({ folder }) => folder));
  const leftOver = namesIn(top).filter((name) => !wanted.has(join(top, name.normalize('NFC'))));
  for (const old of leftOver.map((name) => join(top, name))) {
    const path = readKnowledge(join(old, KNOWLEDGE))?.project_path;
    const heir = places.find(({ project, folder }) => project.path === path && !statOf(folder));
    if (heir) renameSync(old, heir.folder);
    else rmSync(old, { recursive: true, force: true });
  }
  return places;
}

/** `seenFrom` is the folder whose branch decides which session was the last, as it does for the briefing. */
export function writeBrain(workshop: Workshop, brain: Brain, folder: string, seenFrom?: string): GeneratedProject {
  const { project } = brain;
  const earlier = readKnowledge(join(folder, KNOWLEDGE));
  const judged = skillsOf(brain, earlier?.skills);
  const skills = judged.map(({ skill }) => skill);
  const subagents = subagentDraftsOf(brain.gaps);

  const latest = projectDocumentOf(brain, skills, isoNow(workshop));
  const isUnchanged = earlier && jsonOf({ ...latest, generated_at: earlier.generated_at }) === jsonOf(earlier);
  if (earlier && !isUnchanged) keepVersion(folder, earlier);

  const files = new Map([
    ['CLAUDE.md', claudeMdOf(brain)],
    [KNOWLEDGE, jsonOf(isUnchanged ? earlier : latest)],
    ['progress.md', progressOf(project.name, lastSessionIn(workshop, project.id, seenFrom ?? project.path))],
  ]);
  for (const { skill, file } of judged) if (file) files.set(`skills/${skill.name}/SKILL.md`, file);
  for (const { name, file } of subagents) files.set(`agents/${name}.md`, file);
  const changes = mirror(folder, files, ['skills', 'agents']);
  return { project: project.name, folder, ...changes, skills, subagents: subagents.map(({ name }) => name) };
}

/** `only` is a project's id, or `EVERYWHERE`. */
export async function generate(workshop: Workshop, only: string, cwd?: string): Promise<GeneratedProject[]> {
  const here = cwd === undefined ? undefined : workshop.projects.locate(cwd).project?.id;
  const generated: GeneratedProject[] = [];
  for (const { project, folder } of arrangeFolders(workshop)) {
    if (only !== EVERYWHERE && only !== project.id) continue;
    const brain = await workshop.tasks.run('brain', project);
    generated.push(writeBrain(workshop, brain, folder, here === project.id ? cwd : undefined));
  }
  return generated.sort((a, b) => compareText(a.project, b.project));
}
