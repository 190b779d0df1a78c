import type { Finding } from '../core/finding.ts';
import type { ClaimedGotcha } from '../core/kinds/claim.ts';

/** The remedy that a detector saw to work, rather than only to come next. */
export function hasFirmRemedy({ detail }: Finding): boolean {
  const remedy = detail.kind === 'gotcha' ? (detail as ClaimedGotcha).claim?.remedy : undefined;
  return remedy !== undefined && !remedy.doubtful;
}

/** Whether a session is worth paying for. Its findings are asked for only when nothing cheaper decides. */
export function isEligible(
  { userMessages, corrections }: { userMessages: number; corrections: number },
  minMessages: number,
  findings: () => Finding[],
): boolean {
  if (userMessages >= minMessages || corrections > 0) return true;
  return findings().some((finding) => finding.detail.kind === 'episodic' || hasFirmRemedy(finding));
}
