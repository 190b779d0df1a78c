import { unique } from '../../core/collections.ts';
import { type Domain, domainOf } from '../../core/domain.ts';
import { stepsOf } from '../../core/session.ts';
import type { Complexity, LearningValue, TaskType } from '../../core/summary.ts';
import { commandsOf, onlyReads } from '../../shell/commands.ts';
import { isDocument } from '../work/edits.ts';
import { incidentsIn } from '../work/incidents.ts';
import type { Work } from './work.ts';

const SIMPLE = { files: 2, calls: 25 };
const COMPLEX = { files: 10, calls: 120 };
const HIGH_LEARNING = 4;
const HARD_TO_UNDO = /(?:^|\/)(?:migrations?|migrate|terraform|k8s|helm)\/|\.tf$/;

export function domainOfWork({ files, calls, request }: Work): Domain {
  // Notes are written beside work of any kind, and would outvote it.
  const code = files.filter((file) => !isDocument(file));
  const commands = calls.flatMap((call) => (onlyReads(call) ? [] : commandsOf(call).map(({ name }) => name)));
  return domainOf({ files: code.length > 0 ? code : files, commands: unique(commands), text: request });
}

/** By size. Complex work is critical when it is about security, or changes a schema or infrastructure. */
export function complexityOf({ files, calls }: Work, taskType: TaskType): Complexity {
  if (calls.length === 0) return 'unknown';
  if (files.length <= SIMPLE.files && calls.length <= SIMPLE.calls) return 'simple';
  if (files.length < COMPLEX.files && calls.length < COMPLEX.calls) return 'moderate';
  return taskType === 'security' || files.some((file) => HARD_TO_UNDO.test(file)) ? 'critical' : 'complex';
}

/** By how much the session holds that can teach: corrections above all, then fixes, choices and failures. */
export function learningValueOf({ session, calls, corrections, plans }: Work, failures: number): LearningValue {
  if (calls.length === 0 && corrections.length === 0) return stepsOf(session, 'reply').length > 0 ? 'low' : 'unknown';
  const hasChosen =
    plans.some(({ approved }) => approved) || stepsOf(session, 'words').some(({ question }) => question);
  const score =
    2 * corrections.length + Math.min(2, incidentsIn(session).length) + Number(hasChosen) + Math.min(2, failures / 3);
  if (score >= HIGH_LEARNING) return 'high';
  return score >= HIGH_LEARNING / 2 ? 'medium' : 'low';
}
