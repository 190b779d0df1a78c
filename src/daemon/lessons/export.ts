import { BUNDLE_FORMAT, BUNDLE_VERSION, type Bundle, type BundledLesson } from '../../core/bundle.ts';
import { groupBy } from '../../core/collections.ts';
import { type Detail, IN_USE, type Lesson } from '../../core/lesson.ts';
import { isAbsolutePath, pathWithin } from '../../core/paths.ts';
import { EVERYWHERE, type Project } from '../../core/project.ts';
import { compareText } from '../../core/text.ts';
import type { Runtime } from '../runtime.ts';

/** Without what quotes a transcript beyond the lesson's own line, and without counts, which would change with every session. */
function bareDetail(detail: Detail): Detail {
  switch (detail.kind) {
    case 'gotcha':
      return { kind: 'gotcha', issue: detail.issue, cause: detail.cause, solution: detail.solution, cost: 0 };
    case 'episodic':
      return { ...detail, incident: '', context: '', resolution: '' };
    case 'procedural':
      return { ...detail, runs: 0, successes: 0 };
    case 'decision':
      return { ...detail, rationale: '', alternatives: [] };
    case 'semantic':
      return detail;
  }
}

/** A remote is the same on every machine. A path is more likely to be when it starts from the home folder. */
function repositoryOf({ id, path }: Project, userHome: string): string {
  if (!isAbsolutePath(id)) return id;
  const inHome = pathWithin(userHome, path);
  return inHome === undefined ? path : `~/${inHome}`;
}

export function exportLessons({ store, home }: Runtime, project: string, withEvidence: boolean): Bundle {
  function bundled({ id, text, detail, tags, files, commands, snippet, evidence }: Lesson): BundledLesson {
    const listed = (items: string[]): string[] | undefined => (items.length > 0 ? items.toSorted() : undefined);
    const lists = { tags: listed(tags), files: listed(files), commands: listed(commands) };
    const key = store.lessons.cardOf(id)?.keys[0];
    return withEvidence
      ? { text, key, detail, ...lists, snippet, evidence }
      : { text, key, detail: bareDetail(detail), ...lists };
  }

  const lessons = store.lessons
    .list({ project, statuses: IN_USE })
    .filter(({ source }) => !source)
    .sort((a, b) => compareText(a.kind, b.kind) || compareText(a.text, b.text));
  const byProject = groupBy(lessons, (lesson) => (lesson.scope === 'global' ? null : lesson.project));
  return {
    format: BUNDLE_FORMAT,
    version: BUNDLE_VERSION,
    global: project === EVERYWHERE ? (byProject.get(null) ?? []).map(bundled) : [],
    projects: store.folders.projects().flatMap((each) => {
      const own = byProject.get(each.name);
      return own ? { name: each.name, repository: repositoryOf(each, home.user), lessons: own.map(bundled) } : [];
    }),
  };
}
