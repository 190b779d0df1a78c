// Tells a few short sessions to the pitfall detector and its consolidation.
import { answerKeysOf } from '../../src/detect/pitfalls/causes/index.ts';
import { pitfallsIn, trialsIn } from '../../src/detect/pitfalls/index.ts';
import { consolidatePitfalls } from '../../src/memory/pitfalls.ts';
import { story } from './transcript.js';

/** The drafts that sessions give, one session a day. Each tale gets a fresh story to add its steps to. */
export function draftsFrom(tales, options) {
  const sessions = tales.map((tale, index) => tale(story({ ...options, day: index + 1 })).session());
  const findings = sessions.flatMap(pitfallsIn);
  const trialsOf = (signatures) =>
    sessions.flatMap((session) =>
      signatures.flatMap((signature) => {
        const trial = trialsIn(session)[signature];
        return trial ? { ...trial, signature, session: session.id } : [];
      }),
    );
  const inScope = (scope) => findings.filter((finding) => finding.scope === scope);
  return ['project', 'global'].flatMap((scope) => consolidatePitfalls(inScope(scope), sessions, trialsOf, () => false));
}

export const linesFrom = (tales, options) => draftsFrom(tales, options).map(({ text }) => text);

/** The lines that would compete for the next briefing. */
export function briefedFrom(tales, options) {
  const isDisproved = ({ disprovedAt, findings }) => disprovedAt.some((at) => at > findings.at(-1).evidence.at);
  return draftsFrom(tales, options).flatMap((draft) => (draft.rank > 0 && !isDisproved(draft) ? draft.text : []));
}

/** The lines that would answer the first call of `failure`, a later session. */
export function answersFrom(tales, failure, options) {
  const { steps, root } = failure(story(options)).session();
  const keys = answerKeysOf(
    steps.find(({ kind }) => kind === 'call'),
    root,
  ).flat();
  return draftsFrom(tales, options).flatMap((draft) =>
    draft.keys.some((key) => keys.includes(key)) ? draft.text : [],
  );
}

/** A session in which one command fails and the others then work. */
export const stumbles =
  (command, fails, ...later) =>
  (session) =>
    later.reduce((told, next) => told.runs(next), session.runs(command, { fails }));
