import { evidenceOf, type Finding, type Trials } from '../../core/finding.ts';
import type { Gotcha } from '../../core/kinds/gotcha.ts';
import { type Session, stepsOf } from '../../core/session.ts';
import { commandsOf, nameOf } from './attempt.ts';
import { diagnose } from './diagnose.ts';
import { hasFailed } from './failed.ts';

export function pitfallsIn(session: Session): Finding<Gotcha>[] {
  return stepsOf(session, 'call').flatMap(({ result, ...call }) =>
    result
      ? diagnose({ ...call, result }, session.root).map(
          ({ key, issue, failureClass }): Finding<Gotcha> => ({
            id: `${call.id} ${key}`,
            key,
            origin: 'observed',
            scope: 'project',
            text: `${issue}.`,
            trusted: true,
            confidence: 0.6,
            detail: { kind: 'gotcha', issue, cause: failureClass, solution: null, cost: 1 },
            evidence: evidenceOf(session.id, call, result.output),
            events: [call.id, result.id],
          }),
        )
      : [],
  );
}

export function trialsIn(session: Session): Trials {
  const trials: Trials = {};
  for (const { result, ...call } of stepsOf(session, 'call')) {
    if (result?.outcome !== 'ok' || hasFailed({ ...call, result })) continue;
    for (const command of commandsOf({ ...call, result })) trials[`run ${nameOf(command)}`] = 'worked';
  }
  return trials;
}
