import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { z } from 'zod';
import { LAYOUTS } from '../../agents/layout.ts';
import type { GeneratedProject } from '../../core/api/files.ts';
import { ProjectDocument } from '../../core/documents.ts';
import { unlessThrown } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { compareText, dayOf } from '../../core/text.ts';
import { readText, statOf } from '../../home/files.ts';
import { projectDocumentOf } from '../../render/documents.ts';
import { instructionsOf } from '../../render/instructions.ts';
import { type Knowledge, lessonsFor } from '../../render/knowledge.ts';
import { distinctNamer, safeFolderName } from '../../render/names.ts';
import { progressOf } from '../../render/progress.ts';
import { skillsOf, subagentDraftsOf } from '../../render/skills.ts';
import { isoNow, type Runtime } from '../runtime.ts';
import { lastSessionIn } from '../sessions/last.ts';
import { listFolder, mirror, writeDerived } from './disk.ts';
import { readersOf } from './targets.ts';
import { fileTasks } from './tasks.ts';

const KNOWLEDGE = 'knowledge.json';
const HISTORY = 'history';
const MAX_VERSIONS = 30;

export const jsonOf = (document: ProjectDocument): string => `${JSON.stringify(document, null, 2)}\n`;

/** As much of a version as the next one depends on. */
const Head = ProjectDocument.pick({ project_path: true, generated_at: true, skills: true });
type Version = z.infer<typeof Head> & { text: string };

/** Undefined for a file that is missing or damaged, which the next one simply replaces. */
export function readVersion(path: string): Version | undefined {
  const text = readText(path);
  return text === undefined ? undefined : unlessThrown(() => ({ ...Head.parse(JSON.parse(text)), text }));
}

/** The paths of a project's earlier versions, oldest first. */
export const versionsIn = (folder: string): string[] =>
  listFolder(join(folder, HISTORY)).map((name) => join(folder, HISTORY, name));

/** Keeps a version that is being replaced, as the last one of the day on which it was made. */
function keepVersion(folder: string, { generated_at, text }: Version): void {
  writeDerived(join(folder, HISTORY, `${dayOf(generated_at)}.json`), text);
  for (const path of versionsIn(folder).slice(0, -MAX_VERSIONS)) rmSync(path, { recursive: true });
}

/** A project that was forgotten is still known by name. */
const holdsAnything = ({ store }: Runtime, { id }: Project): boolean =>
  store.sessions.latest(id, 1).length > 0 || store.lessons.digestsIn(id).size > 0;

/** Gives every project its folder. One that is left over follows its project to a new name, or else is removed. */
export function arrangeFolders(runtime: Runtime): { project: Project; folder: string }[] {
  const top = runtime.home.generated;
  const distinct = distinctNamer();
  const places = runtime.store.folders
    .projects()
    .filter((project) => holdsAnything(runtime, project))
    .sort((a, b) => compareText(a.id, b.id))
    .map((project) => ({ project, folder: join(top, distinct(safeFolderName(project.name))) }));

  const wanted = new Set(places.map(({ folder }) => folder));
  const leftOver = listFolder(top).filter((name) => !wanted.has(join(top, name.normalize('NFC'))));
  for (const old of leftOver.map((name) => join(top, name))) {
    const path = readVersion(join(old, KNOWLEDGE))?.project_path;
    const heir = places.find(({ project, folder }) => project.path === path && !statOf(folder));
    if (heir) renameSync(old, heir.folder);
    else rmSync(old, { recursive: true, force: true });
  }
  return places;
}

/** `seenFrom` is the folder whose branch decides which session was the last, as it does for the briefing. */
export function writeKnowledge(
  runtime: Runtime,
  knowledge: Knowledge,
  folder: string,
  seenFrom?: string,
): GeneratedProject {
  const { project } = knowledge;
  const earlier = readVersion(join(folder, KNOWLEDGE));
  const judged = skillsOf(knowledge, earlier?.skills);
  const skills = judged.map(({ skill }) => skill);
  const subagents = subagentDraftsOf(knowledge.gaps);

  const latest = projectDocumentOf(knowledge, skills, isoNow(runtime));
  const isUnchanged = earlier && jsonOf({ ...latest, generated_at: earlier.generated_at }) === earlier.text;
  if (earlier && !isUnchanged) keepVersion(folder, earlier);

  const agents = readersOf(runtime, knowledge).map(({ agent }) => agent);
  const files = new Map<string, string>([
    ...agents.map((agent): [string, string] => [
      LAYOUTS[agent].instructions,
      instructionsOf({ ...knowledge, lessons: lessonsFor(knowledge, agent) }),
    ]),
    [KNOWLEDGE, isUnchanged ? earlier.text : jsonOf(latest)],
    ['progress.md', progressOf(project.name, lastSessionIn(runtime, project.id, seenFrom ?? project.path))],
  ]);
  for (const { skill, file } of judged) if (file) files.set(`skills/${skill.name}/SKILL.md`, file);
  for (const { name, file } of subagents) files.set(`agents/${name}.md`, file);
  for (const { instructions } of Object.values(LAYOUTS))
    if (!files.has(instructions)) rmSync(join(folder, instructions), { force: true });
  const changes = mirror(folder, files, ['skills', 'agents']);
  return { project: project.name, folder, ...changes, skills, subagents: subagents.map(({ name }) => name) };
}

/** For one project, or for all. */
export async function generate(runtime: Runtime, only?: Project, cwd?: string): Promise<GeneratedProject[]> {
  const { tasks, projects, store } = runtime;
  const all = only
    ? [await tasks.run(fileTasks.knowledgeOf, only)]
    : await tasks.run(fileTasks.knowledgeOfAll, store.folders.listed());
  const folders = new Map(arrangeFolders(runtime).map(({ project, folder }) => [project.id, folder]));
  const here = cwd === undefined ? undefined : projects.locate(cwd).project?.id;
  const generated: GeneratedProject[] = [];
  for (const knowledge of all) {
    const { id } = knowledge.project;
    const folder = folders.get(id);
    if (folder) generated.push(writeKnowledge(runtime, knowledge, folder, id === here ? cwd : undefined));
    // Hooks are answered in between.
    await nextTurn();
  }
  return generated.sort((a, b) => compareText(a.project, b.project));
}
