import { agentNamed } from '../../agents/index.ts';
import { groupBy, sumOf } from '../../core/collections.ts';
import { type Session, stepsOf } from '../../core/session.ts';
import type { Activity, SessionSummary, Tokens } from '../../core/summary.ts';
import { clip, oneLine } from '../../core/text.ts';
import { failed, wasRefused } from '../work/failed.ts';
import { tallyOf } from './corrections.ts';
import { complexityOf, domainOfWork, learningValueOf } from './grades.ts';
import { outcomeOf } from './outcome.ts';
import { accomplishedIn, unfinishedIn } from './progress.ts';
import { isSetback, setbacksIn } from './setbacks.ts';
import { taskTypeOf } from './task-type.ts';
import { type Work, workOf } from './work.ts';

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
