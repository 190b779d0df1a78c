// Where a call's commands and edits take place, and so whose guards judge them.

import { unique } from '../../core/collections.ts';
import { expandHome, pathWithin } from '../../core/paths.ts';
import type { Checkout } from '../../core/project.ts';
import type { ToolUse } from '../../core/session.ts';
import { actsOf } from '../../guard/acts.ts';
import type { Scene } from '../../guard/judge.ts';
import { isTemporary } from '../../shell/folders.ts';
import { branchOf, checkoutOf } from '../projects/checkout.ts';
import type { Runtime } from '../runtime.ts';
import type { Audience } from './audience.ts';

const MAX_FOLDERS = 16;

/** A project as it is on disk now, in whichever of its checkouts a call works. */
export interface Site {
  projectId: string;
  scene: Scene;
}

/** The session's own project, and then each other one that the call reaches into. */
export function sitesOf({ home, projects }: Runtime, audience: Audience, call: ToolUse): [Site, ...Site[]] {
  const looked = new Map<string, Checkout | undefined>();
  function lookUp(path: string): Checkout | undefined {
    if (!looked.has(path) && looked.size < MAX_FOLDERS)
      looked.set(path, checkoutOf(expandHome(path, home.user), home.user));
    return looked.get(path);
  }

  function siteAt(root: string, projectId: string): Site {
    const top = lookUp(root);
    function ownCheckout(path: string): Checkout | undefined {
      const checkout = lookUp(path);
      const isOwn =
        checkout && (checkout.gitDir === top?.gitDir || projects.locate(checkout.root).project?.id === projectId);
      return isOwn ? checkout : undefined;
    }
    const projectPath = (path: string): string | undefined =>
      pathWithin(ownCheckout(path)?.root ?? root, expandHome(path, home.user));
    // A plain folder owns the repositories that are in it.
    const isInnerRepository = (folder: string): boolean => Boolean(top && lookUp(folder) && !ownCheckout(folder));
    function branchIn(folder: string): string | undefined {
      const checkout = ownCheckout(folder);
      return checkout && branchOf(checkout)?.name;
    }
    return { projectId, scene: { projectPath, branchIn, isInnerRepository } };
  }

  const own = siteAt(audience.root, audience.projectId);
  const paths = unique(actsOf(call).flatMap(({ folder, files, reads }) => [folder ?? [], files, reads].flat()));
  const ownGitDir = lookUp(audience.root)?.gitDir;
  const roots = paths.flatMap((path) => lookUp(path) ?? []).filter(({ gitDir }) => gitDir !== ownGitDir);
  const others = unique(roots.map(({ root }) => root)).flatMap((root) => {
    const { project, isExcluded } = projects.locate(root);
    // One that is made in a temporary folder only tries something out.
    return isExcluded || (!project && isTemporary(root)) ? [] : siteAt(root, project?.id ?? '-');
  });
  return [own, ...others];
}
