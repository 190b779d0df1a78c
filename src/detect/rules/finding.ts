import { evidenceOf, type Finding } from '../../core/finding.ts';
import { hashOf } from '../../core/hash.ts';
import type { Rule, RuleSaid } from '../../core/kinds/rule.ts';
import { MAX_LESSON_CHARS } from '../../core/lesson.ts';
import type { Session, Step } from '../../core/session.ts';
import { ruleKey } from '../../core/statement.ts';
import { clip, oneLine } from '../../core/text.ts';
import { EVERYWHERE, wordsLike } from '../../core/wording.ts';

export interface Claim extends Pick<Finding, 'text' | 'origin' | 'trusted' | 'confidence'> {
  category: Rule['category'];
  quote: string;
}

/** "Install globally" is about a package, and a bare "everywhere" usually means all through this code. */
const FOR_ALL_PROJECTS = wordsLike(`(?<!install.{0,60}(?=globally))(?!everywhere)${EVERYWHERE}`);

/** A short message is typed anew each time; a long one that comes again was only sent again. */
const MIN_RESENT_CHARS = 100;

function requestOf(step: Step): Pick<RuleSaid, 'request'> {
  if (step.kind !== 'words' || step.text.length < MIN_RESENT_CHARS) return {};
  return { request: hashOf(step.text) };
}

export function ruleFinding(session: Session, step: Step, { category, quote, ...claim }: Claim): Finding<RuleSaid> {
  const text = clip(oneLine(claim.text), MAX_LESSON_CHARS);
  const key = ruleKey(text);
  return {
    ...claim,
    id: hashOf(`${step.id} ${claim.origin} ${key}`),
    key,
    scope: claim.origin === 'user' && FOR_ALL_PROJECTS.test(quote) ? 'global' : 'project',
    text,
    detail: { kind: 'semantic', category, ...requestOf(step) },
    evidence: evidenceOf(session.id, step, quote),
    events: [step.id],
  };
}
