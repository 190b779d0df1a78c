import { evidenceOf } from '../../core/finding.ts';
import { allSteps, type Course, type Step, type StepOf } from '../../core/session.ts';
import type { Corrections } from '../../core/summary.ts';
import { follow } from '../../core/views.ts';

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

interface State {
  scene: Scene;
  /** Since the last prompt. */
  hasEdited: boolean;
}

function sceneAfter({ scene, hasEdited }: State, step: Step): Scene {
  if (step.sidechain) return scene;
  if (step.kind !== 'reply') return step.kind === 'call' || step.kind === 'interrupt' ? 'working' : scene;
  if (/[?？]\W{0,4}$/.test(step.text.slice(-10))) return 'asking';
  return hasEdited && CALLED_DONE.test(step.text.slice(0, OPENING_CHARS)) ? 'done' : 'working';
}

const START: State = { scene: 'nothing', hasEdited: false };

const corrected = follow<Course, Step, State, Correction>(allSteps, START, (state, step, look) => {
  if (step.kind === 'words' && !step.sidechain) {
    const isPrompt = step.via === 'prompt';
    if (isCorrection(step, state.scene)) look.give({ step, afterDone: state.scene === 'done' && isPrompt });
    return isPrompt ? { ...state, hasEdited: false } : state;
  }
  const scene = sceneAfter(state, step);
  const hasEdited = state.hasEdited || (step.kind === 'call' && step.action === 'edit');
  return scene === state.scene && hasEdited === state.hasEdited ? state : { scene, hasEdited };
});

/** The times that the person set the agent right, in so many words. */
export const correctionsIn = (session: Course): readonly Correction[] => corrected(session).given;

export function tallyOf(sessionId: string, corrections: readonly Correction[]): Corrections {
  const late = corrections.filter(({ afterDone }) => afterDone).slice(0, MAX_QUOTED);
  return { count: corrections.length, afterDone: late.map(({ step }) => evidenceOf(sessionId, step, step.text)) };
}
