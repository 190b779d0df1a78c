import { groupBy, lastOf, unique } from '../../core/collections.ts';
import { evidenceOf, type Finding } from '../../core/finding.ts';
import { whileUnchanged } from '../../core/growing.ts';
import { CHECKING, type Purpose, stepLine, type WorkflowRun } from '../../core/kinds/workflow.ts';
import { MAX_LESSON_CHARS } from '../../core/lesson.ts';
import { allSteps, type Course, type Place, threadsOf } from '../../core/session.ts';
import { clip } from '../../core/text.ts';
import { listOf } from '../../core/views.ts';
import { checkRunOf } from '../work/checks.ts';
import { wasRefused, worked } from '../work/failed.ts';
import { cutsCorner, generalised, type Stretch, stretchesIn, stretchOf, type TakenStep } from './steps.ts';

const MAX_STEPS = 12;
const MAX_FINDINGS = 6;

/** Jobs that one of their steps gives away. The first that matches names the stretch. */
export const KNOWN_JOBS: (Purpose & { mark: RegExp; sample: string })[] = [
  {
    name: 'Release',
    trigger: 'When a new version is to be published',
    mark: /[ :](?:publish|release)\b|^(?:git tag|twine upload|goreleaser)/,
    sample: 'npm publish',
  },
  {
    name: 'Deploy',
    trigger: 'When a change is to go live',
    mark: /\bdeploy|^(?:(?:kubectl|terraform|tofu) apply|helm upgrade|pulumi up)/,
    sample: 'helm upgrade',
  },
  {
    name: 'Migrate the database',
    trigger: 'After a change to the schema',
    mark: /[ :.]migrat|^alembic upgrade/,
    sample: 'rails db:migrate',
  },
  {
    name: 'Set up a worktree',
    trigger: 'Before starting work in a new worktree',
    mark: /^git worktree add/,
    sample: 'git worktree add',
  },
];
/** Dependencies are installed along the way of any job. */
const INCIDENTAL = / (?:add|remove|install|i|ci|update|upgrade|tidy|sync)$/;

interface Run {
  job: Purpose;
  /** The same for runs that took the same steps. */
  way: string;
  steps: [TakenStep, ...TakenStep[]];
  succeeded: boolean;
  underSkill: boolean;
}

const stepWorked = ({ call, role }: TakenStep): boolean =>
  (role === 'check' ? checkRunOf(call)?.passed : undefined) ?? worked(call);

/** A step that was taken again counts as it last went, in its plainest form: the others were narrowed to one case. */
function settled(attempts: [TakenStep, ...TakenStep[]]): TakenStep {
  const last = lastOf(attempts);
  const [plainest = last] = attempts
    .filter(stepWorked)
    .sort((a, b) => (a.ran?.rest.length ?? 0) - (b.ran?.rest.length ?? 0));
  return stepWorked(last) ? plainest : last;
}

/** A run that was refused or cut a corner teaches nothing. */
function runOf(job: Purpose, taken: TakenStep[], { underSkill }: Stretch): Run | [] {
  if (taken.length < 2 || taken.some((step) => cutsCorner(step) || wasRefused(step.call))) return [];
  const attempts = [...groupBy(taken, ({ name }) => name).values()];
  const [first, ...rest] = attempts.map(settled).slice(-MAX_STEPS);
  if (!first || rest.length === 0) return [];
  const way = [job.name, ...[first, ...rest].map(({ name }) => name).sort()].join('\n');
  return { job, way, steps: [first, ...rest], succeeded: [first, ...rest].every(stepWorked), underSkill };
}

function jobDoneBy({ steps }: Stretch): Purpose | undefined {
  const tasks = unique(steps.flatMap(({ role, name }) => (role === 'task' ? name : [])));
  const known = KNOWN_JOBS.find(({ mark }) => steps.some(({ name }) => mark.test(name)));
  if (known) return known;
  const main = tasks.find((name) => !INCIDENTAL.test(name));
  return main === undefined ? undefined : { name: `Run ${main}`, trigger: `When \`${main}\` is called for` };
}

function runsIn(stretch: Stretch): Run[] {
  const job = jobDoneBy(stretch);
  const checks = stretch.closesChange ? stretch.steps.filter(({ role }) => role === 'check') : [];
  // A task that names no known job is checked and committed like any change, which is no part of it.
  const steps = KNOWN_JOBS.some((known) => known === job)
    ? stretch.steps
    : stretch.steps.filter(({ role }) => role === 'task');
  const hasSubstance = steps.some(({ role }) => role !== 'routine');
  return [runOf(CHECKING, checks, stretch), job && hasSubstance ? runOf(job, steps, stretch) : []].flat();
}

function findingOf(session: Place, runs: [Run, ...Run[]]): Finding<WorkflowRun> {
  const successes = runs.filter(({ succeeded }) => succeeded);
  const { job, steps } = successes[0] ?? runs[0];
  const [{ call }] = steps;
  const run = steps.map((step) => generalised(session, step));
  const lines = run.map(stepLine);
  const typed = unique(steps.flatMap((step) => step.call.input.command?.split('\n', 1) ?? []));
  return {
    id: `workflow:${job.name}:${runs[0].steps[0].call.id}`,
    key: job.name,
    origin: 'observed',
    scope: 'project',
    text: clip(`${job.name}: ${lines.join('; ')}`, MAX_LESSON_CHARS),
    trusted: false,
    confidence: 0.3,
    detail: {
      kind: 'procedural',
      name: job.name,
      trigger: job.trigger,
      steps: lines,
      runs: runs.length,
      successes: successes.length,
      underSkill: runs.every(({ underSkill }) => underSkill),
      run,
    },
    evidence: evidenceOf(session.id, call, typed.join('; ')),
    events: unique(steps.map((step) => step.call.id)),
    commands: run.map(({ name }) => name).filter((name) => !name.startsWith('edit ')),
  };
}

const threadsIn = threadsOf(allSteps);
const endedRunsIn = listOf((thread: Course) => stretchesIn(thread).given, runsIn);

const runsOfThread = whileUnchanged((_: Course['steps'], thread: Course): Run[] => {
  const open = stretchOf(stretchesIn(thread).state);
  return endedRunsIn(thread).concat(open ? runsIn(open) : []);
});

/** Each way in which a session did a job of several commands. Only other sessions can show it to be a workflow. */
export function workflowsIn(session: Course): Finding<WorkflowRun>[] {
  if (session.headless) return [];
  const runs = threadsIn(session).flatMap((thread) => runsOfThread(thread.steps, thread));
  return [...groupBy(runs, ({ way }) => way).values()]
    .sort(([a], [b]) => b.steps.length - a.steps.length)
    .slice(0, MAX_FINDINGS)
    .map((alike) => findingOf(session, alike));
}
