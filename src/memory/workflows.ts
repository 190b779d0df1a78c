import { byFrequency, groupBy, sumOf, unique, uniqueBy } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import { type RunStep, stepLine, type Workflow, type WorkflowRun } from '../core/kinds/workflow.ts';
import { MAX_LESSON_CHARS } from '../core/lesson.ts';
import { clip } from '../core/text.ts';
import { isFlag } from '../shell/parse.ts';
import { type Consolidator, type Draft, draftOfLatest } from './draft.ts';
import { type Ranker, rankerOver } from './ranks.ts';

/** The value that most agree on, if enough do. */
function agreed(values: string[], minAlike: number): string | undefined {
  const [commonest] = byFrequency(values);
  const count = values.filter((value) => value === commonest).length;
  return count * 2 > values.length && count >= minAlike ? commonest : undefined;
}

function parameterFor(values: string[], previous = ''): string {
  const [named] = byFrequency(values.filter((value) => /^<\w+>$/.test(value)));
  if (named && named !== '<value>') return named;
  if (/^(?:-[bB]|origin|checkout|switch)$/.test(previous)) return '<branch>';
  if (values.some((value) => value.includes('/'))) return '<path>';
  return /^--?[a-z][a-z-]+$/.test(previous) ? `<${previous.replace(/^-+/, '')}>` : '<name>';
}

/** However many operands it ends in. */
const shapeOf = (words: string[]): string =>
  words
    .map((word) => (isFlag(word) ? word : '_'))
    .join(' ')
    .replace(/( _)+$/, '');

/** A step that ran many times: its usual shape, with a parameter wherever the runs differ. It may have none. */
function templateOf(steps: RunStep[], minAlike: number): string[] | undefined {
  const [usual = []] = [...groupBy(steps, ({ words }) => shapeOf(words)).values()].sort((a, b) => b.length - a.length);
  if (usual.length < minAlike) return undefined;
  const forms = usual.map(({ words }) => words).sort((a, b) => b.length - a.length);
  const words = (forms[0] ?? []).map((_, index, first) => {
    const values = forms.map((form) => form[index] ?? '');
    return agreed(values, minAlike) ?? parameterFor(values, first[index - 1]);
  });
  return words.filter((word, index) => word !== '' && !(word.startsWith('<') && word === words[index - 1]));
}

type Way = Finding<WorkflowRun>;

const MIN_SESSIONS = 3;
/** The share of a job's sessions that must have taken all of its steps. */
const MIN_AGREEMENT = 0.4;
const MIN_SUCCESS_RATE = 0.7;
const MIN_SESSIONS_TO_BRIEF = 5;
/** A project's ways change, so only this many of a job's latest sessions say how it is done. */
const RECENT_SESSIONS = 15;
/** What anyone would do unprompted: git's daily round, and a toolchain's own verbs without an option that is always given. */
const DAILY_ROUND = /^(?:git (?!worktree|tag)|gh pr |edit )/;
const OWN_VERB = /^(?:(?:go|cargo|mix|dotnet) \w+|gofmt|\w+ (?:run )?(?:test|build))$/;

const isFixedOption = (word: string, index: number, words: string[]): boolean =>
  word.startsWith('--') && !words[index + 1]?.startsWith('<');

const isObvious = ({ name, words }: RunStep): boolean =>
  DAILY_ROUND.test(name) || (OWN_VERB.test(name) && !words.some(isFixedOption));

const stepsOf = ({ detail }: Way): RunStep[] => detail.run ?? [];
const namesOf = (way: Way): string[] => stepsOf(way).map(({ name }) => name);
const sessionsOf = (ways: Way[]): number => new Set(ways.map(({ evidence }) => evidence.session)).size;
const hasWorked = ({ detail }: Way): boolean => detail.successes > 0;

function latestOf(ways: Way[]): Way[] {
  const recent = new Set(unique(ways.map(({ evidence }) => evidence.session)).slice(-RECENT_SESSIONS));
  return ways.filter(({ evidence }) => recent.has(evidence.session));
}

/** The items that have the commonest mark, and of equals the latest. */
function commonest<Item>(items: Item[], markOf: (item: Item) => string): Item[] {
  const [mark] = byFrequency(items.toReversed().map(markOf));
  return items.filter((item) => markOf(item) === mark);
}

/** The folders and the order are those of real runs: a vote on each step apart can give a mix that never ran. */
function usualSteps(worked: Way[], common: Set<string>): RunStep[] {
  const runs = uniqueBy(worked, ({ evidence }) => evidence.session).map((way) =>
    stepsOf(way).filter(({ name }) => common.has(name)),
  );
  const placed = commonest(runs, (run) =>
    run
      .map(({ name, folder }) => `${name} ${folder}`)
      .sort()
      .join(),
  );
  const [usual = []] = commonest(placed, (run) => run.map(({ name }) => name).join());
  const taken = groupBy(runs.flat(), ({ name }) => name);
  return usual.map((step) => ({
    ...step,
    words: templateOf(taken.get(step.name) ?? [], MIN_SESSIONS) ?? [step.name, '<arguments>'],
  }));
}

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
function wordingOf(job: string, steps: RunStep[]): string {
  const [folder, ...others] = unique(steps.map((step) => step.folder));
  const isShared = folder !== undefined && others.length === 0;
  const lines = steps.map((step) => stepLine(isShared ? { words: step.words } : step));
  return `${job}, as usually done ${isShared ? `in ${folder}/` : 'here'}: \`${lines.join('`, `')}\`.`;
}

/** The fullest form that fits a lesson. */
function sentenceOf(job: string, forms: RunStep[][]): string {
  const sentences = forms.map((steps) => wordingOf(job, steps));
  return sentences.find(({ length }) => length <= MAX_LESSON_CHARS) ?? clip(sentences.at(-1) ?? '', MAX_LESSON_CHARS);
}

function workflowOf(ways: Way[], rankOf: Ranker): Draft<Workflow> | [] {
  const common = commonSteps(latestOf(ways));
  const [first, ...rest] = ways.filter((way) => namesOf(way).filter((name) => common.has(name)).length === common.size);
  if (!first || common.size < 2) return [];
  const findings: [Way, ...Way[]] = [first, ...rest];
  const runs = sumOf(findings, ({ detail }) => detail.runs);
  const successes = sumOf(findings, ({ detail }) => detail.successes);
  const worked = findings.filter(hasWorked);

  const latestWorked = latestOf(ways).filter((way) => worked.includes(way));
  const usual = usualSteps(latestWorked, common);
  const telling = usual.filter((step) => !isObvious(step));
  if (telling.length === 0) return [];
  // Beside the project's own tests, a toolchain's verb that is aimed anew each time belongs to the work in hand.
  const isAimed = (step: RunStep): boolean =>
    isObvious(step) && OWN_VERB.test(step.name) && step.words.some((word) => word.startsWith('<'));
  const hasOwnTests = telling.length > 1 && usual.some((step) => step.name.includes('test') && !isAimed(step));
  const steps = hasOwnTests ? usual.filter((step) => !isAimed(step)) : usual;
  const outline = steps.map((step) => ({ ...step, words: [step.name] }));

  const sessions = sessionsOf(worked);
  const underSkill = findings.filter(({ detail }) => detail.underSkill).length * 2 > findings.length;
  const trusted = successes / runs >= MIN_SUCCESS_RATE;
  const isWorthBriefing = trusted && !underSkill && sessions >= MIN_SESSIONS_TO_BRIEF;
  const prospect = isWorthBriefing ? ({ of: 'workflow', worked: sessions } as const) : undefined;
  const { name, trigger } = first.detail;
  return {
    findings,
    origin: 'observed',
    scope: 'project',
    text: sentenceOf(name, [steps, outline]),
    trusted,
    // The success rate, discounted while the sessions are few.
    confidence: (successes / runs) * (sessions / (sessions + 1)),
    detail: { kind: 'procedural', name, steps: steps.map(stepLine), trigger, runs, successes, underSkill },
    rank: prospect ? rankOf(prospect) : 0,
    prospect,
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
  const withRun = findings.filter(({ detail }) => detail.run);
  const traced = groupBy(withRun, ({ key }) => key);
  const withoutRun = findings.filter(({ detail }) => !detail.run);
  const described = groupBy(withoutRun, ({ key }) => key);
  const rankOf = rankerOver(sessions);
  const mined = [...traced.values()].flatMap((ways) => workflowOf(ways, rankOf));
  return [...mined, ...[...described.values()].map(describedWorkflow)];
};
