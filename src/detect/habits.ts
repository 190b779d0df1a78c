import type { Finding } from '../core/finding.ts';
import type { Rule } from '../core/kinds/rule.ts';
import { type Session, stepsOf } from '../core/session.ts';
import { ruleFinding } from './rules/finding.ts';

const INSTRUCTION = /^(?:use|make sure|don't|do not) .{8,80}$/i;

export function habitsIn(session: Session): Finding<Rule>[] {
  return stepsOf(session, 'words').flatMap((step) =>
    step.text
      .split(/\n|[.,!] /)
      .filter((clause) => INSTRUCTION.test(clause))
      .map((text) =>
        ruleFinding(session, step, { text, origin: 'observed', category: 'habit', trusted: false, confidence: 0.1 }),
      ),
  );
}
