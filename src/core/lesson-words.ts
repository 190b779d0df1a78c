/** What a person is told of a lesson, the same in the terminal and on the page. */
import type { Kind, Lesson, Origin } from './lesson.ts';
import { countOf, dayOf } from './text.ts';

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

export const whereOf = ({ scope, project }: Lesson): string =>
  scope === 'global' ? 'all projects' : (project ?? 'no project');

export function whenOf({ frequency, firstSeen, lastSeen, evidence }: Lesson): string {
  const [first, last] = [dayOf(firstSeen), dayOf(lastSeen)];
  const days = first === last ? last : `${first} to ${last}`;
  return evidence.some(({ session }) => session) ? `${countOf(frequency, 'session')}, ${days}` : `added ${days}`;
}
