import { type Call, type Session, stepsOf } from '../../core/session.ts';
import { type Check, checkRunOf, covers } from './checks.ts';
import { editedFile } from './edits.ts';

/** A check's time in the red. */
export interface Incident {
  /** What failed: one check, or several when they ran as one line. */
  checks: Check[];
  /** The failed runs, in order. */
  failures: [Call, ...Call[]];
  edits: { file: string; call: Call }[];
  /** The run in which it passed. Absent when the session ended first. */
  pass?: Call;
}

const MAX_OPEN = 20;
const known = new WeakMap<Session, Incident[]>();

function follow(session: Session): Incident[] {
  const incidents: Incident[] = [];
  const open = new Map<Incident, Check[]>();
  for (const call of stepsOf(session, 'call')) {
    const file = editedFile(session, call);
    if (file) for (const incident of open.keys()) incident.edits.push({ file, call });
    const run = checkRunOf(call);
    if (!run) continue;
    const isRerun = (earlier: Check): boolean => run.checks.some((check) => covers(check, earlier));

    if (run.passed) {
      for (const [incident, waiting] of open) {
        const left = waiting.filter((check) => !isRerun(check));
        if (left.length > 0) open.set(incident, left);
        else if (open.delete(incident)) incident.pass = call;
      }
      continue;
    }
    const ongoing = [...open].find(([, waiting]) => waiting.some(isRerun));
    if (ongoing) ongoing[0].failures.push(call);
    else if (open.size < MAX_OPEN) {
      const incident: Incident = { checks: run.checks, failures: [call], edits: [] };
      incidents.push(incident);
      open.set(incident, run.checks);
    }
  }
  return incidents;
}

/** Every time that a check went red in a session, and what came of it. */
export function incidentsIn(session: Session): Incident[] {
  const incidents = known.get(session) ?? follow(session);
  known.set(session, incidents);
  return incidents;
}
