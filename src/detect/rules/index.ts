import { uniqueBy } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import type { Rule } from '../../core/kinds/rule.ts';
import type { Session } from '../../core/session.ts';
import { commandsOf } from '../../shell/commands.ts';
import { ruleFinding } from './finding.ts';
import { isSure, type Statement, statementsIn } from './message.ts';
import { type Turn, turnsOf } from './turns.ts';

/** Shorter sentences may be the same as the agent's by chance. */
const MIN_ECHO_CHARS = 40;

const CONFIDENCE: Record<Statement['verdict'], number> = { demanded: 1, plain: 0.9, likely: 0.5, possible: 0.3 };

function statementsOf({ prose, stoppedCall, vouched, lastReply }: Turn): Statement[] {
  const refused = stoppedCall ? commandsOf(stoppedCall).map(({ program }) => program) : [];
  const quotesAgent = ({ quote, verdict }: Statement): boolean =>
    verdict !== 'demanded' && quote.length >= MIN_ECHO_CHARS && lastReply.includes(quote);
  return statementsIn(prose, { vouched, refused }).filter((statement) => !quotesAgent(statement));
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
        trusted: isSure(statement),
        confidence: CONFIDENCE[statement.verdict],
      }),
    ),
  );
  return uniqueBy(findings, ({ id }) => id);
}
