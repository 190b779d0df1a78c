import { randomUUID } from 'node:crypto';
import type { Output } from '../../core/api/index.ts';
import type { AddedRule } from '../../core/api/lessons.ts';
import type { ChangedLesson, LessonEdit } from '../../core/api/steering.ts';
import { Problem } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import type { Action } from '../../core/journal.ts';
import { type Lesson, MAX_LESSON_CHARS, type Scope } from '../../core/lesson.ts';
import { portablePath } from '../../core/paths.ts';
import { EVERYWHERE } from '../../core/project.ts';
import { redact } from '../../core/redact.ts';
import { oneLine } from '../../core/text.ts';
import { undoneIn } from '../../memory/happenings.ts';
import { record, sessionlessRule } from '../learning/journal.ts';
import type { LearningEngine } from '../learning/learner.ts';
import { lessonNamed } from '../lookup.ts';
import { checkoutOf } from '../projects/checkout.ts';
import { isoNow } from '../runtime.ts';

export interface ProjectChoice {
  project?: string;
  cwd?: string;
}

/** A person's text as a lesson's line: one line, without secrets, and never silently cut. */
export function lessonText(typed: string): string {
  const text = redact(oneLine(typed));
  if (!text) throw new Problem('empty_text', 'A lesson needs some text.', 400);
  if (text.length <= MAX_LESSON_CHARS) return text;
  throw new Problem(
    'text_too_long',
    `A lesson is at most ${MAX_LESSON_CHARS} characters, and this one is ${text.length}.`,
    400,
  );
}

/** The folder through which the journal ties something to a project, known or new. Null when there is none. */
export function folderFor(
  { projects, store, home }: LearningEngine,
  { project: wanted, cwd }: ProjectChoice,
): string | null {
  const isKnownName = store.folders.projects().some(({ name, id }) => wanted === name || wanted === id);
  const named = wanted && !isKnownName ? projects.folderNamed(wanted, cwd) : undefined;
  const folder = wanted ? named : cwd && portablePath(cwd);
  if (folder && projects.locate(folder).isExcluded)
    throw new Problem('project_excluded', `${folder} is excluded in the settings.`, 409);

  const project = folder ? projects.locate(folder).project : projects.choose({ project: wanted, cwd });
  if (project) return store.folders.pathsOf(project.id)[0] ?? null;
  return folder ? (checkoutOf(folder, home.user)?.root ?? named ?? null) : null;
}

/** Journals a finding, and returns the lesson that it became or joined. */
export async function addFinding(engine: LearningEngine, folder: string | null, finding: Finding): Promise<Lesson> {
  await engine.learner.change(() => record(engine, { type: 'findings', folder, findings: [finding] }));
  const id = engine.store.anchors.holderOf(finding.id);
  if (id === undefined)
    throw new Problem('not_learned', 'It was saved, but could not be made a lesson yet. See `saidonce status`.');
  return lessonNamed(engine, id);
}

/** Outside any project, a rule is global. */
export async function addRule(
  engine: LearningEngine,
  request: ProjectChoice & { text: string; scope?: Scope },
): Promise<AddedRule> {
  const text = lessonText(request.text);
  const folder = folderFor(engine, request);
  if (folder === null && request.scope === 'project')
    throw new Problem('no_project', 'Name the project that the rule is for.', 400);
  const rule = sessionlessRule(folder, text, isoNow(engine));
  const scope = request.scope ?? rule.scope;
  const ended = (): Lesson[] => engine.store.lessons.list({ project: EVERYWHERE, statuses: ['superseded'] });
  const endedBefore = new Set(ended().map(({ id }) => id));
  const lesson = await addFinding(engine, folder, { ...rule, id: `added:${randomUUID()}`, origin: 'user', scope });
  const superseded = ended().flatMap(({ id, text }) => (endedBefore.has(id) ? [] : { id, text }));
  return superseded.length > 0 ? { ...lesson, superseded } : lesson;
}

function refusalOf({ id, project, detail, source }: Lesson, edit: LessonEdit): string | undefined {
  if (Object.values(edit).every((value) => value === undefined))
    return 'Nothing to change: give a text, pin, scope or status.';
  if (edit.scope === 'project' && project === null)
    return `#${id} never belonged to a project. Add it in the one that it is for.`;
  if (edit.approved !== undefined && detail.kind !== 'gotcha')
    return `#${id} is no pitfall, so it has no remedy to approve.`;
  if (edit.text !== undefined && source) return `#${id} comes from ${source}. Change it there.`;
  return undefined;
}

export async function editLesson(
  engine: LearningEngine,
  { id, ...edit }: LessonEdit & { id: number },
): Promise<ChangedLesson> {
  const [change] = await engine.learner.change(() => {
    const lesson = lessonNamed(engine, id);
    const refusal = refusalOf(lesson, edit);
    if (refusal) throw new Problem('invalid_edit', refusal, 400);
    return record(engine, {
      type: 'edit',
      lesson: lesson.id,
      edit: edit.text === undefined ? edit : { ...edit, text: lessonText(edit.text) },
    });
  });
  return { ...lessonNamed(engine, id), change };
}

/** Takes back one edit of the user's, whatever has happened to the lesson since. */
function undoOfEdit({ store }: LearningEngine, { id, aliases }: Lesson, change: number): Action {
  const journal = store.journal.aboutLessons();
  const entry = journal.find((each) => each.id === change);
  if (entry?.type !== 'edit' || ![id, ...aliases].includes(entry.lesson))
    throw new Problem('nothing_to_undo', `Change ${change} is no edit of #${id}.`, 409);
  if (undoneIn(journal).has(change))
    throw new Problem('nothing_to_undo', `That change to #${id} has already been undone.`, 409);
  return { type: 'undo', lesson: id, entry: change };
}

export async function undoChange(
  engine: LearningEngine,
  { id, change: wanted }: { id: number; change?: number },
): Promise<ChangedLesson> {
  const change = await engine.learner.change(() => {
    const lesson = lessonNamed(engine, id);
    const action = wanted === undefined ? engine.store.lessons.undoOf(lesson.id) : undoOfEdit(engine, lesson, wanted);
    if (!action) throw new Problem('nothing_to_undo', `#${id} has no change to undo.`, 409);
    const [entry] = record(engine, action);
    // An automatic change is taken back by an edit, which can be undone in its turn.
    return action.type === 'edit' ? entry : undefined;
  });
  return { ...lessonNamed(engine, id), change };
}

export function previewUndo(engine: LearningEngine, { id }: { id: number }): Output<'GET /v1/lessons/:id/undo'> {
  const action = engine.store.lessons.undoOf(lessonNamed(engine, id).id);
  return { possible: action !== null, status: action?.type === 'edit' ? action.edit.status : undefined };
}
