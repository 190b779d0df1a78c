// Counts how often each kind of pitfall came back in a later session: the odds in src/memory/pitfalls.ts.
// Usage: node --import ./test/support/typescript.js bench/odds.js HISTORIES…

import { groupBy } from '../src/core/collections.ts';
import { pitfallsIn } from '../src/detect/pitfalls/index.ts';
import { kindOf } from '../src/memory/pitfalls.ts';
import { historiesIn, transcriptsIn } from './score/history.js';
import { sessionIn } from './session.js';

/** A pitfall that was first met near the end of a history had no chance to come back. */
const MIN_LATER_SESSIONS = 10;

function pitfallsOf({ projects }) {
  const sessions = transcriptsIn(projects)
    .map((file) => sessionIn(projects, file))
    .sort((a, b) => a.startedAt.localeCompare(b.startedAt));
  const sightings = sessions.flatMap((session, at) => pitfallsIn(session).map((finding) => ({ ...finding, at })));
  return [...groupBy(sightings, ({ key, detail }) => detail.claim.remedy?.family ?? key).values()]
    .filter(([first]) => sessions.length - first.at > MIN_LATER_SESSIONS)
    .map(([first, ...later]) => ({
      kind: kindOf({
        ...first.detail.claim,
        remedy: first.detail.claim.remedy?.doubtful ? undefined : first.detail.claim.remedy,
      }),
      cameBack: later.some(({ at, id }) => at > first.at && id !== first.id),
    }));
}

const pitfalls = process.argv.slice(2).flatMap(historiesIn).flatMap(pitfallsOf);
for (const [kind, ofKind] of groupBy(pitfalls, (pitfall) => pitfall.kind)) {
  const returns = ofKind.filter(({ cameBack }) => cameBack).length;
  console.log(`${kind}: ${returns} of ${ofKind.length}, ${(returns / ofKind.length).toFixed(2)}`);
}
