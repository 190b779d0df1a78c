import { unique } from '../core/collections.ts';
import { evidenceOf, type Finding } from '../core/finding.ts';
import type { Episode } from '../core/kinds/episode.ts';
import { MAX_LESSON_CHARS } from '../core/lesson.ts';
import type { Session } from '../core/session.ts';
import { clip, oneLine } from '../core/text.ts';
import { type Incident, incidentsIn } from './work/incidents.ts';

const MAX_FIXES = 5;
const MAX_FILES = 4;

function fixOf(session: Session, { checks, failures: [failure], edits, pass }: Incident): Finding<Episode> | [] {
  const files = unique(edits.map(({ file }) => file));
  const line = failure.result?.output.split('\n').find((each) => /error|FAIL|:\d+:\d+/i.test(each));
  if (!pass || !line || files.length === 0 || files.length > MAX_FILES) return [];
  const commands = unique(checks.map(({ name }) => name));
  const symptom = clip(oneLine(line), 120);
  const incident = `\`${commands.join(' && ')}\` failed with "${symptom}"`;
  const resolution = `Fixed in ${files.join(', ')}`;
  return {
    id: `fix:${failure.id}`,
    key: symptom.replace(/\d+/g, '0'),
    origin: 'observed',
    scope: 'project',
    text: clip(`${incident}. ${resolution}.`, MAX_LESSON_CHARS),
    trusted: true,
    confidence: 0.7,
    detail: { kind: 'episodic', incident, context: '', resolution, severity: 'low' },
    evidence: evidenceOf(session.id, failure, line),
    events: [failure.id, ...edits.map(({ call }) => call.id)],
    files,
    commands,
  };
}

/** Failures that an edit fixed: a check failed, files changed, and the same check passed. */
export function fixesIn(session: Session): Finding<Episode>[] {
  if (session.headless) return [];
  return incidentsIn(session)
    .flatMap((incident) => fixOf(session, incident))
    .slice(0, MAX_FIXES);
}
