import { uniqueBy } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import type { Rule } from '../../core/kinds/rule.ts';
import type { Session } from '../../core/session.ts';
import { parseShell } from '../../core/shell.ts';
import { ruleFinding } from './finding.ts';
import { CERTAIN, type Statement, statementsIn } from './message.ts';
import { type Turn, turnsOf } from './turns.ts';

/** Shorter sentences may be the same as the agent's by chance. */
const MIN_ECHO_CHARS = 40;

function confidenceOf({ weight, isClear }: Statement): number {
  if (weight === CERTAIN) return 1;
  return isClear ? 0.9 : Math.min(0.6, weight / 10);
}

function statementsOf({ prose, stopped, saved, conceded, lastCall, lastReply }: Turn): Statement[] {
  const programs = (): string[] => parseShell(lastCall?.input.command ?? '').map(({ program }) => program);
  const quotesAgent = ({ quote, weight }: Statement): boolean =>
    weight < CERTAIN && quote.length >= MIN_ECHO_CHARS && lastReply.includes(quote);
  return statementsIn(prose, { stopped, saved, conceded, programs }).filter((statement) => !quotesAgent(statement));
}

/** The lasting rules that the person stated in a session: trusted when that is clear, otherwise for review. */
export function rulesIn(session: Session): Finding<Rule>[] {
  const findings = turnsOf(session).flatMap((turn) =>
    statementsOf(turn).map((statement) =>
      ruleFinding(session, turn.step, {
        text: statement.text,
        quote: statement.quote,
        origin: 'user',
        category: 'rule',
        trusted: statement.isClear,
        confidence: confidenceOf(statement),
      }),
    ),
  );
  return uniqueBy(findings, ({ id }) => id);
}
