import { pathToFileURL } from 'node:url';
import { multiplied } from './histories.js';
import { BIN, inTurns, pathTo, sandbox, sandboxWithCopy, timed } from './measure.js';

const PEAK = ['--import', pathToFileURL(pathTo('floors/peak.js')).href];
const LEARN = ['learn'];
/** With no daemon, the first search fills the index. */
const SEARCH = ['query', '--all', 'test'];

const run = (box, args, flags = []) => timed(box, [process.execPath, ...flags, BIN, ...args]);

export function backfill({ history, peer, report }) {
  let box;
  const [learned, searched, floor, theirs] = inTurns(5, [
    () => run((box = sandbox(history)), LEARN),
    () => run(box, SEARCH),
    () => timed(sandbox(), [process.execPath, pathTo('floors/parse.js'), history]),
    ...(peer?.backfill ? [() => timed(sandboxWithCopy(history), ['sh', '-c', peer.backfill])] : []),
  ]);
  report('learn, until its findings are shown', { value: learned, floor, times: 3 });
  report('… with the search index complete', {
    value: learned + searched,
    floor: theirs,
    times: theirs && 0.7,
    theirs,
  });

  box = sandbox(multiplied(history, 10));
  const runs = [LEARN, SEARCH].map((args) => run(box, args, PEAK));
  const peak = Math.max(...runs.map(({ stdout }) => Number(stdout.split('\n').at(-1))));
  report('learn, ten times that history', { value: runs[0].milliseconds, floor: learned, times: 11 });
  report('… its peak memory, or that of indexing', { value: peak, limit: 250, unit: 'MiB' });
}
