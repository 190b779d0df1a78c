// Preloaded into a process, to have it end by printing the most memory that it held, in MiB.
import { writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) process.on('exit', () => writeSync(1, `\n${process.resourceUsage().maxRSS / 1024}`));
