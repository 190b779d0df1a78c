/** What a checked proposal may do to the lessons that are already known. */

import type { Verdict } from '../../core/api/model.ts';
import type { Finding } from '../../core/finding.ts';
import { isInUse, isOpen } from '../../core/lesson.ts';
import {
  contradicts,
  isSameRule,
  isUsersOwn,
  type KnownLesson,
  resembles,
  restsOnWords,
  sharesEvidence,
} from '../known.ts';
import { dismissal, type Ruling } from '../ruling.ts';
import type { ItemContext } from './assessment.ts';

const DOUBTED_CONFIDENCE = 0.3;

export interface LessonUpdate extends Pick<Verdict, 'outcome' | 'reason'>, Omit<Ruling, 'verdict'> {
  lesson?: number;
}

export interface ProjectLessons {
  /** Every lesson of the project, whatever its status. */
  lessons: KnownLesson[];
  /** The keys by which a described finding would join a lesson. None for one that is worked out from sightings. */
  keysOf: (lesson: KnownLesson) => string[];
}

export const dropped = (reason: string, lesson?: number): LessonUpdate => ({ outcome: 'dropped', reason, lesson });
const known = ({ id }: KnownLesson): LessonUpdate => ({ outcome: 'known', reason: `#${id} covers it`, lesson: id });
const added = (finding: Finding): LessonUpdate => ({ outcome: 'active', reason: 'the trace bears it out', finding });
const updated = ({ id }: KnownLesson, how: string, finding: Finding): LessonUpdate => ({
  outcome: 'updated',
  reason: `it ${how} #${id}`,
  lesson: id,
  finding,
});
const doubted = (finding: Finding, reason: string): LessonUpdate => ({
  outcome: 'candidate',
  reason,
  finding: { ...finding, trusted: false, confidence: DOUBTED_CONFIDENCE },
});

/** What was only inferred may be taken away on any true citation, since that tells an agent nothing and can be undone. */
export function deletionOf(lesson: KnownLesson, { session, grounds }: ItemContext): LessonUpdate {
  const { id } = lesson;
  if (isUsersOwn(lesson)) return dropped(`#${id} is your own`, id);
  if (!isOpen(lesson.status)) return dropped(`#${id} is ${lesson.status}`, id);
  if (grounds.isPartlyInvented) return dropped('one of its quotes is not in the trace', id);
  const saidAt = grounds.words.find(({ step }) => step.at > lesson.lastSeen)?.step.at;
  if (saidAt && lesson.scope !== 'global') {
    const action = { type: 'retraction' as const, lesson: id, session: session.id, saidAt };
    return { outcome: 'deleted', reason: 'you took it back', lesson: id, action };
  }
  if (restsOnWords(lesson)) return dropped('it cites no later words of yours', id);
  const isWitness = lesson.evidence.some((evidence) => evidence.session === session.id);
  if (!isWitness && session.endedAt < lesson.lastSeen) return dropped(`#${id} was learned from later sessions`, id);
  const { verdict, action } = dismissal(lesson, { as: 'false' });
  return { outcome: 'deleted', reason: verdict.reason, lesson: id, action };
}

/** Rules merge by their words, and the other kinds by their keys. */
function merged(lesson: KnownLesson, finding: Finding, { keysOf }: ProjectLessons): LessonUpdate {
  if ('claim' in finding.detail) return updated(lesson, 'gives a remedy to', finding);
  const isSameIncident =
    lesson.kind === 'episodic' && lesson.evidence.some(({ session }) => session === finding.evidence.session);
  const isSameSource = isSameIncident || sharesEvidence(lesson, finding);
  // One sentence is one piece of evidence, however many read it.
  if (isSameSource && lesson.status !== 'candidate') return known(lesson);
  if (lesson.kind !== 'semantic') {
    const [key] = keysOf(lesson);
    return key === undefined ? known(lesson) : updated(lesson, 'revises', { ...finding, key });
  }
  return isSameRule(lesson, finding) ? updated(lesson, 'confirms', finding) : added(finding);
}

/** `target` is the lesson that the model means to update. `doubt` is why the finding cannot be trusted, if it cannot. */
export function changeFor(
  finding: Finding,
  { doubt, target }: { doubt?: string; target?: KnownLesson },
  memory: ProjectLessons,
  context: ItemContext,
): LessonUpdate {
  const isOfKind = ({ kind }: KnownLesson): boolean => kind === finding.detail.kind;
  const wouldJoin = (lesson: KnownLesson): boolean =>
    isOfKind(lesson) &&
    (isSameRule(lesson, finding) ||
      sharesEvidence(lesson, finding) ||
      (lesson.kind !== 'semantic' && memory.keysOf(lesson).includes(finding.key)));
  const kin = memory.lessons.filter(
    (lesson) => wouldJoin(lesson) || sharesEvidence(lesson, finding) || resembles(lesson, finding),
  );
  const rejected = kin.find(({ status, locked }) => status === 'rejected' && locked);
  if (rejected) return dropped(`you rejected #${rejected.id}`, rejected.id);
  const theirs = kin.find((lesson) => isUsersOwn(lesson) && isOpen(lesson.status));
  if (theirs) return known(theirs);
  const rival = memory.lessons.find(
    (lesson) => isUsersOwn(lesson) && isInUse(lesson.status) && (lesson === target || contradicts(lesson, finding)),
  );
  if (rival) return doubted(finding, `it would overrule your own #${rival.id}`);

  // A correction takes the lesson away, even where the new words have to await review. To repeat it corrects nothing.
  const isCorrection = target && isOfKind(target) && target.text !== finding.text && !isSameRule(target, finding);
  const action = isCorrection ? deletionOf(target, context).action : undefined;
  const isDescribed = !('claim' in finding.detail);
  if (doubt) {
    // What nothing bears out may only repeat what the agent was told, so it never adds to a lesson's evidence.
    const settled = kin.find((lesson) => !action || lesson !== target);
    const own = action ? { ...finding, key: `${finding.key} ${finding.id}` } : finding;
    const change = settled ? known(settled) : isDescribed ? doubted(own, doubt) : dropped(doubt);
    return action
      ? { ...change, outcome: 'updated', reason: `it ends #${action.lesson}, and ${change.reason}`, action }
      : change;
  }

  const twin = kin.find((lesson) => wouldJoin(lesson) && (lesson !== target || !action || !isDescribed));
  if (twin) return isUsersOwn(twin) ? known(twin) : merged(twin, finding, memory);
  if (!target || !action) return added(finding);
  const [key] = target.kind !== 'semantic' && kin.includes(target) ? memory.keysOf(target) : [];
  return key === undefined
    ? { ...updated(target, 'replaces', finding), action }
    : updated(target, 'revises', { ...finding, key });
}
