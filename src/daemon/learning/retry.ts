import { redact } from '../../core/redact.ts';
import type { Job } from '../../store/jobs.ts';
import type { Runtime } from '../runtime.ts';

const MAX_ATTEMPTS = 5;
const FIRST_DELAY_MS = 60_000;

/** Keeps a failed job, and tries it again ever more slowly. After the last attempt it waits for a new cause. */
export function failJob({ store, log, now }: Runtime, job: Job, error: string): void {
  const isLastAttempt = job.attempts + 1 >= MAX_ATTEMPTS;
  store.jobs.fail(job, redact(error), isLastAttempt ? Infinity : now() + FIRST_DELAY_MS * 4 ** job.attempts);
  log(`The ${job.type} job for ${job.subject} failed: ${error}`);
}
