import { randomUUID } from 'node:crypto';
import type { LessonEdit } from '../../core/api/steering.ts';
import { Problem } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import { type Lesson, MAX_LESSON_CHARS, type Scope } from '../../core/lesson.ts';
import { portablePath } from '../../core/paths.ts';
import { redact } from '../../core/redact.ts';
import { oneLine } from '../../core/text.ts';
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
export function addRule(
  engine: LearningEngine,
  request: ProjectChoice & { text: string; scope?: Scope },
): Promise<Lesson> {
  const text = lessonText(request.text);
  const folder = folderFor(engine, request);
  if (folder === null && request.scope === 'project')
    throw new Problem('no_project', 'Name the project that the rule is for.', 400);
  const rule = sessionlessRule(folder, text, isoNow(engine));
  const scope = request.scope ?? rule.scope;
  return addFinding(engine, folder, { ...rule, id: `added:${randomUUID()}`, origin: 'user', scope });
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
): Promise<Lesson> {
  await engine.learner.change(() => {
    const lesson = lessonNamed(engine, id);
    const refusal = refusalOf(lesson, edit);
    if (refusal) throw new Problem('invalid_edit', refusal, 400);
    record(engine, {
      type: 'edit',
      lesson: lesson.id,
      edit: edit.text === undefined ? edit : { ...edit, text: lessonText(edit.text) },
    });
  });
  return lessonNamed(engine, id);
}

export async function undoLatest(engine: LearningEngine, { id }: { id: number }): Promise<Lesson> {
  await engine.learner.change(() => {
    const action = engine.store.lessons.undoOf(lessonNamed(engine, id).id);
    if (!action) throw new Problem('nothing_to_undo', `#${id} has no change to undo.`, 409);
    record(engine, action);
  });
  return lessonNamed(engine, id);
}
