import type { Finding } from '../../core/finding.ts';
import type { Rule } from '../../core/kinds/rule.ts';
import { type Session, stepsOf } from '../../core/session.ts';
import { isOneOff } from '../../core/statement.ts';
import { ruleFinding } from './finding.ts';

const REMEMBER = /^remember\s?[:：]\s*/i;
const STANDING = /^(?:always|never|from now on)\b/i;

export function rulesIn(session: Session): Finding<Rule>[] {
  return stepsOf(session, 'words').flatMap((step) =>
    step.text
      .split(/\n|(?<=[.!?]) /)
      .filter((said) => REMEMBER.test(said) || (STANDING.test(said) && !isOneOff(said) && !said.endsWith('?')))
      .map((said) => said.replace(REMEMBER, ''))
      .map((text) =>
        ruleFinding(session, step, { text, origin: 'user', category: 'rule', trusted: true, confidence: 0.9 }),
      ),
  );
}
