import { unique } from '../../core/collections.ts';
import { whileUnchanged } from '../../core/growing.ts';
import { stepsOf } from '../../core/session.ts';
import { clip, countOf } from '../../core/text.ts';
import type { CheckRun } from '../work/checks.ts';
import type { Work } from './work.ts';

const MAX_ITEM_CHARS = 90;
const MAX_NAMED = 2;
const MAX_OPEN_TODOS = 4;
const CHORE = /^(?:chore|style|bump|wip)\b/i;

function someOf(items: readonly string[], shown = (item: string): string => item): string {
  const named = items.slice(0, MAX_NAMED).map((item) => clip(shown(item), MAX_ITEM_CHARS));
  return named.join(', ') + (items.length > MAX_NAMED ? ` and ${items.length - MAX_NAMED} more` : '');
}

const quoted = (text: string): string => `"${clip(text, MAX_ITEM_CHARS - 2)}"`;

/** The latest first, and chores last. */
const subjectsOf = whileUnchanged((commits: Work['commits']): string[] =>
  unique(commits.map(({ subject }) => subject).filter(Boolean))
    .reverse()
    .sort((a, b) => Number(CHORE.test(a)) - Number(CHORE.test(b))),
);

/** Told from what the agent did, not from what it or a tool said. */
export function accomplishedIn({ session, commits, todos, files }: Work): string {
  const subjects = subjectsOf(commits);
  const pullRequest = /\/(\d+)$/.exec(stepsOf(session, 'pull-request').at(-1)?.url ?? '')?.[1];
  const sentences: string[] = [];
  if (subjects.length > 0) sentences.push(`Committed ${someOf(subjects, quoted)}.`);
  else {
    if (todos.done.length > 0) sentences.push(`Finished ${someOf(todos.done.toReversed(), quoted)}.`);
    if (files.length > 0) sentences.push(`Changed ${someOf(files)}.`);
    if (commits.length > 0) sentences.push(`Made ${countOf(commits.length, 'commit')}.`);
  }
  if (pullRequest) sentences.push(`Pull request ${pullRequest}.`);
  return sentences.join(' ');
}

function failingLine({ checks, call }: CheckRun, { latest }: Work): string {
  const names = unique(checks.map(({ name }) => name)).join('` or `');
  const wasEditedSince = (latest.edit ?? '') > call.at;
  return `\`${names}\` ${wasEditedSince ? 'failed, and was not run again after the last edits' : 'was still failing'}`;
}

function planLine({ plans, latest, calls }: Work): string | [] {
  const plan = plans.at(-1);
  if (!plan) return [];
  const isAfter = ({ at }: { at: string }): boolean => at > plan.step.at;
  const wasBegun = [latest.edit, latest.commit].some((at = '') => isAfter({ at }));
  if (wasBegun || (plan.approved && calls.findLast((call) => isAfter(call) && call.input.command))) return [];
  return `The plan ${quoted(plan.title)} was ${plan.approved ? 'approved' : 'proposed'} but not begun in that session`;
}

export function unfinishedIn(work: Work): string[] {
  const { open } = work.todos;
  return [
    work.stillFailing.map((run) => failingLine(run, work)),
    planLine(work),
    open.slice(0, MAX_OPEN_TODOS).map((todo) => `To do: ${clip(todo, MAX_ITEM_CHARS)}`),
    open.length > MAX_OPEN_TODOS ? countOf(open.length - MAX_OPEN_TODOS, 'more to-do') : [],
  ].flat();
}
