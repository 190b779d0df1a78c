import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { backupPath } from '../src/store/backup.ts';
import { BIN, sandbox, serve, timed, until } from './measure.js';

/** 300 MB for 538 MB of transcripts. */
const SHARE = 0.557;

const megabytesIn = (folder, isCounted = () => true) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter(isCounted)
    .map((name) => statSync(join(folder, name)))
    .reduce((sum, stats) => sum + (stats.isFile() ? stats.size / 1e6 : 0), 0);

/** The home of a running daemon at its largest: all is indexed and backed up, and nothing is thinned before a day is over. */
export async function disk({ history, report }) {
  const box = sandbox(history);
  timed(box, [process.execPath, BIN, 'learn']);
  const daemon = await serve(box);
  await until(() => existsSync(backupPath(box.home.database)));
  await until(async () => (await daemon.call('GET /v1/history?q=')).unindexed === 0);
  await daemon.call('POST /v1/sync', {});
  const floor = megabytesIn(history, (name) => name.endsWith('.jsonl'));
  report('Disk, with index, log and backup', { value: megabytesIn(box.home.folder), floor, times: SHARE, unit: 'MB' });
  await daemon.stop();
}
