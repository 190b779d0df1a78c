import { localDayOf } from '../core/time.ts';
import type { EarlierSession } from '../recall/continuity.ts';
import { asCode, bullets, fileOf, inert, markdownSection } from './markdown.ts';

/** Where the last session left off: what the briefing ends with, uncut. */
export function progressOf(project: string, session: EarlierSession | undefined): string {
  const heading = `# Where ${inert(project)} left off`;
  if (!session) return fileOf([heading, '', 'No session has finished any work here yet.']);
  const { title, branch, accomplished, unfinished, filesModified, outcome, outcomeReason } = session.summary;
  const facts = [
    `Last session: ${localDayOf(session.endedAt)} (${session.id})`,
    branch && `Branch: ${asCode(branch)}`,
    title && `About: ${title}`,
    outcome !== 'unknown' && `Outcome: ${outcome}. ${outcomeReason}`,
  ];
  return fileOf([
    heading,
    '',
    ...bullets(facts.flatMap((fact) => fact || [])),
    ...markdownSection('## Accomplished', accomplished ? [inert(accomplished)] : []),
    ...markdownSection('## Unfinished', bullets(unfinished)),
    ...markdownSection('## Files modified', bullets(filesModified.map(asCode))),
  ]);
}
