import { AGENTS } from '../../agents/index.ts';
import { byFrequency, groupBy, sumOf } from '../../core/collections.ts';
import type { Gap } from '../../core/insights.ts';
import { CHECKING } from '../../core/kinds/workflow.ts';
import { type Evidence, isInUse, type Lesson } from '../../core/lesson.ts';
import type { TaskType } from '../../core/summary.ts';
import { clip, countOf } from '../../core/text.ts';
import { audienceOf, canRepeat, type SummarisedSession } from './history.ts';
import { successOf } from './shares.ts';

const MAX_EVIDENCE = 3;
const MAX_EXPLANATIONS_A_PROJECT = 3;
const MIN_TIMES_SAID = 3;
const MIN_CONFIDENCE = 0.7;

const mostFrequentFirst = (a: Lesson, b: Lesson): number => b.frequency - a.frequency;

export function repeatedExplanations(lessons: Lesson[]): Gap[] {
  const isRetyped = ({ kind, origin, frequency }: Lesson): boolean =>
    kind === 'semantic' && (origin === 'user' || origin === 'observed') && frequency >= MIN_TIMES_SAID;
  const retyped = lessons.filter((lesson) => canRepeat(lesson) && isRetyped(lesson)).sort(mostFrequentFirst);
  return [...groupBy(retyped, audienceOf)].flatMap(([project, group]) =>
    group.slice(0, MAX_EXPLANATIONS_A_PROJECT).map(({ id, text, frequency, status, evidence }) => ({
      kind: 'repeated-explanation',
      project,
      text: `You said the same thing in ${frequency} sessions${status === 'candidate' ? ', and it still awaits review' : ''}.`,
      evidence: evidence.slice(-MAX_EVIDENCE).reverse(),
      lessons: [id],
      suggestion: { kind: 'rule', name: `lesson-${id}`, text },
    })),
  );
}

/** Lessons that matter, because they come up, and that are in use although we are unsure of them. */
export function doubtfulLessons(lessons: Lesson[]): Gap[] {
  const doubtful = lessons.filter(
    (lesson) =>
      canRepeat(lesson) &&
      lesson.status === 'active' &&
      lesson.confidence < MIN_CONFIDENCE &&
      (lesson.frequency > 1 || lesson.uses > 0),
  );
  const [commonest] = doubtful.sort(mostFrequentFirst);
  if (!commonest) return [];
  const project = audienceOf(commonest);
  return [
    {
      kind: 'low-confidence',
      project: doubtful.every((lesson) => audienceOf(lesson) === project) ? project : null,
      text: `Confidence is under ${MIN_CONFIDENCE} in ${countOf(doubtful.length, 'active lesson')} that came up more than once. Confirm the commonest, or forget it.`,
      evidence: commonest.evidence.slice(-MAX_EVIDENCE).reverse(),
      lessons: doubtful.map(({ id }) => id),
      suggestion: { kind: 'rule', name: `lesson-${commonest.id}`, text: commonest.text },
    },
  ];
}

/** Looks for one kind of gap in one project's finished, interactive sessions, given latest first. */
type Finder = (sessions: SummarisedSession[], lessons: Lesson[]) => Omit<Gap, 'project'>[];

const MAX_TITLE_CHARS = 60;
const MIN_LATE_SESSIONS = 2;
const MIN_SUCCESS = 0.7;
const MIN_ESCALATIONS = 3;
const MIN_UNCOVERED = 5;

const ADVICE: Record<Exclude<TaskType, 'unknown'>, string> = {
  feature: 'agree on what counts as done, build it in steps that each pass the checks, and close every to-do',
  bug: 'reproduce the fault in a failing test, fix its cause, and run the checks',
  refactor: 'run the checks first, change one thing at a time, and run them after each',
  test: 'see each new test fail for the right reason, and then run the whole suite',
  docs: 'check every statement against the code, and run every command shown',
  research: 'agree on the question first, and answer it with the files and lines that show it',
  security: 'show the weakness in a test, close it, and look for the same weakness elsewhere',
};

function evidenceIn(sessions: SummarisedSession[], say: (session: SummarisedSession) => string): Evidence[] {
  return sessions
    .slice(0, MAX_EVIDENCE)
    .map((each) => ({ session: each.id, uuid: null, at: each.endedAt, quote: say(each) }));
}

const howItEnded = ({ summary }: SummarisedSession): string =>
  `"${clip(summary.title, MAX_TITLE_CHARS)}": ${summary.outcomeReason}`;

function byTaskType(sessions: SummarisedSession[]): [keyof typeof ADVICE, SummarisedSession[]][] {
  const groups = [...groupBy(sessions, ({ summary }) => summary.taskType)];
  return groups.flatMap(([taskType, group]) => (taskType === 'unknown' ? [] : [[taskType, group]]));
}

const lateCorrections: Finder = (sessions, lessons) => {
  const corrected = sessions.filter(({ summary }) => summary.corrections.afterDone.length > 0);
  if (corrected.length < MIN_LATE_SESSIONS) return [];
  const checks = lessons.find(
    ({ detail, status }) => detail.kind === 'procedural' && detail.name === CHECKING.name && isInUse(status),
  );
  const run = checks?.detail.kind === 'procedural' ? `\`${checks.detail.steps.join('`, `')}\`` : "the project's checks";
  return [
    {
      kind: 'late-corrections',
      text: `The work was corrected after it was called done in ${corrected.length} of ${countOf(sessions.length, 'session')}.`,
      evidence: corrected.flatMap(({ summary }) => summary.corrections.afterDone.slice(0, 1)).slice(0, MAX_EVIDENCE),
      lessons: checks ? [checks.id] : [],
      suggestion: {
        kind: 'rule',
        name: 'check-before-done',
        text: `Before calling work done, run ${run}, try the change as its user would, and say what was not tried.`,
      },
    },
  ];
};

const lowSuccess: Finder = (sessions) =>
  byTaskType(sessions).flatMap(([taskType, group]) => {
    const { count, total, rate } = successOf(group);
    if (rate === null || rate >= MIN_SUCCESS) return [];
    const unsuccessful = group.filter(({ summary }) => summary.outcome !== 'success' && summary.outcome !== 'unknown');
    return {
      kind: 'low-success',
      text: `Only ${count} of ${total} ${taskType} sessions with a known outcome succeeded.`,
      evidence: evidenceIn(unsuccessful, howItEnded),
      lessons: [],
      suggestion: { kind: 'skill', name: `${taskType}-work`, text: `For ${taskType} work: ${ADVICE[taskType]}.` },
    };
  });

const escalations: Finder = (sessions) => {
  const escalated = sessions.filter(({ summary }) => summary.outcome === 'escalated');
  if (escalated.length < MIN_ESCALATIONS) return [];
  return [
    {
      kind: 'escalations',
      text: `${escalated.length} of ${sessions.length} sessions ended with the work stopped or handed back.`,
      evidence: evidenceIn(escalated, howItEnded),
      lessons: [],
      suggestion: {
        kind: 'rule',
        name: 'agree-first',
        text: 'Before work of several steps, say what you will do and what you need from the user, and wait for a go-ahead.',
      },
    },
  ];
};

const isBuiltIn = (subagent: string): boolean => AGENTS.some(({ tools }) => tools.builtInSubagents.has(subagent));

function isUncovered({ summary: { domain, subagents, complexity } }: SummarisedSession): boolean {
  return domain === 'unknown' && complexity !== 'simple' && subagents.every(({ type }) => isBuiltIn(type));
}

const uncoveredTasks: Finder = (sessions) =>
  byTaskType(sessions.filter(isUncovered)).flatMap(([taskType, group]) => {
    if (group.length < MIN_UNCOVERED) return [];
    const files = byFrequency(group.flatMap(({ summary }) => summary.filesModified)).slice(0, MAX_EVIDENCE);
    const calls = sumOf(group, ({ summary }) => summary.activity.calls);
    const where = files.length > 0 ? `, most often in ${files.join(', ')}` : '';
    return {
      kind: 'uncovered-task',
      text: `${group.length} ${taskType} sessions, of ${countOf(calls, 'call')}, fit no known domain and used none of your subagents.`,
      evidence: evidenceIn(group, ({ summary }) => summary.title),
      lessons: [],
      suggestion: {
        kind: 'subagent',
        name: `${taskType}-specialist`,
        text: `Does this project's ${taskType} work${where}. It should ${ADVICE[taskType]}.`,
      },
    };
  });

export const SESSION_GAPS = [lateCorrections, lowSuccess, escalations, uncoveredTasks];
