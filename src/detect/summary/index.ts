import { byFrequency, groupBy, sumOf, unique } from '../../core/collections.ts';
import { domainOf } from '../../core/domain.ts';
import { type Call, type Session, stepsOf } from '../../core/session.ts';
import type { SessionSummary } from '../../core/summary.ts';
import { clip, countOf, oneLine } from '../../core/text.ts';
import { isEditTool, isShellTool, isSubagentTool } from '../../core/tools.ts';
import { editedFile } from '../work/edits.ts';
import { incidentsIn } from '../work/incidents.ts';
import { failed } from '../work/outcome.ts';
import { plansIn } from '../work/plans.ts';
import { commitsIn } from './commits.ts';
import { correctionsIn } from './corrections.ts';
import { taskTypeOf } from './task-type.ts';
import { todosAfter } from './todos.ts';

const MAX_PAUSE_MS = 5 * 60_000;

function activeSecondsOf({ steps }: Session): number {
  const times = steps.map(({ at }) => Date.parse(at)).filter(Number.isFinite);
  times.sort((a, b) => a - b);
  const gaps = times.map((time, index) => time - (times[index - 1] ?? time));
  return Math.round(sumOf(gaps, (gap) => Math.min(gap, MAX_PAUSE_MS)) / 1000);
}

function subagentsOf(calls: Call[]): SessionSummary['subagents'] {
  const launches = calls.filter(({ tool }) => isSubagentTool(tool));
  return [...groupBy(launches, ({ input }) => input.target ?? 'general-purpose')].map(([type, runs]) => ({
    type,
    runs: runs.length,
    failures: runs.filter(failed).length,
  }));
}

export function summarise(session: Session): SessionSummary {
  const calls = stepsOf(session, 'call');
  const words = stepsOf(session, 'words');
  const usage = stepsOf(session, 'usage');
  const files = byFrequency(calls.flatMap((call) => editedFile(session, call) ?? []));
  const commits = commitsIn(calls);
  const todos = todosAfter(calls);
  const corrections = correctionsIn(session);
  const red = unique(incidentsIn(session).flatMap(({ pass, checks }) => (pass ? [] : checks.map(({ name }) => name))));
  const title = stepsOf(session, 'title').at(-1)?.text ?? plansIn(session)[0]?.title ?? words[0]?.text ?? '';
  const unfinished = [...red.map((name) => `\`${name}\` was still failing`), ...todos.open].slice(0, 5);
  const changed = files.length > 0 ? `Changed ${countOf(files.length, 'file')}` : '';
  const isDone = commits.length > 0 && unfinished.length === 0;

  return {
    title: clip(oneLine(title), 100),
    branch: session.steps.findLast((step) => step.branch && !step.sidechain)?.branch ?? null,
    accomplished: clip([...commits, ...todos.done].filter(Boolean).slice(-3).join('; ') || changed, 240),
    unfinished,
    filesModified: files,
    activeSeconds: activeSecondsOf(session),
    activity: {
      messages: words.length,
      calls: calls.length,
      commands: calls.filter(({ tool }) => isShellTool(tool)).length,
      edits: calls.filter(({ tool, result }) => isEditTool(tool) && result?.outcome === 'ok').length,
      failures: calls.filter(failed).length,
      interruptions: stepsOf(session, 'interrupt').length,
      commits: commits.length,
    },
    tokens: {
      input: sumOf(usage, ({ input }) => input),
      output: sumOf(usage, ({ output }) => output),
      cacheRead: sumOf(usage, ({ cacheRead }) => cacheRead),
      cacheWrite: sumOf(usage, ({ cacheWrite }) => cacheWrite),
    },
    corrections,
    subagents: subagentsOf(calls),
    taskType: taskTypeOf(title, files),
    domain: domainOf({ files, commands: [], text: title }),
    complexity: files.length > 8 ? 'complex' : files.length > 2 ? 'moderate' : 'simple',
    outcome: isDone ? 'success' : unfinished.length > 0 ? 'partial' : 'unknown',
    outcomeReason: isDone ? 'The work was committed.' : (unfinished[0] ?? ''),
    learningValue: corrections.count > 1 ? 'high' : corrections.count > 0 ? 'medium' : 'low',
  };
}
