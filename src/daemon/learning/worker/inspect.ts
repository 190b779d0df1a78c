import { join } from 'node:path';
import { z } from 'zod';
import { unlessThrown } from '../../../core/errors.ts';
import type { Action } from '../../../core/journal.ts';
import { IN_USE } from '../../../core/lesson.ts';
import { peekText, statOf } from '../../../home/files.ts';
import { misfitOf, type Repository } from '../../../memory/fit.ts';
import type { Store } from '../../../store/store.ts';

const Manifest = z.object({
  scripts: z.record(z.string(), z.unknown()).default({}),
  workspaces: z.unknown().optional(),
});

function repositoryAt(root: string): Repository {
  const hasPath = (path: string): boolean => statOf(join(root, path)) !== undefined;
  const textOf = (name: string): string | undefined => peekText(join(root, name));

  function hasPackageScript(name: string): boolean | undefined {
    const { scripts, workspaces } = Manifest.parse(JSON.parse(textOf('package.json') ?? ''));
    if (Object.hasOwn(scripts, name)) return true;
    // It may be the script of one of the workspace's packages, or a program that a dependency brings.
    return workspaces || hasPath('pnpm-workspace.yaml') || hasPath(`node_modules/.bin/${name}`) ? undefined : false;
  }

  function hasRecipe(file: string, name: string): boolean | undefined {
    const text = textOf(file);
    if (text === undefined) return undefined;
    if (text.includes(name)) return true;
    return /^-?(?:include|import|mod) |^%/m.test(text) ? undefined : false;
  }

  const hasScript: Repository['hasScript'] = (runner, name) => {
    if (runner === 'make') return hasRecipe('Makefile', name);
    if (runner === 'just') return hasRecipe('justfile', name);
    // A file that is missing or half edited proves nothing.
    return unlessThrown(() => hasPackageScript(name));
  };
  return { hasPath, hasScript };
}

/** The entries that the journal needs for lessons that have stopped, or resumed, fitting every one of `roots`. */
export function inspect(store: Store, { project, roots }: { project: string; roots: string[] }): Action[] {
  const repositories = roots.map(repositoryAt);
  const known = new Map(
    store.journal
      .aboutLessons()
      .flatMap((entry) => (entry.type === 'inspection' ? [[entry.lesson, entry.misfit]] : [])),
  );
  return store.lessons.list({ project, statuses: IN_USE }).flatMap((lesson): Action | [] => {
    const card = store.lessons.cardOf(lesson.id);
    if (!card || lesson.scope === 'global' || lesson.source) return [];
    const misfits = repositories.map((repository) => misfitOf(lesson, card, repository));
    const misfit = misfits.includes(undefined) ? null : (misfits[0] ?? null);
    return (misfit === null) === ((known.get(lesson.id) ?? null) === null)
      ? []
      : { type: 'inspection', lesson: lesson.id, misfit };
  });
}
