import type { Highlights, Overview } from '../../core/api/lessons.ts';
import type { Lesson } from '../../core/lesson.ts';
import { countOf } from '../../core/text.ts';
import { localDayOf } from '../../core/time.ts';
import { bold, dim, wrap } from '../terminal.ts';
import { lessonWithQuote } from './lesson.ts';

const MAX_PROJECTS = 6;

const hasHighlights = ({ habits, pitfalls, rules }: Highlights): boolean =>
  habits.length + pitfalls.length + rules.length > 0;

function section(heading: string, lessons: Lesson[]): string[] {
  return lessons.length > 0 ? [`  ${heading}`, ...lessons.flatMap(lessonWithQuote)] : [];
}

function highlightLines(title: string, facts: string[], highlights: Highlights): string[] {
  return [
    '',
    `${bold(title)}  ${dim([...facts, countOf(highlights.active, 'active lesson')].join(' · '))}`,
    ...section('You keep typing this (proposed as rules)', highlights.habits),
    ...section('Pitfalls, most repeated first', highlights.pitfalls),
    ...section('Rules', highlights.rules),
  ];
}

export function overviewLines({ projects, everywhere }: Overview): string[] {
  const shown = projects.filter(hasHighlights).slice(0, MAX_PROJECTS);
  const others = projects
    .filter((project) => !shown.includes(project) && project.active > 0)
    .map(({ name, active }) => `${name} (${active})`);
  const lines = [
    ...shown.flatMap((project) => {
      const facts = [
        countOf(project.sessions, 'session'),
        ...(project.lastActive ? [`last on ${localDayOf(project.lastActive)}`] : []),
      ];
      return highlightLines(project.name, facts, project);
    }),
    ...(hasHighlights(everywhere) ? highlightLines('All projects', [], everywhere) : []),
    ...(others.length > 0
      ? ['', wrap('', `More lessons, with \`saidonce list -p NAME\`: ${others.join(', ')}`, dim)]
      : []),
  ];
  return lines.length > 0 ? lines : ['', 'No pitfall or stated rule has turned up yet. They will as you work.'];
}
