import type { Kind } from '../core/lesson.ts';
import { clip, compareText, countOf, dayOf } from '../core/text.ts';
import { isShareable, type Knowledge, type RankedLesson } from './knowledge.ts';
import { bullets, fileOf, inert, markdownSection } from './markdown.ts';
import type { Part } from './parts.ts';

interface Section {
  title: string;
  kind: Kind;
  maxLines: number;
  /** Every session pays for every line, so a lesson has to earn its place. */
  earnsPlace: (lesson: RankedLesson) => boolean;
}

const SURE = 0.7;
const MAX_REASON_CHARS = 200;

const hasRecurred = ({ frequency }: RankedLesson): boolean => frequency > 1;

/** A fix that only names the files it touched, or that was cut short, tells the next session nothing. */
const showsItsFix = ({ origin, facts }: RankedLesson): boolean => origin !== 'observed' || facts?.showsChange === true;

/** An option picked from a menu shows in the code. A change of course, or a reason, does not. */
const isMoreThanAPick = ({ origin, detail }: RankedLesson): boolean =>
  detail.kind === 'decision' && detail.rationale !== '' && (origin !== 'observed' || detail.alternatives.length === 0);

/** An observed decision goes without its rationale, which describes how things stood before it. */
function lineOf({ origin, text, detail }: RankedLesson): string {
  const reason = detail.kind === 'decision' && origin !== 'observed' ? detail.rationale : '';
  return text.includes(reason) ? text : `${text} Why: ${clip(reason, MAX_REASON_CHARS)}`;
}

const SECTIONS: Section[] = [
  {
    title: 'Common Errors',
    kind: 'episodic',
    maxLines: 5,
    earnsPlace: (lesson) => hasRecurred(lesson) && showsItsFix(lesson),
  },
  { title: 'Conventions', kind: 'semantic', maxLines: 25, earnsPlace: () => true },
  {
    title: 'Workflows',
    kind: 'procedural',
    maxLines: 5,
    earnsPlace: (lesson) => (lesson.origin === 'observed' ? lesson.rank > 0 : hasRecurred(lesson)),
  },
  {
    title: 'Decisions',
    kind: 'decision',
    maxLines: 3,
    earnsPlace: (lesson) => isMoreThanAPick(lesson) || hasRecurred(lesson),
  },
  {
    title: 'Gotchas',
    kind: 'gotcha',
    maxLines: 12,
    earnsPlace: (lesson) => lesson.rank > 0 && (hasRecurred(lesson) || lesson.confidence >= SURE),
  },
];

const bestFirst = (a: RankedLesson, b: RankedLesson): number =>
  Number(b.pinned) - Number(a.pinned) ||
  b.rank - a.rank ||
  b.frequency - a.frequency ||
  compareText(b.lastSeen, a.lastSeen);

/** The best lessons, in order of id, so that a change of rank makes no diff. */
function linesIn({ kind, maxLines, earnsPlace }: Section, lessons: RankedLesson[]): string[] {
  const chosen = lessons
    .filter((lesson) => lesson.kind === kind && isShareable(lesson) && (lesson.pinned || earnsPlace(lesson)))
    .sort(bestFirst)
    .filter(({ pinned }, index) => pinned || index < maxLines)
    .sort((a, b) => a.id - b.id);
  return bullets(chosen.map(lineOf));
}

function provenanceOf({ sessions, lastActive }: Knowledge): string {
  if (sessions === 0) return 'Kept by saidonce.';
  const until = lastActive ? `, up to ${dayOf(lastActive)}` : '';
  return `Learned by saidonce from ${countOf(sessions, 'session')}${until}.`;
}

/** The generated file of instructions, which shows every section. */
export function instructionsOf(knowledge: Knowledge): string {
  const sections = SECTIONS.flatMap((each) => {
    const lines = linesIn(each, knowledge.lessons);
    return markdownSection(`## ${each.title}`, lines.length > 0 ? lines : ['None yet.']);
  });
  return fileOf([`# ${inert(knowledge.project.name)}`, '', provenanceOf(knowledge), ...sections]);
}

/** The same as one person's part of the project's own file. */
export function partOf(knowledge: Knowledge): Part {
  return {
    provenance: `${provenanceOf(knowledge)} \`saidonce apply\` changes only the lines that it wrote.`,
    sections: new Map(SECTIONS.map((each) => [`### ${each.title}`, linesIn(each, knowledge.lessons)])),
  };
}
