// npm run bench -- [--history PROJECTS_FOLDER] [--only backfill|hooks|stalls|learning|folding|long|search|disk|idle|soak|watching] [--beside TOOL.json]
// docs/figures.md explains each figure, and the file that describes another tool.
import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { backfill } from './backfill.js';
import { disk } from './disk.js';
import { folding } from './folding.js';
import { ordinaryHistory } from './histories.js';
import { hooks } from './hooks.js';
import { idle, watching } from './idle.js';
import { learning } from './learning.js';
import { longSession } from './long-session.js';
import { search } from './search.js';
import { soak } from './soak.js';
import { stalls } from './stalls.js';

const SUITES = { backfill, hooks, stalls, learning, folding, long: longSession, search, disk, idle, soak, watching };
const { values } = parseArgs({
  options: { history: { type: 'string' }, only: { type: 'string' }, beside: { type: 'string' } },
});
if (values.only && !(values.only in SUITES)) throw new Error(`--only takes one of: ${Object.keys(SUITES).join(', ')}.`);
const peer = values.beside && JSON.parse(readFileSync(values.beside, 'utf8'));
const history = values.history ? resolve(values.history) : ordinaryHistory();

const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);

/** The target is either a `limit`, or so many `times` a `floor` that was measured in the same run. A row may have none. */
function report(name, { value, floor, times, limit = floor * times, theirs, unit = 'ms' }) {
  const amount = (number) =>
    number === undefined ? '' : `${Number(number.toPrecision(3)).toLocaleString('en-US')} ${unit}`;
  const ratio = floor ? ` (${(value / floor).toFixed(2)}×)` : '';
  row(
    name,
    `${amount(value)}${ratio}`,
    amount(floor),
    ...(Number.isNaN(limit) ? ['', ''] : [times ? `${times}×` : amount(limit), value <= limit ? 'yes' : '**no**']),
    ...(peer ? [amount(theirs)] : []),
  );
}

console.log(`Node ${process.versions.node} on ${process.platform}, ${cpus().length} × ${cpus()[0].model}\n`);
row('Work', 'Measured', 'Floor', 'Target', 'Met', ...(peer ? [peer.name] : []));
row('---', '--:', '--:', '--:', '---', ...(peer ? ['--:'] : []));
for (const suite of values.only ? [SUITES[values.only]] : Object.values(SUITES)) await suite({ history, peer, report });
