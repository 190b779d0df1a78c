import { lstatSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { LAYOUTS } from '../../agents/layout.ts';
import { AGENT_NAMES } from '../../core/agents.ts';
import type { ApplyPlan } from '../../core/api/files.ts';
import type { Parsed } from '../../core/api/index.ts';
import { unique, uniqueBy } from '../../core/collections.ts';
import { Problem } from '../../core/errors.ts';
import { hashOf } from '../../core/hash.ts';
import { pathWithin } from '../../core/paths.ts';
import type { Project } from '../../core/project.ts';
import { statOf, writeAtomically } from '../../home/files.ts';
import type { Home } from '../../home/paths.ts';
import { profilesOf } from '../../home/profiles.ts';
import { withUnixBreaks } from '../../render/block.ts';
import type { Runtime } from '../runtime.ts';
import { removeIfEmpty, resolveLinks } from './disk.ts';
import { fingerprintOf, type PlannedChanges, type PlannedEdit, planApply, planUndo, type Site } from './plan.ts';
import { readersOf } from './targets.ts';
import { fileTasks } from './tasks.ts';
import { type Application, readUndoLog, saveUndoLog, type UndoLog } from './undo-log.ts';

type Request = Parsed<'POST /v1/apply'>;

const MAX_UNDOS = 20;

/** The top of the checkout that the request points at, so that a worktree gets its own files. */
function rootOf({ projects, home }: Runtime, { project: wanted, cwd }: Request, project?: Project): string {
  const folder = (wanted && projects.folderNamed(wanted, cwd)) || cwd;
  const there = folder === undefined ? undefined : projects.locate(folder);
  const root = (there?.project?.id === project?.id ? there?.root : undefined) ?? project?.path ?? folder;
  if (root === undefined) throw new Problem('no_project', 'Name a project, or a folder in one.', 400);
  if (!statOf(root)?.isDirectory())
    throw new Problem('no_folder', `${root} is not a folder on this machine. Run this inside a checkout.`, 404);
  if (project && pathWithin(resolveLinks(root), resolveLinks(home.user)))
    throw new Problem('not_a_project', `Files in ${root} would be loaded in all your projects, not in one.`, 409);
  return resolveLinks(root);
}

function siteAt(root: string, { written, applications }: UndoLog, project?: Project): Site {
  const ours = new Set(
    written.filter((each) => each.root === root || each.project === project?.id).map(({ digest }) => digest),
  );
  return {
    root,
    isOurs: (text) => ours.has(fingerprintOf(text)),
    wasCreated: (path) => applications.some((each) => each.root === root && each.created.includes(path)),
  };
}

/** A cloned repository can link its CLAUDE.md to anything. */
function checkDestination({ home, settings }: Runtime, { path }: PlannedEdit['file']): void {
  const target = resolveLinks(path);
  const refuse = (what: string): Problem => new Problem('bad_link', `${path} leads to ${target}, ${what}.`, 409);
  if (!/\.(?:md|mdc|markdown)$|rules$/i.test(target)) throw refuse('which is not a Markdown file');
  const usual = AGENT_NAMES.map((agent) => ({ agent, places: home.agents[agent] }));
  for (const { agent, places } of [...usual, ...profilesOf(home, settings())]) {
    const inside = pathWithin(resolveLinks(places.agent.folder), target);
    if (inside && inside.split('/')[0] !== LAYOUTS[agent].checkouts) throw refuse('which all your projects would load');
  }
}

function actionOf({ file, text }: PlannedEdit): ApplyPlan['changes'][number]['action'] {
  if (text === undefined) return 'remove';
  return file.exists ? 'update' : 'create';
}

async function describe(root: string, edits: PlannedEdit[]): Promise<ApplyPlan['changes']> {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import('diff');
  return edits.map((edit) => {
    const { path, file, text } = edit;
    const target = resolveLinks(file.path);
    const name = pathWithin(root, target) ?? target;
    const [from, to] = [file.exists ? name : '/dev/null', text === undefined ? '/dev/null' : name];
    const [before, after] = [withUnixBreaks(file.text), withUnixBreaks(text ?? '')];
    const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
    const diff = createTwoFilesPatch(from, to, before, after, undefined, undefined, options);
    return { path, action: actionOf(edit), diff };
  });
}

function write(edits: PlannedEdit[]): void {
  for (const { part, file, text } of edits) {
    if (text !== undefined) writeAtomically(file.path, file.encode(text));
    else {
      rmSync(resolveLinks(file.path));
      if (part === 'skill') removeIfEmpty(dirname(file.path));
    }
  }
}

function missingOnTheWayTo(path: string): string[] {
  return lstatSync(path, { throwIfNoEntry: false }) ? [] : [path, ...missingOnTheWayTo(dirname(path))];
}

/** The undo log is saved first, so that whatever part of the writing succeeds can be undone. */
function carryOut(home: Home, undoLog: UndoLog, root: string, project: Project, edits: PlannedEdit[]): void {
  if (edits.length === 0) return;
  const created = unique(
    edits.flatMap(({ file }) => (file.exists ? [] : [file.path, ...missingOnTheWayTo(file.path)])),
  );
  const application: Application = {
    root,
    steps: edits.map(({ path, part, replaced }) => ({ path, part, replaced })),
    created: created.map((path) => relative(root, path)).sort((a, b) => b.length - a.length),
  };
  const written = edits
    .flatMap((edit) => edit.written)
    .map((text) => ({ digest: fingerprintOf(text), root, project: project.id }));
  const tooOld = undoLog.applications.filter((each) => each.root === root).slice(0, 1 - MAX_UNDOS);
  saveUndoLog(home, {
    written: uniqueBy([...undoLog.written, ...written], (each) => Object.values(each).join()),
    applications: [...undoLog.applications.filter((each) => !tooOld.includes(each)), application],
  });
  write(edits);
}

function takeBack(home: Home, undoLog: UndoLog, application: Application, edits: PlannedEdit[]): void {
  write(edits);
  for (const path of application.created) removeIfEmpty(join(application.root, path));
  saveUndoLog(home, { ...undoLog, applications: undoLog.applications.filter((each) => each !== application) });
}

async function prepare(
  runtime: Runtime,
  request: Request,
): Promise<{ root: string; plan: PlannedChanges; commit: (edits: PlannedEdit[]) => void }> {
  const { home, projects, tasks } = runtime;
  const project = projects.choose(request);
  const root = rootOf(runtime, request, project);
  const undoLog = readUndoLog(home);
  const site = siteAt(root, undoLog, project);

  if (request.undo) {
    const last = undoLog.applications.findLast((each) => each.root === root);
    if (!last) throw new Problem('nothing_to_undo', `No apply in ${root} is left to undo.`, 404);
    return { root, plan: planUndo(site, last), commit: (edits) => takeBack(home, undoLog, last, edits) };
  }
  if (!project)
    throw new Problem(
      'no_project',
      `Nothing is known of ${root}. Run \`saidonce learn\`, or pick a project with -p.`,
      404,
    );
  const knowledge = await tasks.run(fileTasks.knowledgeOf, project);
  const plan = planApply(site, readersOf(runtime, knowledge), knowledge);
  return { root, plan, commit: (edits) => carryOut(home, undoLog, root, project, edits) };
}

/** Writes only when the request confirms the very changes that it would make now. */
export async function apply(runtime: Runtime, request: Request): Promise<ApplyPlan> {
  const { root, plan, commit } = await prepare(runtime, request);
  const edits = plan.filter((each) => 'file' in each);
  for (const { file } of edits) checkDestination(runtime, file);
  const digest = hashOf(JSON.stringify(edits.map(({ file, text }) => [resolveLinks(file.path), file.text, text])));
  const isConfirmed = request.confirm !== undefined;
  if (isConfirmed && request.confirm !== digest)
    throw new Problem(
      'changed_since',
      'A file or lesson changed since the diff was shown, so nothing was written. Run it again.',
      409,
    );

  // Nothing is awaited between reading the files and writing them.
  if (isConfirmed) commit(edits);
  const skipped = plan.filter((each) => 'reason' in each);
  return { root, changes: await describe(root, edits), skipped, digest, written: isConfirmed };
}
