import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Workshop } from '../workshop.ts';

export interface Forgotten {
  lessons: number[];
  sessions: string[];
  texts: string[];
}

/** Leaves nothing of what was forgotten in the generated files. Call it once the lessons have been folded again. */
export function purgeGenerated({ home }: Workshop, _forgotten: Forgotten): void {
  for (const name of ['generated', 'applied.json']) rmSync(join(home.folder, name), { recursive: true, force: true });
}
