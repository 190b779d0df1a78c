import { agentNamed } from '../../agents/index.ts';
import { groupBy } from '../../core/collections.ts';
import { type Domain, domainOf } from '../../core/domain.ts';
import { allSteps, type Call, type Course, callsIn, type Step, stepsOf, threadsOf } from '../../core/session.ts';
import type { Activity, Complexity, LearningValue, SessionSummary, TaskType, Tokens } from '../../core/summary.ts';
import { similarity } from '../../core/terms.ts';
import { clip, oneLine } from '../../core/text.ts';
import { distinct, follow, listOf } from '../../core/views.ts';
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

const callsByThread = threadsOf(callsIn);
const setbacksOfThread = listOf(callsIn, (call, look): [string, boolean][] | undefined =>
  isSetback(call) ? [[call.callId, look.ahead(RECOVERY_CALLS).some((later) => isRecovery(call, later))]] : undefined,
);

function setbacksIn(session: Course): SessionSummary['setbacks'] {
  const setbacks: [string, boolean][] = [];
  for (const thread of callsByThread(session)) {
    if (setbacks.length < MAX_SETBACKS)
      setbacks.push(...setbacksOfThread(thread).slice(0, MAX_SETBACKS - setbacks.length));
  }
  return Object.fromEntries(setbacks);
}

const SIMPLE = { files: 2, calls: 25 };
const COMPLEX = { files: 10, calls: 120 };
const HIGH_LEARNING = 4;
const HARD_TO_UNDO = /(?:^|\/)(?:migrations?|migrate|terraform|k8s|helm)\/|\.tf$/;

const commandsIn = distinct(
  listOf(callsIn, (call) => (onlyReads(call) ? undefined : commandsOf(call).map(({ name }) => name))),
);

function domainOfWork({ session, files, request }: Work): Domain {
  // Notes are written beside work of any kind, and would outvote it.
  const code = files.filter((file) => !isDocument(file));
  return domainOf({ files: code.length > 0 ? code : files, commands: commandsIn(session), text: request });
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

/** A time of work without a break. */
interface Span {
  from: number;
  to: number;
}

/** Times may run backwards, so spans may overlap. */
const spansIn = follow<Course, Step, Span | undefined, Span>(allSteps, undefined, (span, { kind, at }, look) => {
  const time = kind === 'usage' ? Number.NaN : Date.parse(at);
  if (Number.isNaN(time)) return span;
  if (span && time >= span.from && time <= span.to + MAX_PAUSE_MS)
    return time > span.to ? { from: span.from, to: time } : span;
  if (span) look.give(span);
  return { from: time, to: time };
});

function activeSecondsOf(session: Course): number {
  const { given, state } = spansIn(session);
  const spans = state ? [...given, state].sort((a, b) => a.from - b.from) : [];
  let [active, reached] = [0, spans[0]?.from ?? 0];
  for (const { from, to } of spans) {
    active += Math.min(Math.max(from - reached, 0), MAX_PAUSE_MS) + Math.max(to - Math.max(from, reached), 0);
    reached = Math.max(reached, to);
  }
  return Math.round(active / 1000);
}

const launchesIn = listOf(callsIn, (call) => (call.action === 'delegate' && !wasRefused(call) ? call : undefined));

function subagentsOf({ session }: Work): SessionSummary['subagents'] {
  const { defaultSubagent } = agentNamed(session.agent).tools;
  const launches = launchesIn(session);
  return [...groupBy(launches, ({ input }) => input.target ?? defaultSubagent)].map(([type, runs]) => ({
    type,
    runs: runs.length,
    failures: runs.filter(failed).length,
  }));
}

const counted = follow(callsIn, { commands: 0, edits: 0, failures: 0 }, (counts, call) => ({
  commands: counts.commands + Number(call.action === 'run'),
  edits: counts.edits + Number(call.action === 'edit' && call.result?.outcome === 'ok'),
  failures: counts.failures + Number(isSetback(call)),
}));

function activityOf({ session, calls, commits }: Work): Activity {
  return {
    messages: stepsOf(session, 'words').length,
    calls: calls.length,
    ...counted(session).state,
    interruptions: stepsOf(session, 'interrupt').length,
    commits: commits.length,
  };
}

const tokensUsed = follow(
  (session: Course) => stepsOf(session, 'usage'),
  { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
  (total, usage): Tokens => ({
    input: total.input + usage.input,
    output: total.output + usage.output,
    cacheRead: total.cacheRead + usage.cacheRead,
    cacheWrite: total.cacheWrite + usage.cacheWrite,
  }),
);

const lastBranch = follow(allSteps, '', (last, { branch, sidechain }) => (branch && !sidechain ? branch : last));

export function summarise(session: Course): SessionSummary {
  const work = workOf(session);
  const activity = activityOf(work);
  const taskType = taskTypeOf(work);
  const branch = lastBranch(session).state;
  return {
    title: clip(oneLine(stepsOf(session, 'title').at(-1)?.text ?? work.request), MAX_TITLE_CHARS),
    branch: branch === '' || branch === 'HEAD' ? null : branch,
    accomplished: accomplishedIn(work),
    unfinished: unfinishedIn(work),
    filesModified: work.files,
    activeSeconds: activeSecondsOf(session),
    activity,
    setbacks: setbacksIn(session),
    tokens: tokensUsed(session).state,
    corrections: tallyOf(session.id, work.corrections),
    subagents: subagentsOf(work),
    taskType,
    domain: domainOfWork(work),
    complexity: complexityOf(work, taskType),
    ...outcomeOf(work, taskType),
    learningValue: learningValueOf(work, activity.failures),
  };
}
