import { groupBy, lastOf, sumOf, unique, uniqueBy } from '../../core/collections.ts';
import type { Insights } from '../../core/insights.ts';
import type { Lesson } from '../../core/lesson.ts';
import { briefOf } from '../../core/report.ts';
import { compareText } from '../../core/text.ts';
import { ruleKey } from '../../language/relations.ts';
import { type AllProjects, asMetIn, audienceOf, canRepeat, type History, type SummarisedSession } from './history.ts';

const MAX_LISTED = 10;

interface Repeat {
  lesson: Lesson;
  session: SummarisedSession;
  calls: number;
}

/** Two projects meet one pitfall when the issue is the same, whatever remedy each found. */
export const subjectOf = ({ detail, text }: Lesson): string =>
  detail.kind === 'gotcha' ? `gotcha ${detail.issue}` : `rule ${ruleKey(text)}`;

/** Those that the projects of `history` share with any other. */
export function repeatsAcrossProjects(history: History, all: AllProjects): Insights['acrossProjects'] {
  const wanted = new Set(history.sessions.map(({ project }) => project));
  const projectOf = new Map<string | null, string>(all.sessions.map(({ id, project }) => [id, project]));
  return [...groupBy(all.lessons.filter(canRepeat), subjectOf).values()]
    .flatMap((group) => {
      const sightings = group
        .flatMap(({ id, evidence }) =>
          evidence.flatMap((each) => {
            const project = projectOf.get(each.session);
            return project === undefined ? [] : { project, lesson: id, evidence: each };
          }),
        )
        .sort((a, b) => compareText(a.evidence.at, b.evidence.at));
      const seen = uniqueBy(sightings, ({ evidence }) => evidence.session);
      const projects = unique(seen.map(({ project }) => project)).sort();
      if (projects.length < 2 || !projects.some((project) => wanted.has(project))) return [];
      const byProject = [...groupBy(seen, ({ project }) => project).values()]
        .map((own) => ({ ...lastOf(own), sessions: own.length }))
        .sort((a, b) => compareText(a.project, b.project));
      const [commonest = group[0]] = group.toSorted((a, b) => b.frequency - a.frequency);
      return { ...briefOf(commonest), lessons: group.map(({ id }) => id), projects, sessions: seen.length, byProject };
    })
    .sort((a, b) => b.projects.length - a.projects.length || b.sessions - a.sessions)
    .slice(0, MAX_LISTED);
}

/** Each time that one of these sessions met a pitfall that an earlier session, of any project, had met. */
function repeatsIn({ sessions, lessons, bySession }: History): Repeat[] {
  const byId = new Map<string | null, SummarisedSession>(sessions.map((session) => [session.id, session]));
  return lessons
    .filter((lesson) => lesson.kind === 'gotcha' && canRepeat(lesson))
    .flatMap((lesson) =>
      lesson.evidence.slice(1).flatMap((evidence) => {
        const session = byId.get(evidence.session);
        return session ? { lesson, session, calls: bySession.get(lesson.id)?.calls[session.id] ?? 0 } : [];
      }),
    );
}

export function costliestRepeats(history: History): Insights['costliestRepeats'] {
  const own = new Set(history.sessions.map(({ id }) => id));
  return unique(repeatsIn(history).map(({ lesson }) => lesson))
    .flatMap((lesson) => asMetIn(own, lesson, history.bySession.get(lesson.id)))
    .map((lesson) => ({
      ...briefOf(lesson),
      project: audienceOf(lesson),
      sessions: lesson.frequency,
      calls: lesson.detail.kind === 'gotcha' ? lesson.detail.cost : 0,
    }))
    .sort((a, b) => b.calls - a.calls || b.sessions - a.sessions)
    .slice(0, MAX_LISTED);
}

/** Transcripts count tokens by reply and not by call, so a call is taken to cost its session's mean. */
function tokensOf({ session, calls }: Repeat): number {
  const { tokens, activity } = session.summary;
  return (calls * (tokens.input + tokens.cacheWrite + tokens.output)) / (activity.calls || 1);
}

export function costliestProjects(history: History): Insights['costliestProjects'] {
  const repeatsOf = groupBy(repeatsIn(history), ({ session }) => session.project);
  return [...groupBy(history.sessions, ({ project }) => project)]
    .map(([project, sessions]) => {
      const repeats = repeatsOf.get(project) ?? [];
      return {
        project,
        sessions: sessions.length,
        repeats: repeats.length,
        calls: sumOf(repeats, ({ calls }) => calls),
        tokens: Math.round(sumOf(repeats, tokensOf)),
      };
    })
    .sort((a, b) => b.calls - a.calls || b.tokens - a.tokens || compareText(a.project, b.project));
}
