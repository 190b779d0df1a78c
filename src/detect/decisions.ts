import { uniqueBy } from '../core/collections.ts';
import { evidenceOf, type Finding } from '../core/finding.ts';
import { type Decision, MAX_LESSON_CHARS } from '../core/lesson.ts';
import { type Course, type Place, type Step, type StepOf, wordsIn } from '../core/session.ts';
import { termsOf } from '../core/terms.ts';
import { clip, dayOf, oneLine } from '../core/text.ts';
import { listOf } from '../core/views.ts';
import { type Plan, plansIn } from './work/plans.ts';

const MAX_DECISIONS = 6;
const MAX_QUESTION_CHARS = 170;
const MAX_TYPED_ANSWER_CHARS = 100;
const MAX_RATIONALE_CHARS = 300;
const MIN_QUESTION_TERMS = 2;

const ABOUT_DESIGN =
  /\b(?:should|prefer|use|approach|method|strategy|framework|library|database|algorithm|syntax|format|conventions?|architecture)\b/i;
/** About the course of this conversation, or of this one change. */
const PASSING_QUESTION =
  /\b(?:next|proceed|continue|go ahead|work on|start with|first|looks? (?:good|right|ok)|commit message|scope|phase|the plan|the (?:change|fix)\b|this(?! (?:project|repo\w*|app\w*|codebase|service|package))|be named|what name|shall i|should i|already exists|for now|meantime|uncommitted|them|it)\b/i;
/** How much to do, what to do next, or about one numbered or single piece of work: settled once that is done. */
const ABOUT_ONE_JOB =
  /\bhow (?!should|do|would|can)|\bshould we (?!use|adopt|store)|(?<![\w-])[#v]?\d|\b(?:the|a|one) (?:\w+ )?run\b|^which (?:approach|option)\b/i;
const PASSING_ANSWER =
  /^(?:yes|no|ok|none|skip|cancel|other|both|all|defaults?|\d+)\W*$|^(?:run|start) \/|\b(?:for now|later|this time|looks good|defaults? (?:are|only)|you (?:decide|choose))\b|[?？]/i;
/** The words in which two askings of one question differ. */
const FILLER = /\b(?:use[ds]?|prefer|project|best|change)\b/gi;

/** A plan that changes how the project does something, as against one that adds, fixes or looks into something. */
const CHANGES_COURSE =
  /^(?:replace|switch|migrate|move|use|adopt|drop|remove|retire|deprecate|change|invert|derive|store|split|merge|unify|standardi[sz]e)\b|\b(?:instead of|in favou?r of)\b/i;
const CHORE = /\b(?:unused|dead code|redundant|duplicated?|typos?|comments|imports?|warnings?)\b/i;
const STATED_CHOICE =
  /^(?:#{2,4} |\*\*)(?:chosen |design |key )?(?:approach|decision)(?:\*\*)?: ?(?:\*\*)? ?(\S.{9,140})$/im;
const REASON_HEADING = /^#{2,3} (?:context|problem|why|motivation|background|summary|goal|overview)\b.*\n+([^#\n].*)/im;

interface Choice extends Omit<Decision, 'kind'> {
  step: Step;
  /** What was being decided. Choices on one subject replace each other. */
  subject: string;
  quote: string;
}

const withoutMenuMarks = (label: string): string =>
  oneLine(label)
    .replace(/ ?\(recommended[^)]{0,40}\)/gi, '')
    .replace(/^(?:Option )?[A-D1-4][:.)] /, '');

function choiceInAnswer(step: StepOf<'words'>): Choice | [] {
  if (!step.question) return [];
  const { text, options, picked } = step.question;
  const sentences = oneLine(text).split(/(?<=[.?!]) (?=[A-Z`(])|(?<=[。？])/);
  const asked = sentences.find((sentence) => /[?？]$/.test(sentence)) ?? sentences[0] ?? '';
  const answer = withoutMenuMarks(step.text);
  const isPassing = PASSING_QUESTION.test(asked) || ABOUT_ONE_JOB.test(asked) || PASSING_ANSWER.test(answer);
  const isChoice = picked || (/^(?:which|what|where)\b/i.test(asked) && answer.length <= MAX_TYPED_ANSWER_CHARS);
  if (isPassing || !isChoice || !ABOUT_DESIGN.test(asked) || termsOf(asked).length < MIN_QUESTION_TERMS) return [];
  return {
    step,
    subject: asked,
    decision: `"${clip(asked, MAX_QUESTION_CHARS)}" The user chose: ${answer}`,
    rationale: sentences.filter((sentence) => sentence !== asked).join(' '),
    alternatives: options.map(withoutMenuMarks).filter((option) => !answer.includes(option)),
    quote: step.text,
  };
}

function choiceInPlan({ step, title, text, approved }: Plan): Choice | [] {
  const stated = STATED_CHOICE.exec(text)?.[1];
  if (!approved || !(stated || (CHANGES_COURSE.test(title) && !CHORE.test(title)))) return [];
  return {
    step,
    subject: title,
    decision: `The user approved the plan "${clip(title, MAX_QUESTION_CHARS)}"${stated ? `: ${oneLine(stated)}` : ''}`,
    rationale: oneLine(REASON_HEADING.exec(text)?.[1] ?? ''),
    alternatives: [],
    quote: title,
  };
}

function findingOf(session: Place, choice: Choice): Finding<Decision> {
  const { step, subject, decision, alternatives, quote } = choice;
  const rationale = clip(choice.rationale, MAX_RATIONALE_CHARS);
  return {
    id: `decision:${step.id}`,
    key: termsOf(subject.replace(FILLER, '')).join(' '),
    origin: 'observed',
    scope: 'project',
    // Decisions age, and the date lets the reader weigh one against the code.
    text: clip(
      `Decided on ${dayOf(step.at)}: ${decision.replace(/^The/, 'the').replace(/\.$/, '')}.`,
      MAX_LESSON_CHARS,
    ),
    trusted: true,
    confidence: 0.8,
    detail: { kind: 'decision', decision, rationale, alternatives },
    evidence: evidenceOf(session.id, step, quote),
    events: [step.id],
  };
}

const planned = listOf(plansIn, choiceInPlan);
const answered = listOf(wordsIn, choiceInAnswer);

/** The choices of lasting interest that the person made, by answering a question or approving a plan. */
export function decisionsIn(session: Course): Finding<Decision>[] {
  if (session.headless) return [];
  const choices = [...planned(session), ...answered(session)];
  return uniqueBy(choices.reverse(), ({ subject }) => subject)
    .reverse()
    .slice(0, MAX_DECISIONS)
    .map((choice) => findingOf(session, choice));
}
