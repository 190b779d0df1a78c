import { lastOf } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import type { Detail } from '../core/lesson.ts';
import type { Draft } from './draft.ts';

/** A draft in the words of its latest trusted finding, which stays out of the briefing. */
export function draftOfLatest<Of extends Detail>(findings: [Finding<Of>, ...Finding<Of>[]]): Draft<Of> {
  const { origin, scope, text, trusted, confidence, detail, facts } =
    findings.findLast((finding) => finding.trusted) ?? lastOf(findings);
  return { findings, origin, scope, text, trusted, confidence, detail, facts, rank: 0 };
}
