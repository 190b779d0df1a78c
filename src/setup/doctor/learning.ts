// Checks of what the daemon says about its own work.

import { resolve } from 'node:path';
import { foldersText } from '../../core/agent-words.ts';
import type { Checkup, DaemonStatus } from '../../core/api/daemon.ts';
import { countOf } from '../../core/text.ts';
import { localMinuteOf } from '../../core/time.ts';
import { statOf } from '../../home/files.ts';
import type { Home } from '../../home/paths.ts';
import { type CheckResult, failure, INSTALL, ok, RESTART, warning } from './result.ts';

/** A hook that the user interrupts loses its reply, so a few may be missing. */
const LEAST_SHARE_ARRIVED = 0.8;

export const damagedDatabase = ({ database }: Home): CheckResult =>
  failure(
    `${database} is damaged.`,
    'It is about to be set aside, and replaced by its last backup. Run `saidonce doctor` again.',
  );

export function checkDatabase(home: Home, { isSound }: Checkup): CheckResult {
  const megabytes = ((statOf(home.database)?.size ?? 0) / 1e6).toFixed(1);
  return isSound ? ok(`sound, ${megabytes} MB`) : damagedDatabase(home);
}

/** `expected` is the folder of transcripts that the daemon has to have as its own. */
export function checkReading(
  expected: string | undefined,
  status: DaemonStatus,
  { unread }: Checkup,
  isBusy: boolean,
): CheckResult {
  const { transcripts, lastReadAt, daemon } = status;
  if (expected && transcripts !== expected)
    return failure(`The daemon reads ${transcripts}, but Claude Code here writes to ${expected}.`, INSTALL);
  const last = lastReadAt ? `last at ${localMinuteOf(lastReadAt)}` : 'nothing yet';
  if (unread === 0) return ok(`${last}, from ${foldersText(status)}`);
  const behind = `Behind by ${countOf(unread, 'transcript')}; it read ${last}.`;
  if (isBusy) return warning(behind, 'It is catching up now. `saidonce learn` shows how far it has got.');
  return failure(behind, daemon ? RESTART : 'Run `saidonce start`.');
}

export function checkSkipped({ skippedLines, skipped, transcripts }: DaemonStatus): CheckResult {
  if (skippedLines === 0) return ok('none');
  const first = skipped.find(({ path }) => statOf(resolve(transcripts, path)));
  const lines = countOf(skippedLines, 'line');
  if (!first)
    return warning(
      `${lines} could not be read.`,
      'The transcripts that `saidonce status` lists are gone, so there is nothing to mend.',
    );
  // What a crash tore cannot be mended, so it must not fail every later check-up.
  return warning(
    `${lines} could not be read, the first in ${resolve(transcripts, first.path)} (${first.reason}).`,
    'All that was whole was read, so nothing needs doing. `saidonce status` lists the files.',
  );
}

export function checkJobs(home: Home, { failedJobs, jobFailures: [first] }: DaemonStatus): CheckResult {
  if (!first) return ok('none has failed');
  return failure(
    `${countOf(failedJobs, 'job')} failed. The ${first.type} job for ${first.subject}: ${first.error}`,
    `They are kept, and tried again. ${home.log} has each failure.`,
  );
}

export const checkFaults = (home: Home, { faults }: DaemonStatus): CheckResult =>
  faults.length === 0 ? ok('none') : failure(faults.join(' '), `Each ends once its cause is mended. See ${home.log}.`);

export function checkSpending({ model }: DaemonStatus): CheckResult {
  if (!model) return ok('nothing: no model is on');
  const { name, spentToday, dailyCap, queued, lastFailure } = model;
  const spent = `$${spentToday.toFixed(2)} of $${dailyCap.toFixed(2)} today, on ${name}`;
  if (lastFailure) return failure(`${spent}. The last call failed: ${lastFailure.message}`, 'Run `saidonce model`.');
  if (!model.capReached || queued === 0) return ok(spent);
  return failure(
    `${spent}, so reflection on ${countOf(queued, 'session')} has to wait.`,
    'Wait until tomorrow, or raise the cap with `saidonce model enable --cap DOLLARS`.',
  );
}

export function checkArrivals({ deliveries: { sent, arrived } }: Checkup): CheckResult {
  if (sent === 0) return ok('no session has been told a lesson yet');
  const detail = `${arrived} of the last ${countOf(sent, 'reply', 'replies')} with lessons can be seen in the transcripts`;
  return arrived >= sent * LEAST_SHARE_ARRIVED
    ? ok(detail)
    : failure(
        `Only ${detail}.`,
        'See that your shell prints nothing as it starts, which would spoil the replies. `claude --debug` shows what becomes of each.',
      );
}
