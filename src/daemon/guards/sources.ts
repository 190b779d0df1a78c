import type { Finding } from '../../core/finding.ts';
import { hashOf } from '../../core/hash.ts';
import type { Action } from '../../core/journal.ts';
import type { Lesson } from '../../core/lesson.ts';
import { EVERYWHERE } from '../../core/project.ts';
import { ruleKey } from '../../core/statement.ts';
import { rulesStatedIn } from '../../guard/stated.ts';
import { statOf } from '../../home/files.ts';
import { redact } from '../../transcript/redact.ts';
import { type InstructionFile, instructionFiles } from '../instructions.ts';
import { isoNow, type Workshop } from '../workshop.ts';

const MAX_CACHED = 500;
const rulesByDigest = new Map<string, string[]>();

export function rulesIn(text: string): string[] {
  if (rulesByDigest.size >= MAX_CACHED) rulesByDigest.clear();
  const digest = hashOf(text);
  const rules = rulesByDigest.get(digest) ?? rulesStatedIn(redact(text));
  rulesByDigest.set(digest, rules);
  return rules;
}

/** Whether a file's text still states a lesson that was read from it, in any of the wordings that it had. */
export const states = (text: string, { evidence }: Lesson): boolean =>
  rulesIn(text).some((rule) => evidence.some(({ quote }) => quote === rule));

/** The journal entry that imports those rules of the files that are not yet known. `folder` is null for global ones. */
export function importOf(workshop: Workshop, folder: string | null, files: InstructionFile[]): Action[] {
  const { store, projects } = workshop;
  const project = folder === null ? EVERYWHERE : projects.locate(folder).project?.id;
  const known = project === undefined ? [] : store.journal.findingsIn(project).flatMap(({ findings }) => findings);
  const seen = new Set(known.flatMap(({ id, source, text }) => [id, `${source} ${text}`]));
  const at = isoNow(workshop);
  const findings = files.flatMap(({ path: source, text: content }) =>
    rulesIn(content).flatMap((text): Finding | [] => {
      const id = `stated:${hashOf(`${folder} ${source} ${text}`)}`;
      if (seen.has(id) || seen.has(`${source} ${text}`)) return [];
      return {
        id,
        key: ruleKey(text),
        origin: 'imported',
        scope: folder === null ? 'global' : 'project',
        text,
        trusted: true,
        confidence: 1,
        detail: { kind: 'semantic', category: 'rule' },
        evidence: { session: null, uuid: null, at, quote: text },
        events: [],
        source,
      };
    }),
  );
  return findings.length > 0 ? [{ type: 'findings', folder, findings }] : [];
}

/** The journal entries for the lessons whose lines have left their files, or have come back. */
export function withdrawalsDue({ store, home }: Workshop): Action[] {
  const lessons = store.lessons.fromFiles();
  if (lessons.length === 0) return [];
  const withdrawn = new Map(
    store.journal
      .aboutLessons()
      .flatMap((entry) => (entry.type === 'withdrawal' ? [[entry.lesson, entry.isGone] as const] : [])),
  );
  const filesByFolder = new Map<string, InstructionFile[]>();
  const filesOf = (folder: string): InstructionFile[] =>
    filesByFolder.get(folder) ?? filesByFolder.set(folder, instructionFiles(home, folder)).get(folder) ?? [];

  return lessons.flatMap((lesson): Action | [] => {
    const fold = store.lessons.placeOf(lesson.id)?.fold ?? EVERYWHERE;
    const known = [store.folders.project(fold)?.path ?? [], store.folders.pathsOf(fold)].flat();
    const folders = fold === EVERYWHERE ? [home.claude] : known;
    const isStated = folders.some((folder) =>
      filesOf(folder).some(({ path, text }) => path === lesson.source && states(text, lesson)),
    );
    // A folder that cannot be found may only be unmounted.
    if (!isStated && !folders.some((folder) => statOf(folder))) return [];
    return isStated === (withdrawn.get(lesson.id) ?? false)
      ? { type: 'withdrawal', lesson: lesson.id, isGone: !isStated }
      : [];
  });
}
