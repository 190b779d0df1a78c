import type { Card } from '../../core/lesson.ts';
import { EVERYWHERE, type Project } from '../../core/project.ts';
import { remembering } from '../../core/remembering.ts';
import { type Profile, profileOf, profilesOf, type Whereabouts } from '../../home/profiles.ts';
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
  /** Whether a lesson holds for this agent, on this system. */
  fits: (card: Card) => boolean;
  /** It fits, and the agent's own files do not say it. */
  needs: (card: Card) => boolean;
}

const saidIn = remembering((texts) => alreadySaidIn(texts.split('\0')), MAX_CACHED);

function readInstructions(profile: Profile | undefined, folder: string, project?: Project): (card: Card) => boolean {
  const files = profile ? instructionFiles(profile, folder, project?.path) : [];
  return saidIn(files.flatMap(({ loaded }) => loaded || []).join('\0'));
}

/** Undefined in a project that is excluded, where hooks say nothing. */
export function audienceIn(runtime: Runtime, folder: string, session: Whereabouts = {}): Audience | undefined {
  const { project, root = folder, isExcluded } = runtime.projects.locate(folder);
  if (isExcluded) return undefined;
  // The files are read only if there is a lesson to hold against them, which for most hooks there is not.
  let isSaid: ((card: Card) => boolean) | undefined;
  const profile = (): Profile | undefined => profileOf(profilesOf(runtime.home, runtime.settings()), session);
  let { agent } = session;
  function fits(card: Card): boolean {
    if (isForAnotherSystem(card, root)) return false;
    return card.agent === undefined || card.agent === (agent ??= profile()?.agent);
  }
  return {
    folder,
    root,
    project,
    projectId: project?.id ?? '-',
    ids: project ? [project.id, EVERYWHERE] : [EVERYWHERE],
    fits,
    needs(card) {
      if (card.source || !fits(card)) return false;
      isSaid ??= readInstructions(profile(), folder, project);
      return !isSaid(card);
    },
  };
}
