import type { Finding } from '../core/finding.ts';
import type { Session } from '../core/session.ts';
import type { Settings } from '../core/settings.ts';
import { decisionsIn } from './decisions.ts';
import { fixesIn } from './fixes.ts';
import { habitsIn } from './habits.ts';
import { notesOf } from './notes.ts';
import { pitfallsIn } from './pitfalls/index.ts';
import { rulesIn } from './rules/index.ts';
import { workflowsIn } from './workflows/index.ts';

export function findingsIn(session: Session, { agentNotes }: Settings): Finding[] {
  if (session.headless) return pitfallsIn(session);
  const detectors = [
    pitfallsIn,
    rulesIn,
    habitsIn,
    fixesIn,
    workflowsIn,
    decisionsIn,
    ...(agentNotes ? [notesOf] : []),
  ];
  return detectors.flatMap((detect): Finding[] => detect(session));
}
