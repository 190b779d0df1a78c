/** What a checked proposal may do to the lessons that are already known. */
import type { Verdict } from '../../core/api/model.ts';
import type { Finding } from '../../core/finding.ts';
import type { EntryOf } from '../../core/journal.ts';
import { isInUse } from '../../core/lesson.ts';
import { isOneOff, relate, ruleKey } from '../../core/statement.ts';
import { termsOf } from '../../core/terms.ts';
import { comparable } from '../../detect/grounds.ts';
import { isQuestion } from '../../detect/rules/clause.ts';
import { sentencesOf } from '../../detect/rules/sentences.ts';
import { turnsOf } from '../../detect/rules/turns.ts';
import type { Cited } from './citations.ts';
import { contradicts, isOpen, isSameRule, type Known, resembles, sharesEvidence } from './known.ts';
import type { Setting } from './reading.ts';

const DOUBTED_CONFIDENCE = 0.3;

export interface Change extends Pick<Verdict, 'outcome' | 'reason'> {
  lesson?: number;
  finding?: Finding;
  retraction?: Omit<EntryOf<'retraction'>, 'id' | 'at'>;
}

export interface Memory {
  /** Every lesson of the project, whatever its status. */
  lessons: Known[];
  /** The keys by which a described finding would join a lesson. None for one that is worked out from sightings. */
  keysOf: (lesson: Known) => string[];
}

export const dropped = (reason: string, lesson?: number): Change => ({ outcome: 'dropped', reason, lesson });
const known = ({ id }: Known): Change => ({ outcome: 'known', reason: `#${id} covers it`, lesson: id });
const added = (finding: Finding): Change => ({ outcome: 'active', reason: 'the trace bears it out', finding });
const updated = ({ id }: Known, how: string, finding: Finding): Change => ({
  outcome: 'updated',
  reason: `it ${how} #${id}`,
  lesson: id,
  finding,
});
const doubted = (finding: Finding, reason: string): Change => ({
  outcome: 'candidate',
  reason,
  finding: { ...finding, trusted: false, confidence: DOUBTED_CONFIDENCE },
});

/** The cited words that can take a lesson back: typed since it was last seen, about it, and meant to last. */
function wordsAgainst(lesson: Known, { session, grounds }: Setting): Cited | undefined {
  const terms = new Set(termsOf(lesson.text));
  const isAgainst = (sentence: string): boolean =>
    !isQuestion(sentence) &&
    !isOneOff(sentence) &&
    relate(sentence, lesson.text) !== 'same' &&
    termsOf(sentence).some((term) => terms.has(term));

  return grounds.words.find(({ step, quote }) => {
    const prose = turnsOf(session).find((turn) => turn.step === step)?.prose;
    if (!prose || prose.isDocument || step.at <= lesson.lastSeen) return false;
    const isQuoted = (sentence: string): boolean =>
      comparable(sentence).includes(comparable(quote)) || comparable(quote).includes(comparable(sentence));
    return prose.lines
      .flatMap(({ text }) => sentencesOf(text))
      .some((sentence) => isQuoted(sentence) && isAgainst(sentence));
  });
}

export function deletionOf(lesson: Known, setting: Setting): Change {
  const { id } = lesson;
  if (lesson.locked || lesson.origin === 'user') return dropped(`#${id} is your own`, id);
  if (lesson.scope === 'global') return dropped(`#${id} holds for other projects too`, id);
  if (!isOpen(lesson)) return dropped(`#${id} is ${lesson.status}`, id);
  const against = setting.grounds.isPartlyInvented ? undefined : wordsAgainst(lesson, setting);
  if (!against) return dropped('it cites no later words of yours about it', id);
  const retraction = { type: 'retraction' as const, lesson: id, session: setting.session.id, saidAt: against.step.at };
  return { outcome: 'deleted', reason: 'you took it back', lesson: id, retraction };
}

/** Rules merge by their words, and the other kinds by their keys. */
function merged(lesson: Known, finding: Finding, { keysOf }: Memory): Change {
  if ('sighting' in finding.detail) return updated(lesson, 'gives a remedy to', finding);
  const isSameIncident =
    lesson.kind === 'episodic' && lesson.evidence.some(({ session }) => session === finding.evidence.session);
  const isSameSource = isSameIncident || sharesEvidence(lesson, finding);
  // One sentence is one piece of evidence, however many read it.
  if (isSameSource && lesson.status !== 'candidate') return known(lesson);
  if (lesson.kind !== 'semantic') {
    const [key] = keysOf(lesson);
    return key === undefined ? known(lesson) : updated(lesson, 'revises', { ...finding, key });
  }
  if (isSameRule(lesson, finding)) return updated(lesson, 'confirms', finding);
  // A detector's candidate is a clause of the very sentence that was checked.
  const isTyped = isSameSource && lesson.origin === 'user' && lesson.evidence.length === 1;
  return isTyped
    ? updated(lesson, 'confirms', { ...finding, text: lesson.text, key: ruleKey(lesson.text) })
    : added(finding);
}

/** `target` is the lesson that the model means to update. `doubt` is why the finding cannot be trusted, if it cannot. */
export function changeFor(
  finding: Finding,
  { doubt, target }: { doubt?: string; target?: Known },
  memory: Memory,
  setting: Setting,
): Change {
  const isOfKind = ({ kind }: Known): boolean => kind === finding.detail.kind;
  const wouldJoin = (lesson: Known): boolean =>
    isOfKind(lesson) &&
    (isSameRule(lesson, finding) ||
      sharesEvidence(lesson, finding) ||
      (lesson.kind !== 'semantic' && memory.keysOf(lesson).includes(finding.key)));
  const kin = memory.lessons.filter(
    (lesson) => wouldJoin(lesson) || sharesEvidence(lesson, finding) || resembles(lesson, finding),
  );
  const rejected = kin.find(({ status }) => status === 'rejected');
  if (rejected) return dropped(`you rejected #${rejected.id}`, rejected.id);

  // What nothing bears out may only repeat what the agent was told, so it never adds to a lesson's evidence.
  const settled = kin.find((lesson) => doubt !== undefined || (lesson.locked && isOpen(lesson)));
  if (settled) return known(settled);
  if (doubt) return 'sighting' in finding.detail ? dropped(doubt) : doubted(finding, doubt);
  const rival = memory.lessons.find(
    (lesson) => lesson.locked && isInUse(lesson.status) && (lesson === target || contradicts(lesson, finding)),
  );
  if (rival) return doubted(finding, `it would overrule your own #${rival.id}`);

  const twin = kin.find(wouldJoin);
  if (twin) return twin.locked ? known(twin) : merged(twin, finding, memory);
  if (!target || !isOfKind(target) || 'sighting' in finding.detail) return added(finding);
  if (target.kind !== 'semantic' && !target.locked && kin.includes(target)) return merged(target, finding, memory);
  const { retraction } = deletionOf(target, setting);
  return retraction ? { ...updated(target, 'replaces', finding), retraction } : added(finding);
}
