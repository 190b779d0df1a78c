import { unique } from '../core/collections.ts';
import { evidenceOf, type Finding } from '../core/finding.ts';
import type { Workflow } from '../core/kinds/workflow.ts';
import { type Session, stepsOf } from '../core/session.ts';
import { checkRunOf } from './work/checks.ts';
import { editedFile } from './work/edits.ts';

/** The checks that a session ran on its finished change. */
export function workflowsIn(session: Session): Finding<Workflow>[] {
  const calls = stepsOf(session, 'call');
  const closing = calls.slice(calls.findLastIndex((call) => editedFile(session, call)) + 1).filter(checkRunOf);
  const runs = closing.flatMap((call) => checkRunOf(call) ?? []);
  const steps = unique(runs.flatMap(({ checks }) => checks.map(({ name }) => name)));
  const [first] = closing;
  if (session.headless || !first || steps.length < 2) return [];
  const name = 'Check a change';
  const successes = Number(runs.every(({ passed }) => passed));
  return [
    {
      id: `workflow:${first.id}`,
      key: steps.join('\n'),
      origin: 'observed',
      scope: 'project',
      text: `Changes are checked with ${steps.map((step) => `\`${step}\``).join(', then ')}.`,
      trusted: false,
      confidence: 0.5,
      detail: { kind: 'procedural', name, steps, trigger: 'Before a commit', runs: 1, successes, underSkill: false },
      evidence: evidenceOf(session.id, first, steps.join('; ')),
      events: closing.map(({ id }) => id),
      commands: steps,
    },
  ];
}
