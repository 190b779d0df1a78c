import { evidenceOf, type Finding } from '../core/finding.ts';
import type { Decision } from '../core/kinds/decision.ts';
import { MAX_LESSON_CHARS } from '../core/lesson.ts';
import { type Session, stepsOf } from '../core/session.ts';
import { termsOf } from '../core/terms.ts';
import { clip, oneLine } from '../core/text.ts';

const DESIGN_QUESTION = /\b(?:which|where|how) [^?]{0,80}\b(?:should|prefer|use)\b/i;
const PASSING = /\b(?:next|proceed|continue|commit message|looks? (?:good|right))\b/i;

/** The choices that the person made when asked about the design. */
export function decisionsIn(session: Session): Finding<Decision>[] {
  return stepsOf(session, 'words').flatMap((step): Finding<Decision> | [] => {
    const { question } = step;
    if (!question?.picked || !DESIGN_QUESTION.test(question.text) || PASSING.test(question.text)) return [];
    const decision = `Asked "${clip(oneLine(question.text), 180)}", the user chose: ${oneLine(step.text)}`;
    const alternatives = question.options.filter((option) => !step.text.includes(option));
    return {
      id: `decision:${step.id}`,
      key: termsOf(question.text).join(' '),
      origin: 'observed',
      scope: 'project',
      text: clip(decision, MAX_LESSON_CHARS),
      trusted: true,
      confidence: 0.8,
      detail: { kind: 'decision', decision, rationale: '', alternatives },
      evidence: evidenceOf(session.id, step, step.text),
      events: [step.id],
    };
  });
}
