import { pathToFileURL } from 'node:url';
import { multiplied } from './histories.js';
import { BIN, inTurns, pathTo, sandbox, sandboxWithCopy, timed } from './measure.js';

const PEAK = ['--import', pathToFileURL(pathTo('floors/peak.js')).href];

export function backfill({ history, peer, report }) {
  const learn = (projects, flags = []) => timed(sandbox(projects), [process.execPath, ...flags, BIN, 'learn']);
  const [ours, floor, theirs] = inTurns(5, [
    () => learn(history),
    () => timed(sandbox(), [process.execPath, pathTo('floors/parse.js'), history]),
    ...(peer?.backfill ? [() => timed(sandboxWithCopy(history), ['sh', '-c', peer.backfill])] : []),
  ]);
  report('learn, whole process', { value: ours, floor, times: 3, theirs });

  const { milliseconds, stdout } = learn(multiplied(history, 10), PEAK);
  report('learn, ten times that history', { value: milliseconds, floor: ours, times: 11 });
  report('… its peak memory', { value: Number(stdout.split('\n').at(-1)), limit: 250, unit: 'MiB' });
}
