import type { InstructionFile } from '../../agents/agent.ts';
import { type Audit, Stated, type Wording } from '../../core/api/guards.ts';
import { groupBy, uniqueBy } from '../../core/collections.ts';
import { timesBroken } from '../../core/figures.ts';
import { type Action } from '../../core/journal.ts';
import { IN_USE, type Lesson } from '../../core/lesson.ts';
import { EVERYWHERE } from '../../core/project.ts';
import { contradictionsAmong, duplicatesAmong, type Placed } from '../../guard/overlaps.ts';
import { statOf } from '../../home/files.ts';
import { allInstructionFiles } from '../instructions.ts';
import { importOf, rulesInFile, statementsInFile, withdrawalsDue } from '../learning/file-rules.ts';
import { record } from '../learning/journal.ts';
import type { LearningEngine } from '../learning/learner.ts';
import { folderFor, type ProjectChoice } from '../lessons/edit.ts';
import { reportsOn } from './guards.ts';
import { guardTasks } from './tasks.ts';

/** A project's rules are read from its main checkout, because a worktree's files come and go with it. */
function filesOf(engine: LearningEngine, folder: string): InstructionFile[] {
  const main = engine.projects.locate(folder).project?.path ?? folder;
  return allInstructionFiles(engine, statOf(main) || !statOf(folder) ? main : folder).filter(
    ({ isGlobal }) => !isGlobal,
  );
}

/** Imports the rules of the user's own files and of each folder's project, and returns the files. */
async function importRules(engine: LearningEngine, folders: string[]): Promise<InstructionFile[]> {
  const sources = [
    { folder: null, files: allInstructionFiles(engine, '').filter(({ isGlobal }) => isGlobal) },
    ...folders.map((folder) => ({ folder, files: filesOf(engine, folder) })),
  ];
  const imports = (): Action[] => sources.flatMap(({ folder, files }) => importOf(engine, folder, files));
  await engine.learner.change(() => record(engine, ...withdrawalsDue(engine), ...imports()));
  const all = sources.flatMap(({ files }) => files);
  return uniqueBy(all, ({ path }) => path);
}

/** A file that says one thing in two wordings has one lesson for both. */
function placesOf({ id, text, source, guard, evidence }: Lesson, files: InstructionFile[]): Placed[] {
  const stated = rulesInFile(files.find(({ path }) => path === source)?.text ?? '');
  const wordings = evidence.map(({ quote }) => quote).filter((quote) => stated.has(quote));
  return (wordings.length > 1 ? wordings : [text]).map((wording) => ({
    id,
    text: wording,
    source,
    check: guard?.check,
  }));
}

/** Two projects may well differ, so each is compared only with itself and with the global rules. */
function overlapsAmong(rules: Lesson[], files: InstructionFile[]): Pick<Audit, 'duplicates' | 'contradictions'> {
  const global = rules.filter(({ scope }) => scope === 'global');
  const local = rules.filter(({ scope }) => scope !== 'global');
  const byProject = groupBy(local, ({ project }) => project);
  const groups = (byProject.size > 0 ? [...byProject.values()] : [[]]).map((own) =>
    [...global, ...own].flatMap((rule) => placesOf(rule, files)),
  );
  const across = (find: (placed: Placed[]) => Wording[][]): Wording[][] =>
    uniqueBy(groups.flatMap(find), JSON.stringify);
  return { duplicates: across(duplicatesAmong), contradictions: across(contradictionsAmong) };
}

/** In the order of the files and their lines, so that they can be read side by side. Learned rules come last. */
function writtenOrderIn(files: InstructionFile[]): (a: Wording, b: Wording) => number {
  const lines = files.flatMap(({ path, text }) => [...rulesInFile(text)].map((rule) => `${path} ${rule}`));
  const places = new Map(lines.map((line, index) => [line, index]));
  const placeOf = ({ source, text }: Wording): number => places.get(`${source} ${text}`) ?? lines.length;
  return (a, b) => placeOf(a) - placeOf(b);
}

export async function audit(engine: LearningEngine, place: ProjectChoice): Promise<Audit> {
  const { store, projects, tasks } = engine;
  const chosen = folderFor(engine, place);
  const everyFolder = (): string[] => store.folders.projects().flatMap(({ id }) => store.folders.pathsOf(id)[0] || []);
  const files = await importRules(engine, chosen === null ? everyFolder() : [chosen]);

  const project = chosen === null ? EVERYWHERE : (projects.locate(chosen).project?.id ?? chosen);
  const rules = store.lessons.list({ project, statuses: IN_USE, kind: 'semantic' });
  const guarded = rules.flatMap(({ id, guard }) => (guard ? id : []));
  const guards = await reportsOn(engine, guarded);
  const reported = guards.map(({ id }) => id);
  const calls = await tasks.run(guardTasks.breaches, reported);
  const asWritten = writtenOrderIn(files);
  return {
    files: files.map(({ path, text }) => ({
      path,
      rules: rulesInFile(text).size,
      others: statementsInFile(text).others,
    })),
    checked: guards
      .map((guard, index) => ({ ...guard, calls: calls[index] ?? [] }))
      .sort((a, b) => timesBroken(b) - timesBroken(a) || asWritten(a, b)),
    unchecked: rules
      .filter(({ guard }) => !guard)
      .map((rule) => Stated.parse(rule))
      .sort(asWritten),
    ...overlapsAmong(rules, files),
  };
}
