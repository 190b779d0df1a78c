import { AGENTS } from '../agents/index.ts';
import { LAYOUTS } from '../agents/layout.ts';
import type { Skill } from '../core/documents.ts';
import { percent } from '../core/figures.ts';
import type { Gap } from '../core/insights.ts';
import { CHECKING, type Workflow } from '../core/kinds/workflow.ts';
import { clip, countOf, dayOf } from '../core/text.ts';
import { isShareable, type Knowledge, type RankedLesson } from './knowledge.ts';
import { asCode, bullets, fileOf, frontMatter, inert, markdownSection } from './markdown.ts';
import { distinctNamer, skillName } from './names.ts';

function draftOf(name: string, { text, suggestion, evidence }: Gap): string {
  return fileOf([
    ...frontMatter({ name, description: suggestion.text }),
    '',
    inert(suggestion.text),
    '',
    'Report what you changed, which checks you ran with their results, and what you left undone.',
    ...markdownSection('## Why saidonce drafted this', [
      `${inert(text)} Add what the subagent must know, delete this section, and move the file to \`${LAYOUTS.claude.subagents}/\`.`,
      '',
      ...bullets(evidence.map(({ at, quote }) => `${dayOf(at)}: ${quote || 'Untitled'}`)),
    ]),
  ]);
}

/** A definition for each gap that calls for a subagent, for a person to finish. */
export function subagentDraftsOf(gaps: Gap[]): { name: string; file: string }[] {
  return gaps
    .filter(({ suggestion }) => suggestion.kind === 'subagent')
    .map((gap) => {
      const name = skillName(gap.suggestion.name);
      return { name, file: draftOf(name, gap) };
    });
}

const MIN_SESSIONS = 5;
const MIN_CONFIDENCE = 0.7;
const MAX_PITFALLS = 3;
const MAX_DESCRIPTION_CHARS = 400;

type WorkflowLesson = RankedLesson & { detail: Workflow };

export interface JudgedSkill {
  skill: Skill;
  /** Its SKILL.md, once it is accepted. */
  file?: string;
}

const isWorkflow = (lesson: RankedLesson): lesson is WorkflowLesson => lesson.detail.kind === 'procedural';
/** Rates are compared in whole percents, as they are shown. */
const rounded = (share: number): number => Math.round(share * 100) / 100;
const successRateOf = ({ runs, successes }: Workflow): number => (runs > 0 ? rounded(successes / runs) : 0);

function patternTypeOf({ origin, detail }: WorkflowLesson): Skill['pattern_type'] {
  if (detail.name === CHECKING.name) return 'verification';
  return origin === 'observed' ? 'command-sequence' : 'procedure';
}

/** Why a workflow is not even proposed. */
function unfitnessOf({ status, scope, frequency, detail }: WorkflowLesson): string | undefined {
  if (status !== 'active' && status !== 'candidate') return `its workflow is ${status}`;
  if (scope === 'global') return 'its workflow is global';
  if (detail.underSkill) return 'one of your own skills or commands runs these steps';
  return frequency < MIN_SESSIONS ? `it was seen in fewer than ${MIN_SESSIONS} sessions` : undefined;
}

/** Why a proposed skill is not accepted. */
function shortfallOf(lesson: WorkflowLesson, baseline: number | null): string | undefined {
  const rate = successRateOf(lesson.detail);
  if (lesson.confidence < MIN_CONFIDENCE) return `its confidence of ${lesson.confidence} is under ${MIN_CONFIDENCE}`;
  if (baseline !== null && rate < baseline)
    return `${percent(rate)} of its runs worked, under the project's baseline of ${percent(baseline)}`;
  if (lesson.status === 'candidate') return 'its workflow awaits review';
  return isShareable(lesson) ? undefined : 'it names a path on this machine';
}

function stepText(step: string, isCommand: boolean): string {
  const [, edited] = /^# edit (.+)/.exec(step) ?? [];
  if (edited) return `Edit ${asCode(edited)}`;
  return isCommand ? asCode(step) : step;
}

function pitfallsAlong({ commands }: WorkflowLesson, lessons: RankedLesson[]): string[] {
  return lessons
    .filter((lesson) => lesson.kind === 'gotcha' && lesson.frequency > 1 && isShareable(lesson))
    .filter((lesson) => lesson.commands.some((command) => commands.includes(command)))
    .sort((a, b) => b.frequency - a.frequency)
    .slice(0, MAX_PITFALLS)
    .map(({ text }) => text);
}

function skillFileOf(skill: Skill, lesson: WorkflowLesson, lessons: RankedLesson[]): string {
  const { name: title, trigger, steps, runs, successes } = lesson.detail;
  const { name, confidence, domain, pattern_type, count } = skill;
  const description = clip(`${title}, as it is done in this project. ${trigger}`.trim(), MAX_DESCRIPTION_CHARS);
  const body = [
    `# ${inert(title)}`,
    '',
    ...steps.map((step, index) => `${index + 1}. ${inert(stepText(step, lesson.origin === 'observed'))}`),
    ...markdownSection('## Pitfalls', bullets(pitfallsAlong(lesson, lessons))),
    '',
    `Learned by saidonce from ${countOf(count, 'session')}, in which ${successes} of ${countOf(runs, 'run')} worked.`,
  ];
  const head = frontMatter({ name, description }, { confidence, domain, pattern_type, count });
  // The same file is given to any agent.
  return AGENTS.reduce((text, { instructions }) => instructions.withoutMacros(text), fileOf([...head, '', ...body]));
}

/** The skills that a project's workflows give. One that `earlier` had accepted, and that falls short, is withdrawn. */
export function skillsOf(knowledge: Knowledge, earlier: Skill[] = []): JudgedSkill[] {
  const { lessons } = knowledge;
  const baseline = knowledge.baseline === null ? null : rounded(knowledge.baseline);
  const onceAccepted = new Set(earlier.filter(({ status }) => status !== 'proposed').map(({ id }) => id));
  const distinct = distinctNamer();
  return lessons.filter(isWorkflow).flatMap((lesson) => {
    const { id, detail, confidence, domain, frequency } = lesson;
    const unfitness = unfitnessOf(lesson);
    // Named before it is judged, so that a namesake keeps its name when this one is withdrawn.
    const name = distinct(skillName(detail.name));
    if (unfitness && !onceAccepted.has(id)) return [];
    const reason = unfitness ?? shortfallOf(lesson, baseline) ?? '';
    const refusal = onceAccepted.has(id) ? 'withdrawn' : 'proposed';
    const skill: Skill = {
      id,
      name,
      status: reason ? refusal : 'accepted',
      reason,
      confidence,
      domain,
      pattern_type: patternTypeOf(lesson),
      count: frequency,
      success_rate: successRateOf(detail),
      baseline,
    };
    return { skill, file: reason ? undefined : skillFileOf(skill, lesson, lessons) };
  });
}
