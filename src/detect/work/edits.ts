import { pathWithin, resolvePath } from '../../core/paths.ts';
import type { Call, Session } from '../../core/session.ts';
import { isEditTool } from '../../core/tools.ts';

/** The project's file that a call changed, relative to its root. */
export function editedFile({ root, folder }: Session, { tool, input, result, cwd }: Call): string | undefined {
  if (!isEditTool(tool) || !input.path || result?.outcome !== 'ok') return undefined;
  return pathWithin(root, resolvePath(cwd ?? folder, input.path));
}
