// Tells a few short sessions to the pitfall detector and its consolidation.
import { pitfallsIn } from '../../src/detect/pitfalls/index.ts';
import { consolidatePitfalls } from '../../src/memory/pitfalls.ts';
import { story } from './transcript.js';

/** The drafts that sessions give, one session a day. Each tale gets a fresh story to add its steps to. */
export function draftsFrom(tales, options) {
  const sessions = tales.map((tale, index) => tale(story({ ...options, day: index + 1 })).session());
  const findings = sessions.flatMap(pitfallsIn);
  const inScope = (scope) => findings.filter((finding) => finding.scope === scope);
  return ['project', 'global'].flatMap((scope) => consolidatePitfalls(inScope(scope), sessions));
}

export const linesFrom = (tales, options) => draftsFrom(tales, options).map(({ text }) => text);

/** A session in which one command fails and the others then work. */
export const stumbles =
  (command, fails, ...later) =>
  (session) =>
    later.reduce((told, next) => told.runs(next), session.runs(command, { fails }));
