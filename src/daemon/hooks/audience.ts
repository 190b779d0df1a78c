import type { Card } from '../../core/lesson.ts';
import { EVERYWHERE, type Project } from '../../core/project.ts';
import { remembering } from '../../core/remembering.ts';
import { alreadySaidIn } from '../../recall/already-said.ts';
import { isForAnotherSystem } from '../../recall/machine.ts';
import { instructionFiles } from '../instructions.ts';
import type { Runtime } from '../runtime.ts';

const MAX_CACHED = 10;

/** Who a hook is talking to: which lessons are theirs, and which they have from their own files. */
export interface Audience {
  folder: string;
  /** The top of the checkout that holds `folder`. */
  root: string;
  project?: Project;
  /** The project's id, or one that no project has. */
  projectId: string;
  /** The project's id, if it has one, and `EVERYWHERE`. */
  ids: string[];
  needs: (card: Card) => boolean;
}

const saidIn = remembering((texts) => alreadySaidIn(texts.split('\0')), MAX_CACHED);

function readInstructions({ home }: Runtime, folder: string, project?: Project): (card: Card) => boolean {
  const texts = instructionFiles(home, folder, project?.path).flatMap(({ loaded }) => loaded || []);
  return saidIn(texts.join('\0'));
}

/** Undefined in a project that is excluded, where hooks say nothing. */
export function audienceIn(runtime: Runtime, folder: string): Audience | undefined {
  const { project, root = folder, isExcluded } = runtime.projects.locate(folder);
  if (isExcluded) return undefined;
  // The files are read only if there is a lesson to hold against them, which for most hooks there is not.
  let isSaid: ((card: Card) => boolean) | undefined;
  return {
    folder,
    root,
    project,
    projectId: project?.id ?? '-',
    ids: project ? [project.id, EVERYWHERE] : [EVERYWHERE],
    needs(card) {
      if (card.source || isForAnotherSystem(card, folder)) return false;
      isSaid ??= readInstructions(runtime, folder, project);
      return !isSaid(card);
    },
  };
}
