import { agentNamed } from '../../agents/index.ts';
import { mostFirst, unique } from '../../core/collections.ts';
import type { Todo } from '../../core/event.ts';
import { whileUnchanged } from '../../core/growing.ts';
import { baseName } from '../../core/paths.ts';
import { type Call, type Course, callsIn, type Place, type StepOf, stepsOf, wordsIn } from '../../core/session.ts';
import { oneLine } from '../../core/text.ts';
import { follow, grouped, listOf } from '../../core/views.ts';
import { commandsOf } from '../../shell/commands.ts';
import { foldersAlong, isTemporary, repositoryFolder, type WorkingFolder } from '../../shell/folders.ts';
import type { CheckKind } from '../../shell/tools.ts';
import { type CheckRun, checkRunOf } from '../work/checks.ts';
import { editsIn, type FileEdit, pathInSession } from '../work/edits.ts';
import { worked } from '../work/failed.ts';
import { type Plan, plansIn } from '../work/plans.ts';
import { type Correction, correctionsIn } from './corrections.ts';

/** The agent's to-do list as it last stood. */
const todosAfter = whileUnchanged((calls: readonly Call[]): { done: string[]; open: string[] } => {
  let written: Todo[] = [];
  const tasks = new Map<string, Todo>();
  for (const { action, input, result, sidechain } of calls) {
    if (!input.todos || result?.outcome !== 'ok') continue;
    const [todo = {}] = input.todos;
    // A subagent has a written list of its own, but shares the session's tasks.
    if (action === 'set-todos') written = sidechain ? written : input.todos;
    else if (action === 'add-todo') tasks.set(/#(\w+)/.exec(result.output)?.[1] ?? String(tasks.size + 1), todo);
    else if (todo.id !== undefined) {
      const known = tasks.get(todo.id);
      tasks.set(todo.id, { text: todo.text ?? known?.text, status: todo.status ?? known?.status });
    }
  }
  const all = [...written, ...tasks.values()].filter(({ status }) => status !== 'deleted');
  const textsOf = (todos: Todo[]): string[] => todos.flatMap(({ text }) => (text ? oneLine(text) : []));
  return {
    done: textsOf(all.filter(({ status }) => status === 'completed')),
    open: textsOf(all.filter(({ status }) => status !== 'completed')),
  };
});

const todoCallsIn = listOf(callsIn, (call) => (call.input.todos ? call : undefined));

/** The facts of a session that its summary and its grades are drawn from. */
export interface Work {
  session: Course;
  calls: readonly StepOf<'call'>[];
  /** What was first asked for: by a plan's title, or in the person's words. */
  request: string;
  edits: readonly FileEdit[];
  /** The most edited first. */
  files: string[];
  commits: readonly Commit[];
  plans: readonly Plan[];
  todos: { done: string[]; open: string[] };
  corrections: readonly Correction[];
  /** When it last edited, committed and saw a check pass. */
  latest: Record<'edit' | 'commit' | 'pass', string | undefined>;
  /** Failed runs of its own making after which nothing of their kind passed. */
  stillFailing: CheckRun[];
}

interface Commit {
  call: Call;
  /** Empty where the command does not show it. */
  subject: string;
}

const MIN_REQUEST_CHARS = 12;
/** A resumed session opens in the middle of a conversation. */
const GO_AHEAD = /^(?:yes|no|ok(?:ay)?|sure|continue|go ahead)\b.{0,30}$/i;
/** All of an address but its last two steps, which say what it is. */
const ADDRESS_LEAD = /https?:\/\/\S{1,200}\/(?=[^\s/]{1,40}\/[^\s/]{1,60}(?:\s|$))/g;

/** The first line of a message, which is often given as `$(cat <<'EOF' … EOF)`. */
function subjectOf(args: string[]): string {
  const option = args.findIndex((arg) => /^(?:-[a-z]{0,4}m|--message)$/.test(arg));
  const message = option < 0 ? '' : (args[option + 1] ?? '');
  const lines = message.split('\n').filter((line) => line.trim());
  return oneLine((/^[$@]/.test(message) ? lines[1] : lines[0]) ?? '');
}

/** A repository that was made or entered to try something out is not the project. */
const isElsewhere = (session: Place, folder: WorkingFolder): boolean =>
  folder === undefined || (isTemporary(folder) && pathInSession(session, folder) === undefined);

export const commitsIn = listOf(callsIn, (call, { place }): Commit[] | undefined => {
  if (!call.input.command?.includes('commit') || !worked(call)) return undefined;
  const commands = commandsOf(call);
  const folders = foldersAlong(commands, call.cwd ?? place.folder, place.root);
  return commands
    .filter(
      (command, at) =>
        command.name === 'git commit' && !isElsewhere(place, repositoryFolder(command, folders[at], place.root)),
    )
    .map(({ rest }) => ({ call, subject: subjectOf(rest) }));
});

const checkRunsIn = listOf(callsIn, checkRunOf);

const NONE_RED: ReadonlyMap<CheckKind, CheckRun> = new Map();

const lastFailures = follow(checkRunsIn, NONE_RED, (before, run) => {
  const red = new Map(before);
  for (const { kind } of run.checks) {
    if (run.passed) red.delete(kind);
    else red.set(kind, run);
  }
  // Code that passes any check compiles, whichever check said that it did not.
  for (const [kind, { symptom }] of run.passed ? red : []) {
    if (kind === 'build' || (kind === 'test' && symptom?.form === 'diagnostic')) red.delete(kind);
  }
  return run.passed && red.size === before.size ? before : red;
});

const later = (time: string | undefined, { call: { at } }: { call: Call }): string =>
  time !== undefined && time > at ? time : at;

const lastEdit = follow<Course, FileEdit, string | undefined>(editsIn, undefined, later);
const lastCommit = follow<Course, Commit, string | undefined>(commitsIn, undefined, later);
const lastPass = follow<Course, CheckRun, string | undefined>(checkRunsIn, undefined, (time, run) =>
  run.passed ? later(time, run) : time,
);

const editsByFile = grouped(editsIn, ({ file }) => file);

export const isSince = (time: string | undefined, since: string): boolean => time !== undefined && time >= since;

/** Whether a failure is surely the session's to mend. */
function isLeftOpen({ call, checks, symptom }: CheckRun, files: string[], committedAt?: string): boolean {
  // A red line inside a longer command that was then committed is more often a probe than a failure.
  if (call.result?.outcome === 'ok' && isSince(committedAt, call.at)) return false;
  // A linter objects to much that was there before.
  const isLint = symptom?.form !== 'test' && checks.some(({ kind }) => kind === 'lint');
  return !isLint || files.some((file) => baseName(file) === baseName(symptom?.file ?? ''));
}

const requestsIn = listOf(wordsIn, ({ via, text, command }, { place }) => {
  if (via !== 'argument') return via === 'prompt' ? text : undefined;
  const { builtInCommands, skillSign } = agentNamed(place.agent).tools;
  return command && !builtInCommands.has(command) ? `${skillSign}${command} ${text}` : undefined;
});

function requestOf(session: Course, plans: readonly Plan[]): string {
  const [plan] = plans;
  if (plan?.step.kind === 'plan') return plan.title;
  const { builtInCommands, skillSign } = agentNamed(session.agent).tools;
  const said = requestsIn(session);
  const command = stepsOf(session, 'command').find(({ name }) => !builtInCommands.has(name));
  return (
    said.find((text) => text.length >= MIN_REQUEST_CHARS && !GO_AHEAD.test(text))?.replace(ADDRESS_LEAD, '') ??
    (command ? `${skillSign}${command.name}` : (said[0] ?? ''))
  );
}

export function workOf(session: Course): Work {
  const commits = commitsIn(session);
  const plans = plansIn(session);
  const latest = { edit: lastEdit(session).state, commit: lastCommit(session).state, pass: lastPass(session).state };
  const files = mostFirst(editsByFile(session).groups);
  return {
    session,
    calls: callsIn(session),
    request: requestOf(session, plans),
    edits: editsIn(session),
    files,
    commits,
    plans,
    todos: todosAfter(todoCallsIn(session)),
    corrections: correctionsIn(session),
    latest,
    stillFailing: unique(lastFailures(session).state.values()).filter((run) => isLeftOpen(run, files, latest.commit)),
  };
}
