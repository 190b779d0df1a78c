import type { AgentName } from '../core/agents.ts';
import type { Gap } from '../core/insights.ts';
import type { Card, Lesson } from '../core/lesson.ts';
import type { Project } from '../core/project.ts';
import { unionOf } from '../core/text.ts';

/** A lesson with its claim on the briefing, and the facts behind its words. */
export type RankedLesson = Lesson & Pick<Card, 'rank' | 'facts'>;

/** All that a project's files are made from. */
export interface Knowledge {
  project: Project;
  /** In order of id: its own, and the global ones that it taught. */
  lessons: RankedLesson[];
  sessions: number;
  /** Those that have worked in it. */
  agents: AgentName[];
  lastActive: string | null;
  /** The share of its sessions that succeeded. Null while too few have a known outcome. */
  baseline: number | null;
  gaps: Gap[];
}

/** Without those that are about another agent. */
export const lessonsFor = ({ lessons }: Knowledge, agent: AgentName): RankedLesson[] =>
  lessons.filter((lesson) => (lesson.agent ?? agent) === agent);

/** In a home folder, or on a drive, however that is spelled. */
const LOCAL_PATH = unionOf(
  '',
  /(?:^|[\s`'"“‘([<>=:,|!]|file:\/\/\/?)(?:~[a-z]*[\\/]|\/(?:Users|Volumes|home|root|(?:mnt\/)?[c-h])\/|[A-Za-z]:[\\/])/,
  /\$\{?HOME\}?\/|%USERPROFILE%\\|\/var\/folders\/|\/-(?:Users|home)-/,
);

export const namesLocalPath = (text: string): boolean => LOCAL_PATH.test(text);

/** What is about one person or their machine has no place in a file that a team shares. */
export function isShareable({ status, scope, source, text, detail }: Lesson): boolean {
  const texts = [text, ...(detail.kind === 'procedural' ? detail.steps : [])];
  return status === 'active' && scope === 'project' && !source && !texts.some(namesLocalPath);
}
