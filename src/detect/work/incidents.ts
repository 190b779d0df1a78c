import { type Call, once, type Session, stepsOf } from '../../core/session.ts';
import { type CheckCommand, type CheckRun, checkRunOf, runsAllOf } from './checks.ts';
import { editOf, editsUnseen, type FileEdit } from './edits.ts';

/** One symptom of a check, from its first sight until the check passed. */
export interface Incident {
  failure: CheckRun;
  /** The runs that showed this symptom. */
  attempts: number;
  /** What changed between its last sight and the run that no longer showed it. */
  edits: FileEdit[];
  /** The last few files that the agent had changed before it appeared. */
  changedBefore: string[];
  /** The run with which the last of its checks passed. */
  passing?: Call;
}

interface Open extends Incident {
  /** The checks that have yet to pass. */
  waiting: CheckCommand[];
  /** The check has moved on to another symptom, so later edits are not about this one. */
  cleared: boolean;
}

const MAX_OPEN = 20;
const RECENT_EDITS = 3;

function follow(session: Session): Incident[] {
  const resolved: Incident[] = [];
  const changed: string[] = [];
  let open: Open[] = [];

  for (const call of stepsOf(session, 'call')) {
    const edit = editOf(session, call);
    if (edit) {
      changed.push(edit.file);
      for (const incident of open) if (!incident.cleared) incident.edits.push(edit);
    }
    // Whatever passes after this, the edits that we saw may not be why.
    if (open.length > 0 && editsUnseen(call)) open = open.filter(({ cleared }) => cleared);
    const run = checkRunOf(call);
    if (!run) continue;
    const isRerun = (earlier: CheckCommand): boolean => run.checks.some((check) => runsAllOf(check, earlier));

    if (run.passed) {
      for (const incident of open) incident.waiting = incident.waiting.filter((check) => !isRerun(check));
      resolved.push(...open.filter(({ waiting }) => waiting.length === 0).map((each) => ({ ...each, passing: call })));
      open = open.filter(({ waiting }) => waiting.length > 0);
    } else if (run.symptom) {
      const same = open.find(({ failure }) => failure.symptom?.text === run.symptom?.text);
      for (const incident of open) incident.cleared ||= incident.edits.length > 0 && incident.waiting.some(isRerun);
      if (same)
        Object.assign(same, { attempts: same.attempts + Number(same.edits.length > 0), edits: [], cleared: false });
      else {
        const changedBefore = changed.slice(-RECENT_EDITS);
        const fresh = { failure: run, attempts: 1, edits: [], changedBefore, waiting: run.checks, cleared: false };
        open = [...open.slice(1 - MAX_OPEN), fresh];
      }
    }
  }
  return resolved.filter(({ edits }) => edits.length > 0);
}

/** The failures that edits fixed: a check failed, files changed, and the same check passed. */
export const incidentsIn = once(follow);
