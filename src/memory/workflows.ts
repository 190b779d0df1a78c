import { byFrequency, groupBy, sumOf, unique } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import { lineOf, type RunStep, type Workflow, type WorkflowRun } from '../core/kinds/workflow.ts';
import { MAX_LESSON_CHARS } from '../core/lesson.ts';
import { clip } from '../core/text.ts';
import type { Consolidator, Draft } from './draft.ts';
import { draftOfLatest } from './latest.ts';
import { type Template, templateOf } from './template.ts';

type Way = Finding<WorkflowRun>;

const MIN_SESSIONS = 3;
/** The share of a job's sessions that must have taken all of its steps. */
const MIN_AGREEMENT = 0.4;
const MIN_SUCCESS_RATE = 0.7;
const MIN_SESSIONS_TO_BRIEF = 5;
const MAX_RANK = 0.2;
const MIN_RANK = 0.05;
/** What anyone would do unprompted: git's daily round, and a toolchain's own verbs. */
const OBVIOUS =
  /^(?:git (?!worktree|tag)|gh pr |edit |(?:go|cargo|mix|dotnet) (?:build|compile|test|vet)$|\w+ (?:run )?(?:test|build)$)/;

const stepsOf = ({ detail }: Way): RunStep[] => detail.run ?? [];
const namesOf = (way: Way): string[] => stepsOf(way).map(({ name }) => name);
const sessionsOf = (ways: Way[]): number => new Set(ways.map(({ evidence }) => evidence.session)).size;
const hasWorked = ({ detail }: Way): boolean => detail.successes > 0;

/** Grows the set of steps, the commonest first, for as long as enough sessions took them all. */
function commonSteps(ways: Way[]): Set<string> {
  let agreeing = ways.filter(hasWorked);
  const needed = Math.max(MIN_SESSIONS, sessionsOf(agreeing) * MIN_AGREEMENT);
  const common = new Set<string>();
  for (const name of byFrequency(agreeing.flatMap(namesOf))) {
    const taking = agreeing.filter((way) => namesOf(way).includes(name));
    if (sessionsOf(taking) < needed) continue;
    common.add(name);
    agreeing = taking;
  }
  return common;
}

/** A folder that all steps share is said once. */
function wordingOf(job: string, steps: Template[]): string {
  const [folder, ...others] = unique(steps.map((step) => step.folder));
  const isShared = folder !== undefined && others.length === 0;
  const lines = steps.map((step) => lineOf(isShared ? { words: step.words } : step));
  return `${job}, as usually done ${isShared ? `in ${folder}/` : 'here'}: \`${lines.join('`, `')}\`.`;
}

/** The fullest form that fits a lesson. */
function sentenceOf(job: string, forms: Template[][]): string {
  const sentences = forms.map((steps) => wordingOf(job, steps));
  return sentences.find(({ length }) => length <= MAX_LESSON_CHARS) ?? clip(sentences.at(-1) ?? '', MAX_LESSON_CHARS);
}

function workflowOf(ways: Way[], allSessions: number): Draft<Workflow> | [] {
  const common = commonSteps(ways);
  const [first, ...rest] = ways.filter((way) => namesOf(way).filter((name) => common.has(name)).length === common.size);
  const telling = [...common].filter((name) => !OBVIOUS.test(name));
  if (!first || common.size < 2 || (telling.length === 0 && common.size < 3)) return [];
  const findings: [Way, ...Way[]] = [first, ...rest];
  const runs = sumOf(findings, ({ detail }) => detail.runs);
  const successes = sumOf(findings, ({ detail }) => detail.successes);
  const worked = findings.filter(hasWorked);

  const [order = ''] = byFrequency(
    worked.map((way) =>
      namesOf(way)
        .filter((name) => common.has(name))
        .join('\n'),
    ),
  );
  const names = order.split('\n');
  const taken = groupBy(worked.flatMap(stepsOf), ({ name }) => name);
  const steps = names.map((name) => templateOf(taken.get(name) ?? []));
  const outline = steps.map(({ folder }, index) => ({ folder, words: names.slice(index, index + 1) }));

  const sessions = sessionsOf(worked);
  const underSkill = findings.filter(({ detail }) => detail.underSkill).length * 2 > findings.length;
  const trusted = successes / runs >= MIN_SUCCESS_RATE;
  const isWorthBriefing = trusted && !underSkill && sessions >= MIN_SESSIONS_TO_BRIEF && telling.length > 0;
  const { name, trigger } = first.detail;
  return {
    findings,
    origin: 'observed',
    scope: 'project',
    text: sentenceOf(name, [steps, outline]),
    trusted,
    // The success rate, discounted while the sessions are few.
    confidence: (successes / runs) * (sessions / (sessions + 1)),
    detail: { kind: 'procedural', name, steps: steps.map(lineOf), trigger, runs, successes, underSkill },
    rank: isWorthBriefing ? Math.max(MIN_RANK, Math.min(MAX_RANK, sessions / allSessions / 2)) : 0,
  };
}

/** A model or an import describes a workflow whole, so there is nothing to work out. */
function describedWorkflow(findings: [Way, ...Way[]]): Draft<Workflow> {
  const draft = draftOfLatest(findings);
  const runs = sumOf(findings, ({ detail }) => detail.runs);
  const successes = sumOf(findings, ({ detail }) => detail.successes);
  return { ...draft, detail: { ...draft.detail, runs, successes } };
}

/** At most one workflow for each job: the steps that its sessions agree on, in their usual order. */
export const consolidateWorkflows: Consolidator<WorkflowRun> = (findings, sessions) => {
  const traced = groupBy(
    findings.filter(({ detail }) => detail.run),
    ({ key }) => key,
  );
  const described = groupBy(
    findings.filter(({ detail }) => !detail.run),
    ({ key }) => key,
  );
  const mined = [...traced.values()].flatMap((ways) => workflowOf(ways, sessions.length || 1));
  return [...mined, ...[...described.values()].map(describedWorkflow)];
};
