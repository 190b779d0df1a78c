import { evidenceOf } from '../../core/finding.ts';
import type { Session, StepOf } from '../../core/session.ts';
import type { Corrections } from '../../core/summary.ts';

const MAX_QUOTED = 3;
const OPENING_CHARS = 200;

const REFUSAL =
  /^(?:no|nope|wrong|stop|wait|don'?t|do not)\b(?! (?:problem|worries|need|for))|^(?:不對|不对|不是|違う|ちがう)/i;
/** Each pattern stands under a sample. */
export const OBJECTIONS = {
  "that's not what I meant":
    "(?:that|this|it)(?:'s| is| was) (?:wrong|incorrect|broken|not (?:right|correct|true|what|working))",
  'you forgot the tests':
    "you (?:forgot|missed|broke|skipped|ignored|didn'?t|did not|haven'?t|should(?:n'?t| not)? have|were supposed)",
  'why did you push': "why (?:did|didn'?t|are|aren'?t) you",
  'I said blue': "i (?:said|told you|asked (?:you|for)|didn'?t (?:ask|say|want)|did not (?:ask|say|want))",
  'still failing':
    "still (?:fail\\w*|not|no|broken|wrong|doesn'?t|does not|isn'?t|see\\w*|get\\w*|show\\w*|crash\\w*|happen\\w*|the same)",
  "it doesn't work": "(?:doesn'?t|does not|didn'?t|did not|isn'?t|is not|not) (?:work(?:ing)?|fix\\w*|compile)",
  'the logo looks wrong': '(?:is|are|looks?) (?:now )?(?:broken|wrong)',
  'undo that': '(?:undo|revert) (?:that|this|it|the)',
};
const OBJECTION = new RegExp(`\\b(?:${Object.values(OBJECTIONS).join('|')})\\b`, 'i');
const CALLED_DONE =
  /\b(?:done|fixed|implemented|completed?|finished|pass(?:es|ed|ing)?|ready|pushed|committed|should (?:now )?work)\b|完成|完了/i;

/** What the agent had last done when the person spoke. */
type Scene = 'nothing' | 'working' | 'asking' | 'done';

function isCorrection({ via, text }: StepOf<'words'>, scene: Scene): boolean {
  if (via === 'rejection') return !text.trimEnd().endsWith('?');
  if (scene === 'nothing' || via === 'answer' || via === 'argument') return false;
  const opening = text.slice(0, OPENING_CHARS).replaceAll('’', "'");
  // After a question, "no" is an answer.
  return OBJECTION.test(opening) || (scene !== 'asking' && REFUSAL.test(opening));
}

export interface Correction {
  step: StepOf<'words'>;
  afterDone: boolean;
}

/** The times that the person set the agent right, in so many words. */
export function correctionsIn({ steps }: Session): Correction[] {
  const corrections: Correction[] = [];
  let scene: Scene = 'nothing';
  let hasEdited = false;
  for (const step of steps) {
    if (step.kind === 'call') hasEdited ||= step.action === 'edit';
    if (step.sidechain) continue;
    if (step.kind === 'call' || step.kind === 'interrupt') scene = 'working';
    else if (step.kind === 'reply') {
      const isDone = hasEdited && CALLED_DONE.test(step.text.slice(0, OPENING_CHARS));
      scene = /[?？]\W{0,4}$/.test(step.text.slice(-10)) ? 'asking' : isDone ? 'done' : 'working';
    } else if (step.kind === 'words') {
      if (isCorrection(step, scene)) corrections.push({ step, afterDone: scene === 'done' && step.via === 'prompt' });
      if (step.via === 'prompt') hasEdited = false;
    }
  }
  return corrections;
}

export function tallyOf(sessionId: string, corrections: Correction[]): Corrections {
  const late = corrections.filter(({ afterDone }) => afterDone).slice(0, MAX_QUOTED);
  return { count: corrections.length, afterDone: late.map(({ step }) => evidenceOf(sessionId, step, step.text)) };
}
