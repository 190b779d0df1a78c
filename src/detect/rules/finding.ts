import { evidenceOf, type Finding } from '../../core/finding.ts';
import type { Rule } from '../../core/kinds/rule.ts';
import { MAX_LESSON_CHARS } from '../../core/lesson.ts';
import type { Session, Step } from '../../core/session.ts';
import { ruleKey } from '../../core/statement.ts';
import { clip, oneLine } from '../../core/text.ts';

type Claim = Pick<Finding<Rule>, 'text' | 'origin' | 'trusted' | 'confidence'> & Pick<Rule, 'category'>;

export function ruleFinding(session: Session, step: Step, { category, ...claim }: Claim): Finding<Rule> {
  const key = ruleKey(claim.text);
  return {
    ...claim,
    id: `${step.id}:${category}:${key}`,
    key,
    scope: /\b(?:all my projects|everywhere)\b/i.test(claim.text) ? 'global' : 'project',
    text: clip(oneLine(claim.text), MAX_LESSON_CHARS),
    detail: { kind: 'semantic', category },
    evidence: evidenceOf(session.id, step, claim.text),
    events: [step.id],
  };
}
