import type { Card } from '../core/lesson.ts';
import { systemOf } from '../core/paths.ts';

/** One history may hold several machines' sessions. A fact about one is no use to a session on another system. */
export function isForAnotherSystem({ claim }: Card, folder: string): boolean {
  const system = systemOf(folder);
  return claim?.system !== undefined && system !== undefined && claim.system !== system;
}
