import { agentNamed } from '../../agents/index.ts';
import { groupBy, sumOf, unique } from '../../core/collections.ts';
import { type Domain, domainOf } from '../../core/domain.ts';
import { type Call, type Session, type StepOf, stepsOf } from '../../core/session.ts';
import type { Activity, Complexity, LearningValue, SessionSummary, TaskType, Tokens } from '../../core/summary.ts';
import { similarity } from '../../core/terms.ts';
import { clip, oneLine } from '../../core/text.ts';
import { commandsOf, onlyReads } from '../../shell/commands.ts';
import { checkRunOf } from '../work/checks.ts';
import { isDocument } from '../work/edits.ts';
import { failed, wasRefused, worked } from '../work/failed.ts';
import { incidentsIn } from '../work/incidents.ts';
import { tallyOf } from './corrections.ts';
import { outcomeOf } from './outcome.ts';
import { accomplishedIn, unfinishedIn } from './progress.ts';
import { taskTypeOf } from './task-type.ts';
import { type Work, workOf } from './work.ts';

const MAX_SETBACKS = 200;
/** A recovery that takes longer than this owes little to what was said at the failure. */
const RECOVERY_CALLS = 5;
const MIN_LIKENESS = 0.3;
const COMPARED_CHARS = 300;

const isSetback = (call: Call): boolean => failed(call) || checkRunOf(call)?.passed === false;

function wordsOf({ input: { command, path, target } }: Call): Set<string> {
  return new Set((command ?? path ?? target ?? '').slice(0, COMPARED_CHARS).match(/[\p{L}\p{N}]+/gu));
}

function isRecovery(failure: Call, later: Call): boolean {
  if (later.tool !== failure.tool || !worked(later) || isSetback(later)) return false;
  const tried = wordsOf(failure);
  return tried.size === 0 || similarity(tried, wordsOf(later)) >= MIN_LIKENESS;
}

function setbacksIn(calls: StepOf<'call'>[]): SessionSummary['setbacks'] {
  const setbacks = [...groupBy(calls, ({ thread }) => thread).values()].flatMap((thread) =>
    thread.flatMap((call, index): [string, boolean][] => {
      if (!isSetback(call)) return [];
      const next = thread.slice(index + 1, index + 1 + RECOVERY_CALLS);
      return [[call.callId, next.some((later) => isRecovery(call, later))]];
    }),
  );
  return Object.fromEntries(setbacks.slice(0, MAX_SETBACKS));
}

const SIMPLE = { files: 2, calls: 25 };
const COMPLEX = { files: 10, calls: 120 };
const HIGH_LEARNING = 4;
const HARD_TO_UNDO = /(?:^|\/)(?:migrations?|migrate|terraform|k8s|helm)\/|\.tf$/;

function domainOfWork({ files, calls, request }: Work): Domain {
  // Notes are written beside work of any kind, and would outvote it.
  const code = files.filter((file) => !isDocument(file));
  const commands = calls.flatMap((call) => (onlyReads(call) ? [] : commandsOf(call).map(({ name }) => name)));
  return domainOf({ files: code.length > 0 ? code : files, commands: unique(commands), text: request });
}

/** By size. Complex work is critical when it is about security, or changes a schema or infrastructure. */
function complexityOf({ files, calls }: Work, taskType: TaskType): Complexity {
  if (calls.length === 0) return 'unknown';
  if (files.length <= SIMPLE.files && calls.length <= SIMPLE.calls) return 'simple';
  if (files.length < COMPLEX.files && calls.length < COMPLEX.calls) return 'moderate';
  return taskType === 'security' || files.some((file) => HARD_TO_UNDO.test(file)) ? 'critical' : 'complex';
}

/** By how much the session holds that can teach: corrections above all, then fixes, choices and failures. */
function learningValueOf({ session, calls, corrections, plans }: Work, failures: number): LearningValue {
  if (calls.length === 0 && corrections.length === 0) return stepsOf(session, 'reply').length > 0 ? 'low' : 'unknown';
  const hasChosen =
    plans.some(({ approved }) => approved) || stepsOf(session, 'words').some(({ question }) => question);
  const score =
    2 * corrections.length + Math.min(2, incidentsIn(session).length) + Number(hasChosen) + Math.min(2, failures / 3);
  if (score >= HIGH_LEARNING) return 'high';
  return score >= HIGH_LEARNING / 2 ? 'medium' : 'low';
}

const MAX_TITLE_CHARS = 100;
/** A longer silence is a break, of which only this much counts. */
const MAX_PAUSE_MS = 5 * 60_000;

function activeSecondsOf({ steps }: Session): number {
  const times = steps.flatMap(({ kind, at }) => (kind === 'usage' ? [] : Date.parse(at))).filter(Number.isFinite);
  times.sort((a, b) => a - b);
  const gaps = times.map((time, index) => time - (times[index - 1] ?? time));
  return Math.round(sumOf(gaps, (gap) => Math.min(gap, MAX_PAUSE_MS)) / 1000);
}

function subagentsOf({ session, calls }: Work): SessionSummary['subagents'] {
  const { defaultSubagent } = agentNamed(session.agent).tools;
  const launches = calls.filter((call) => call.action === 'delegate' && !wasRefused(call));
  return [...groupBy(launches, ({ input }) => input.target ?? defaultSubagent)].map(([type, runs]) => ({
    type,
    runs: runs.length,
    failures: runs.filter(failed).length,
  }));
}

function activityOf({ session, calls, commits }: Work): Activity {
  return {
    messages: stepsOf(session, 'words').length,
    calls: calls.length,
    commands: calls.filter(({ action }) => action === 'run').length,
    edits: calls.filter(({ action, result }) => action === 'edit' && result?.outcome === 'ok').length,
    failures: calls.filter(isSetback).length,
    interruptions: stepsOf(session, 'interrupt').length,
    commits: commits.length,
  };
}

function tokensOf(session: Session): Tokens {
  const usage = stepsOf(session, 'usage');
  const total = (field: keyof Tokens): number => sumOf(usage, (each) => each[field]);
  return {
    input: total('input'),
    output: total('output'),
    cacheRead: total('cacheRead'),
    cacheWrite: total('cacheWrite'),
  };
}

export function summarise(session: Session): SessionSummary {
  const work = workOf(session);
  const activity = activityOf(work);
  const taskType = taskTypeOf(work);
  const branch = session.steps.findLast((step) => step.branch && !step.sidechain)?.branch;
  return {
    title: clip(oneLine(stepsOf(session, 'title').at(-1)?.text ?? work.request), MAX_TITLE_CHARS),
    branch: branch === undefined || branch === 'HEAD' ? null : branch,
    accomplished: accomplishedIn(work),
    unfinished: unfinishedIn(work),
    filesModified: work.files,
    activeSeconds: activeSecondsOf(session),
    activity,
    setbacks: setbacksIn(work.calls),
    tokens: tokensOf(session),
    corrections: tallyOf(session.id, work.corrections),
    subagents: subagentsOf(work),
    taskType,
    domain: domainOfWork(work),
    complexity: complexityOf(work, taskType),
    ...outcomeOf(work, taskType),
    learningValue: learningValueOf(work, activity.failures),
  };
}
