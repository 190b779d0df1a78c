import { toolMessage } from '../../agents/index.ts';
import { unique } from '../../core/collections.ts';
import { systemOf } from '../../core/paths.ts';
import type { FinishedCall } from '../../core/session.ts';
import { isCosmetic } from '../../shell/commands.ts';
import { lettersIn } from '../../shell/parse.ts';
import {
  type Attempt,
  acts,
  attemptsOf,
  flagsOf,
  foldersAbove,
  isReal,
  namesIn,
  pathsUsedBy,
  placeOf,
  repositoryOf,
  starterOf,
  titleAsTyped,
  usesUtility,
} from './attempt.ts';
import { hasWorked } from './complaints.ts';
import { quirksDisprovedBy } from './quirks/index.ts';

const MAX_WORDS = 8;

/** FNV-1a: whole command lines are too long to keep for every call. */
function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index += 1) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** One history may hold several machines, whose programs differ. */
const on = (root: string): string => systemOf(root) ?? 'any';

/** The signatures by which a claim and a later call name the same thing. */
export const trial = {
  program: (root: string, tool: string, program: string): string => `${on(root)} ${tool} has ${program}`,
  option: (root: string, job: string, option: string): string => `${on(root)} ${job} has ${option}`,
  quirk: (root: string, quirk: string): string => `${on(root)} lacks ${quirk}`,
  /** However it was started, and wherever. */
  job: (job: string): string => `job ${job}`,
  run: (attempt: Attempt): string => `run ${titleAsTyped(attempt)}`,
  runIn: (attempt: Attempt, place = ''): string => `run ${titleAsTyped(attempt)} in ${place}`,
  /** With these flags and no others. */
  form: (attempt: Attempt): string =>
    `form ${digest([attempt.job, ...unique(flagsOf(attempt).filter((flag) => !isCosmetic(flag))).sort()].join(' '))}`,
  exact: (attempt: Attempt): string => `exact ${digest([starterOf(attempt), ...attempt.args].join(' '))}`,
  name: (attempt: Attempt, name: string): string => `name ${digest(`${starterOf(attempt)} ${name}`)}`,
  /** The client put the shell back after a `cd` within the project. */
  folderReset: 'folder reset',
  path: (path: string): string => `path ${path}`,
  readWhole: (path: string): string => `whole ${path}`,
  repository: (folder: string): string => `repository ${folder}`,
  stage: (path: string): string => `stage ${path}`,
};

/** Bundled letters count one by one. */
const optionsIn = (attempt: Attempt): string[] =>
  flagsOf(attempt).flatMap((flag) => (/^-[A-Za-z]{2,4}$/.test(flag) ? [flag, ...lettersIn(flag)] : flag));

function trialsOf(attempt: Attempt, root: string): string[] {
  const { call, command, job, variables } = attempt;
  const paths = pathsUsedBy(attempt, root);
  const trials = [...paths.map(trial.path), ...optionsIn(attempt).map((option) => trial.option(root, job, option))];
  if (call.action === 'read' && call.isWholeFile) trials.push(...paths.map(trial.readWhole));
  if (job === 'git add' && flagsOf(attempt).length === 0)
    trials.push(...paths.flatMap((path) => [path, ...foldersAbove(path)]).map(trial.stage));
  const repository = attempt.program === 'git' ? repositoryOf(attempt, root) : undefined;
  if (repository !== undefined) trials.push(trial.repository(repository));
  if (!command && call.input.path !== undefined) return [...trials, trial.job(job)];

  if (!usesUtility(attempt)) trials.push(trial.job(job));
  // What works in a prepared shell, or outside the sandbox, may still fail in a plain one.
  if (variables.some((setting) => !setting.includes('=') || setting.startsWith('PATH='))) return trials;
  if (command)
    trials.push(...[...command.wrappers, command.words[0] ?? ''].map((name) => trial.program(root, call.tool, name)));
  if (variables.length > 0 || call.leftSandbox) return trials;
  if (usesUtility(attempt)) return acts(attempt) ? [...trials, trial.exact(attempt)] : trials;
  return [
    ...trials,
    trial.run(attempt),
    trial.runIn(attempt, placeOf(call, root, command)),
    trial.form(attempt),
    trial.exact(attempt),
    ...namesIn(attempt)
      .slice(0, MAX_WORDS)
      .map((name) => trial.name(attempt, name)),
  ];
}

function wasPutBack(call: FinishedCall, root: string): boolean {
  if (!toolMessage('folderReset').test(call.result.output)) return false;
  const places = attemptsOf(call).map(({ command }) => placeOf(call, root, command));
  return places.at(-1) !== '.' && places.every((place) => place !== undefined);
}

/** What a call shows to work. */
export function provenBy(call: FinishedCall, root: string): string[] {
  if (call.result.outcome !== 'ok') return [];
  const worked = attemptsOf(call).filter((attempt) => isReal(attempt) && hasWorked(attempt));
  return [
    ...worked.flatMap((attempt) => trialsOf(attempt, root)),
    ...(wasPutBack(call, root) ? [trial.folderReset] : []),
    ...quirksDisprovedBy(call, root).map((quirk) => trial.quirk(root, quirk)),
  ];
}
