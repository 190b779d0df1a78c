import type { InstructionFile } from '../../agents/agent.ts';
import { groupBy } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import { hashOf } from '../../core/hash.ts';
import type { Action } from '../../core/journal.ts';
import type { Lesson } from '../../core/lesson.ts';
import { EVERYWHERE } from '../../core/project.ts';
import { redact } from '../../core/redact.ts';
import { remembering } from '../../core/remembering.ts';
import { statementsOf } from '../../guard/stated.ts';
import { statOf } from '../../home/files.ts';
import { profilesOf } from '../../home/profiles.ts';
import type { FileLesson } from '../../store/lessons.ts';
import { allInstructionFiles } from '../instructions.ts';
import { isoNow, type Runtime } from '../runtime.ts';
import { sessionlessRule } from './journal.ts';

const MAX_CACHED = 250;

export const statementsInFile = remembering((text) => statementsOf(redact(text)), MAX_CACHED);

export const rulesInFile = (text: string): ReadonlySet<string> => new Set(statementsInFile(text).rules);

/**
 * Whether a file still states a lesson that was read from it, in any of the wordings that it had. It need not be read
 * as a rule any more, so that no change to the grammar ends a guard.
 */
export function isStatedIn(text: string, { evidence }: Pick<Lesson, 'evidence'>): boolean {
  const { rules, others } = statementsInFile(text);
  return evidence.some(({ quote }) => rules.includes(quote) || others.includes(quote));
}

/** The journal entry that imports those rules of the files that are not yet known. `folder` is null for global ones. */
export function importOf(runtime: Runtime, folder: string | null, files: InstructionFile[]): Action[] {
  const { store, projects } = runtime;
  const project = folder === null ? EVERYWHERE : projects.locate(folder).project?.id;
  const known = project === undefined ? [] : store.journal.findingsIn(project).flatMap(({ findings }) => findings);
  const seen = new Set(known.flatMap(({ id, source, text }) => [id, `${source} ${text}`]));
  const at = isoNow(runtime);
  const findings = files.flatMap(({ path: source, text: content }) =>
    [...rulesInFile(content)].flatMap((text): Finding | [] => {
      const id = `stated:${hashOf(`${folder} ${source} ${text}`)}`;
      if (seen.has(id) || seen.has(`${source} ${text}`)) return [];
      return { ...sessionlessRule(folder, text, at), id, origin: 'imported', source };
    }),
  );
  return findings.length > 0 ? [{ type: 'findings', folder, findings }] : [];
}

/** The journal entries for the lessons whose lines have left their files, or have come back. */
export function withdrawalsDue(runtime: Runtime): Action[] {
  const { store, home, settings } = runtime;
  const lessons = store.lessons.fromFiles();
  if (lessons.length === 0) return [];
  const withdrawn = new Map(
    store.journal
      .aboutLessons()
      .flatMap((entry) => (entry.type === 'withdrawal' ? [[entry.lesson, entry.isGone] as const] : [])),
  );
  return [...groupBy(lessons, ({ fold }) => fold)].flatMap(([fold, own]) => {
    const known =
      fold === EVERYWHERE
        ? profilesOf(home, settings()).map(({ places }) => places.agent.folder)
        : [store.folders.project(fold)?.path ?? [], store.folders.pathsOf(fold)].flat();
    // A folder that cannot be found may only be unmounted, and says nothing.
    const folders = known.filter((folder) => statOf(folder));
    let missing: FileLesson[] = own;
    for (const folder of folders) {
      if (missing.length === 0) break;
      const texts = new Map(allInstructionFiles(runtime, folder).map(({ path, text }) => [path, text]));
      missing = missing.filter((lesson) => !isStatedIn(texts.get(lesson.source) ?? '', lesson));
    }
    const gone = new Set(missing);
    return (folders.length > 0 ? own : [])
      .filter((lesson) => gone.has(lesson) !== (withdrawn.get(lesson.id) ?? false))
      .map((lesson): Action => ({ type: 'withdrawal', lesson: lesson.id, isGone: gone.has(lesson) }));
  });
}
