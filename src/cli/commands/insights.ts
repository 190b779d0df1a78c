import { compact, percent, shareText, trendText } from '../../core/figures.ts';
import type { Gap, Insights, Week } from '../../core/insights.ts';
import { clip, countOf } from '../../core/text.ts';
import { localDayOf } from '../../core/time.ts';
import { type Invocation, report } from '../command.ts';
import { bar, bold, dim, fields, section, wrap } from '../terminal.ts';
import { aside, idLead } from '../views/lesson.ts';

const MAX_LISTED = 5;
const MAX_PROJECTS = 8;
const MAX_WEEKS = 8;
const MAX_SUBAGENTS = 8;
const MAX_QUOTE_CHARS = 140;
const INDENT = '  ';

const orElse = (lines: string[], instead: string): string[] =>
  lines.length > 0 ? lines : [wrap(INDENT, instead, dim)];

function weekLines(weeks: Week[]): string[] {
  const perSession = ({ repeats, sessions }: Week): number => repeats / (sessions || 1);
  const most = Math.max(1, ...weeks.map(perSession));
  return weeks.map((week) => {
    const counts = week.sessions === 0 ? dim('no sessions') : `${week.repeats} in ${countOf(week.sessions, 'session')}`;
    return `${INDENT}${dim(week.week)}  ${bar(perSession(week) / most)}  ${counts}`;
  });
}

function projectLines({ costliestProjects }: Insights): string[] {
  const rows = costliestProjects
    .filter(({ repeats }) => repeats > 0)
    .slice(0, MAX_PROJECTS)
    .map(({ project, sessions, repeats, calls, tokens }): [string, string] => {
      const spent = `${countOf(calls, 'call')}${tokens > 0 ? ` and about ${compact(tokens)} tokens` : ''}`;
      return [project, `${spent}, on ${countOf(repeats, 'repeat')} in ${countOf(sessions, 'session')}`];
    });
  return fields(rows, INDENT);
}

function sharedLines({ id, text, byProject }: Insights['acrossProjects'][number]): string[] {
  return [
    wrap(idLead(id), text),
    ...byProject.map(({ project, sessions, evidence }) =>
      aside(`${project}, ${countOf(sessions, 'session')}: ${clip(evidence.quote, MAX_QUOTE_CHARS)}`),
    ),
  ];
}

function helpLines({ hintRecovery, lessonSuccess }: Insights): string[] {
  return fields(
    [
      ['Recovered after a hint', `${shareText(hintRecovery, 'failure')}; the aim is ${percent(hintRecovery.aim)}`],
      ['Well-used lessons held', `${shareText(lessonSuccess, 'use')}; the aim is ${percent(lessonSuccess.aim)}`],
    ],
    INDENT,
  );
}

function latencyRow({ hook, calls, median, p95 }: Insights['hookLatency'][number]): [string, string] {
  const replies = countOf(calls, 'reply', 'replies');
  if (median === null || p95 === null) return [hook, `too little data (${replies})`];
  return [hook, `median ${median.toFixed(1)} ms, 95% within ${p95.toFixed(1)} ms (${replies})`];
}

function gapLines({ project, text, evidence, lessons, suggestion }: Gap, index: number): string[] {
  const lead = INDENT.repeat(2);
  const [lesson] = lessons;
  const where = suggestion.name === `lesson-${lesson}` ? ` (\`saidonce show ${lesson}\`)` : '';
  return [
    ...(index > 0 ? [''] : []),
    wrap(`${INDENT}${bold(project ?? 'All projects')}: `, text),
    ...evidence.map(({ at, session, quote }) =>
      wrap(
        dim(`${lead}${localDayOf(at)}  ${(session ?? '').slice(0, 8).padEnd(8)}  `),
        clip(quote, MAX_QUOTE_CHARS),
        dim,
      ),
    ),
    wrap(`${lead}Suggested ${suggestion.kind}: `, `${suggestion.text}${where}`),
  ];
}

function insightLines(insights: Insights): string[] {
  const { projects, sessions, weeks, trend } = insights;
  if (sessions === 0) return ['No session has been read here. `saidonce learn` reads your history.'];
  const shared = insights.acrossProjects.slice(0, MAX_LISTED).flatMap(sharedLines);
  const costliest = insights.costliestRepeats
    .slice(0, MAX_LISTED)
    .flatMap((each) => [
      wrap(idLead(each.id), each.text),
      aside(
        `${countOf(each.calls, 'call')} spent in ${countOf(each.sessions, 'session')} · for ${each.project ?? 'all projects'}`,
      ),
    ]);
  const byTaskType = insights.byTaskType.map(({ taskType, success }): [string, string] => [
    taskType,
    shareText(success, 'session'),
  ]);
  const bySubagent = insights.bySubagent
    .slice(0, MAX_SUBAGENTS)
    .map(({ subagent, runs, success }): [string, string] => [
      subagent,
      `${shareText(success, 'session')}, ${countOf(runs, 'run')}`,
    ]);

  return [
    `${countOf(sessions, 'session')} in ${countOf(projects, 'project')}.`,
    ...section('Spent on repeats, by project', projectLines(insights)),
    ...section('Recurring across projects', projects > 1 ? orElse(shared, 'Nothing so far.') : shared),
    ...section('Costliest repeats, the first time included', orElse(costliest, 'No pitfall has come back.')),
    ...section('Known pitfalls met again, by week', [
      ...weekLines(weeks.slice(-MAX_WEEKS)),
      wrap(INDENT, trendText(trend)),
    ]),
    ...section(
      'Success by task type, where the outcome is known',
      orElse(fields(byTaskType, INDENT), 'No session has ended.'),
    ),
    ...section('Success of the sessions that used a subagent', orElse(fields(bySubagent, INDENT), 'None was used.')),
    ...section('Do lessons help?', helpLines(insights)),
    ...section(
      'Hook latency, inside the daemon',
      orElse(fields(insights.hookLatency.map(latencyRow), INDENT), 'No hook has replied yet.'),
    ),
    ...section('Gaps', orElse(insights.gaps.flatMap(gapLines), 'None that the data shows.')),
  ];
}

export async function run(invocation: Invocation): Promise<void> {
  const { api, place } = invocation;
  // Comparing projects is the point, so the current folder does not narrow it.
  report(invocation, await api('GET /v1/insights', place.project ? place : {}), insightLines);
}
