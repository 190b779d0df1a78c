// Fails when a room imports from one above it, or when a pure room reaches for the clock, disk, database or network.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';

const ROOMS =
  'cli web setup server daemon reflect store home render recall memory guard detect transcript shell core'.split(' ');
const FIRST_PURE = ROOMS.indexOf('render');
const PURE_PACKAGES = new Set(['zod', 'unbash', 'picomatch', 'stemmer', 'fastest-levenshtein', 'diff', 'node:crypto']);
const IMPORT = /(?:^(?:import|export|\})(?: [^'\n]*)? from |^import |\bimport\()'([^']+)'/gm;
const IMPURE = /\bDate\.now\(|\bnew Date\(\)|\bMath\.random\(|\brandomUUID\(|\bprocess\.env\b|\bperformance\.now\(/;
const SQL = /['"`]\s*(?:SELECT\s[^]{0,200}\sFROM|INSERT INTO|DELETE FROM|CREATE TABLE)\s/;

function faultsIn(file, source) {
  const room = file.split('/')[0];
  const level = ROOMS.indexOf(room);
  if (level < 0) return [`is in no known room`];
  const faults = [];
  for (const [, target] of source.matchAll(IMPORT)) {
    const other = target.startsWith('.') ? posix.join(posix.dirname(file), target).split('/')[0] : undefined;
    if (other && ROOMS.indexOf(other) < level) faults.push(`imports ${target}, from a room above ${room}/`);
    if (other && room === 'web' && other !== 'web' && other !== 'core')
      faults.push(`imports ${target}, but web/ may import only core/`);
    if (!other && level >= FIRST_PURE && !PURE_PACKAGES.has(target))
      faults.push(`imports ${target}, but ${room}/ is pure`);
  }
  if (level >= FIRST_PURE && IMPURE.test(source)) faults.push(`uses ${IMPURE.exec(source)[0]}, but ${room}/ is pure`);
  if (room !== 'store' && SQL.test(source)) faults.push('holds SQL, which belongs in store/');
  return faults;
}

const root = process.argv[2] ?? 'src';
const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((file) => /\.tsx?$/.test(file));
const faults = files.flatMap((file) =>
  faultsIn(file, readFileSync(join(root, file), 'utf8')).map((fault) => `${root}/${file} ${fault}`),
);
console.log(faults.length > 0 ? faults.join('\n') : `Imports point down in all ${files.length} source files.`);
process.exitCode = faults.length > 0 ? 1 : 0;
