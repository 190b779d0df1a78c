import { constants, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { Problem } from '../core/errors.ts';
import { decodeText, isAllowed, linkTarget, readBytes, writeAtomically } from '../home/files.ts';

/** One step of `install` or `uninstall`. All are worked out before any is made, so a refusal changes nothing. */
export interface SetupStep {
  summary: string;
  path?: string;
  /** For `--dry-run`. */
  texts?: { before: string; after: string };
  make: () => unknown;
}

const isSame = (one?: Buffer, other?: Buffer): boolean => (one && other ? one.equals(other) : one === other);

/** Gives a file this content, or with none removes it. A link to it stays a link. Nothing, if it is so already. */
export function fileChange(
  summary: string,
  path: string,
  content: string | Buffer | undefined,
  { mode, isShown = true }: { mode?: number; isShown?: boolean } = {},
): SetupStep[] {
  const [before, after] = [readBytes(path), typeof content === 'string' ? Buffer.from(content) : content];
  if (isSame(before, after)) return [];
  const texts = { before: before ? decodeText(before) : '', after: after ? decodeText(after) : '' };

  function make(): void {
    if (!isSame(readBytes(path), before))
      throw new Problem('changed_meanwhile', `Another program changed ${path} just now. Run this command again.`);
    if (before && !isAllowed(dirname(linkTarget(path)), constants.W_OK)) {
      const advice =
        'If a tool manages it, have that make the change which --dry-run shows, and run this command again.';
      throw new Problem('read_only_file', `${path} is read-only. ${advice}`);
    }
    if (after) writeAtomically(path, after, mode);
    else rmSync(linkTarget(path));
  }
  return [{ summary, path, texts: isShown ? texts : undefined, make }];
}
