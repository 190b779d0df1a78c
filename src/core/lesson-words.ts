/** What a person is told of a lesson, the same in the terminal and on the page. */
import type { Namer } from './agent-words.ts';
import type { AddedRule } from './api/lessons.ts';
import type { Detail, HistoryEntry, Kind, Lesson, Origin } from './lesson.ts';
import { countOf } from './text.ts';
import { localDayOf } from './time.ts';

export const KIND_NAMES: Record<Kind, string> = {
  gotcha: 'pitfall',
  semantic: 'rule',
  procedural: 'workflow',
  episodic: 'fix',
  decision: 'decision',
};

export const ORIGIN_NAMES: Record<Origin, string> = {
  user: 'stated by you',
  observed: 'observed',
  assistant: 'noted by the agent',
  model: 'found by reflection',
  imported: 'imported',
};

export const whereOf = ({ scope, project }: Pick<Lesson, 'scope' | 'project'>): string =>
  scope === 'global' ? 'all projects' : (project ?? 'no project');

/** The same, with the agent that it is kept to. */
export const audienceOf = (lesson: Lesson, name: Namer): string =>
  name(lesson.agent) ? `${whereOf(lesson)}, ${name(lesson.agent)} only` : whereOf(lesson);

export function whenOf({ frequency, firstSeen, lastSeen, evidence }: Lesson, dayText = localDayOf): string {
  const [first, last] = [dayText(firstSeen), dayText(lastSeen)];
  const days = first === last ? last : `${first} to ${last}`;
  return evidence.some(({ session }) => session) ? `${countOf(frequency, 'session')}, ${days}` : `added ${days}`;
}

/** How it fared later. A pitfall can be true and still be walked into, so the two are told apart. */
export function trackRecordOf({ kind, uses, successes, frequency }: Lesson): [label: string, value: string][] {
  const tested = `in ${successes} of ${countOf(uses, 'later session')} that put it to the test`;
  const rows: [string, string][] = uses > 0 ? [[kind === 'gotcha' ? 'Still true' : 'Held', tested]] : [];
  if (kind === 'gotcha' && frequency > 1) rows.push(['Repeated', `in ${countOf(frequency - 1, 'later session')}`]);
  return rows;
}

/** What a lesson's kind adds to its line, but for a remedy that is held back. */
export function particularsOf(detail: Detail): [label: string, value: string | null][] {
  switch (detail.kind) {
    case 'gotcha':
      return [
        // An observed pitfall gives its class of failure, such as `usage_error`.
        ['Cause', /^[a-z_]+$/.test(detail.cause) ? detail.cause.replaceAll('_', ' ') : detail.cause],
        ['As a model read it', detail.explanation ?? null],
        // A pitfall that the user reworded has one line for both.
        ['Remedy', detail.solution === detail.issue ? null : detail.solution],
      ];
    case 'episodic':
      return [
        ['Incident', detail.incident],
        ['Context', detail.context],
        ['Resolution', detail.resolution],
      ];
    case 'procedural':
      return [
        ['When', detail.trigger],
        ...detail.steps.map((step, index): [string, string] => [`Step ${index + 1}`, step]),
      ];
    case 'decision':
      return [
        ['Why', detail.rationale],
        ['Instead of', detail.alternatives.join('; ')],
      ];
    case 'semantic':
      return [];
  }
}

/** Its history without the sightings, which the evidence shows. */
export const changesOf = ({ history }: Lesson): HistoryEntry[] =>
  history.filter(({ op, reason }) => op !== 'NOOP' || reason !== 'Seen again');

/** What adding a rule did to the others, a sentence each. */
export const consequencesOf = ({ superseded = [], conflicts }: AddedRule): string[] => [
  ...superseded.map(({ id, text }) => `It supersedes #${id}, “${text}”.`),
  ...conflicts.map((id) => `It may contradict #${id}, so the review asks which to keep.`),
];
