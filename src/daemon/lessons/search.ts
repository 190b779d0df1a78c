import type { SearchResult } from '../../core/api/search.ts';
import { type Lesson, OPEN } from '../../core/lesson.ts';
import { EVERYWHERE } from '../../core/project.ts';
import { bestFirst, rankMatches, spreadFrom } from '../../recall/search.ts';
import type { StoredSession } from '../../store/sessions.ts';
import type { Runtime } from '../runtime.ts';
import { matchingLessons, queryTerms } from './matching.ts';

const SESSION_WEIGHT = 0.7;

const toScore = (score: number): number => Number(score.toFixed(3));

function lessonResult(
  { id, text, kind, status, project, lastSeen }: Lesson,
  score: number,
  linked: boolean,
): SearchResult {
  return { type: 'lesson', id, text, kind, status, project, at: lastSeen, score: toScore(score), linked };
}

function sessionResult(
  { store }: Runtime,
  { id, summary, project, endedAt }: StoredSession,
  score: number,
): SearchResult {
  const text = [summary.title, summary.accomplished].filter(Boolean).join(' — ');
  return {
    type: 'session',
    id,
    text,
    project: store.folders.project(project)?.name ?? null,
    at: endedAt,
    score: toScore(score),
    linked: false,
  };
}

/** Lessons and sessions that match, best first, and then lessons that are linked to the best of them. */
export function search(runtime: Runtime, query: string, project: string, limit: number): SearchResult[] {
  const { store } = runtime;
  const terms = queryTerms(query);
  const sessionMatches = store.search
    .sessions(terms, project, limit * 5)
    .map(({ id, ...match }) => ({ item: id, ...match }));
  const direct = bestFirst<number | string>([
    ...matchingLessons(store, query, { project, statuses: OPEN }, limit * 5),
    ...rankMatches(terms, sessionMatches, () => SESSION_WEIGHT),
  ]).slice(0, limit);

  const isVisible = ({ id, scope }: Lesson): boolean =>
    project === EVERYWHERE || scope === 'global' || store.lessons.placeOf(id)?.project === project;
  const seeds = direct.flatMap(({ item, score }) => (typeof item === 'string' ? [] : { item, score }));
  const linked = spreadFrom(seeds, (id) => store.lessons.find(id)?.links ?? []);

  function resultsFor(id: number | string, score: number, isLinked: boolean): SearchResult[] {
    const session = typeof id === 'string' ? store.sessions.find(id) : undefined;
    const lesson = typeof id === 'number' ? store.lessons.find(id) : undefined;
    if (session) return [sessionResult(runtime, session, score)];
    return lesson && isVisible(lesson) ? [lessonResult(lesson, score, isLinked)] : [];
  }
  return [
    ...direct.flatMap(({ item, score }) => resultsFor(item, score, false)),
    ...linked.flatMap(({ item, score }) => resultsFor(item, score, true)),
  ].slice(0, limit);
}
