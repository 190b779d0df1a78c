import { randomUUID } from 'node:crypto';
import { Problem } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import { type Lesson, MAX_LESSON_CHARS, type Scope } from '../../core/lesson.ts';
import { portablePath } from '../../core/paths.ts';
import { redact } from '../../core/redact.ts';
import { oneLine } from '../../core/text.ts';
import { ruleKey } from '../../language/relations.ts';
import { record } from '../learning/journal.ts';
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
  return addFinding(engine, folder, {
    id: `added:${randomUUID()}`,
    key: ruleKey(text),
    origin: 'user',
    scope: request.scope ?? (folder === null ? 'global' : 'project'),
    text,
    trusted: true,
    confidence: 1,
    detail: { kind: 'semantic', category: 'rule' },
    evidence: { session: null, uuid: null, at: isoNow(engine), quote: text },
    events: [],
  });
}
