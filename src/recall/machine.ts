import type { Card } from '../core/lesson.ts';
import { systemOf } from '../core/paths.ts';

/** One history may hold several machines' sessions. A fact about one is no use to a session on another system. */
export function isForAnotherSystem({ claim }: Card, folder: string): boolean {
  if (claim?.system === undefined) return false;
  const systems = [claim.system, systemOf(folder) ?? 'posix'];
  return systems.includes('posix') ? systems.includes('windows') : systems[0] !== systems[1];
}
