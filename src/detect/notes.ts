import type { Finding } from '../core/finding.ts';
import type { Rule } from '../core/kinds/rule.ts';
import { type Session, stepsOf } from '../core/session.ts';
import { ruleFinding } from './rules/finding.ts';

export function notesOf(session: Session): Finding<Rule>[] {
  if (session.headless) return [];
  return stepsOf(session, 'reply').flatMap((step) =>
    (step.notes ?? []).map((text) =>
      ruleFinding(session, step, {
        text,
        quote: text,
        origin: 'assistant',
        category: 'fact',
        trusted: false,
        confidence: 0.4,
      }),
    ),
  );
}
