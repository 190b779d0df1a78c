import { relative } from 'node:path';
import { transcriptName } from '../transcript/layout.ts';
import type { Engine } from './engine.ts';

/** Has the engine read a transcript, if `path` is one inside the watched folder. */
export function noticePath({ home, learner }: Engine, path: string): void {
  const steps = relative(home.projects, path).split('/');
  if (steps.length > 1 && steps[0] !== '..' && transcriptName(steps)) learner.notice(steps.join('/'));
}
