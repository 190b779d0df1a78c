import { Problem } from '../../core/errors.ts';
import { hashOf } from '../../core/hash.ts';
import type { ProjectChoice } from '../lessons/edit.ts';
import { checkoutOf } from '../projects/checkout.ts';
import type { Runtime } from '../runtime.ts';

/** What the user last did about one line of the team file. */
export interface Settled {
  /** The version that they wrote, accepted or declined. */
  version: string;
  /** Their lesson that stands for the line. A line that they only ever declined has none. */
  lesson?: number;
  wasWrittenHere?: boolean;
}

/** It holds hashes and ids, and no text. */
interface Ledger {
  /** By the key of the line. */
  settled: Record<string, Settled>;
  /** The offers of which a session's start has told. */
  announced: string[];
}

/** A repository's checkout, with what is remembered of its team file. */
export interface Team extends Ledger {
  root: string;
  /** The project's id, or one that no project has. */
  projectId: string;
  save(changes: Partial<Ledger>): void;
}

/** Undefined outside a repository, and in one that is excluded. */
export function teamIn({ store, projects, home }: Runtime, folder: string): Team | undefined {
  const checkout = checkoutOf(folder, home.user);
  if (!checkout || checkout.root === home.user) return undefined;
  const { project, isExcluded } = projects.locate(checkout.root);
  if (isExcluded) return undefined;
  const name = `team ${hashOf(checkout.remote ?? checkout.gitDir)}`;
  const read = (): Ledger => ({ settled: {}, announced: [], ...JSON.parse(store.meta.get(name) ?? '{}') });
  return {
    ...read(),
    root: checkout.root,
    projectId: project?.id ?? '-',
    save: (changes) => store.meta.set(name, JSON.stringify({ ...read(), ...changes })),
  };
}

export function teamFor(runtime: Runtime, { project, cwd }: ProjectChoice): Team {
  const { projects } = runtime;
  const folder = project ? (projects.folderNamed(project, cwd) ?? projects.choose({ project, cwd })?.path) : cwd;
  const team = folder === undefined ? undefined : teamIn(runtime, folder);
  if (team) return team;
  throw new Problem(
    'no_repository',
    "A team file lies in a project's git repository. Run this in one that is not excluded.",
    400,
  );
}
