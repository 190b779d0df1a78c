import { groupBy } from '../../core/collections.ts';
import { baseName } from '../../core/paths.ts';
import type { Session, Step } from '../../core/session.ts';
import { isClientCommand } from '../work/client-commands.ts';
import { type Edit, editOf, isDocument } from '../work/edits.ts';
import { stepsTakenBy, type TakenStep } from './step.ts';

/** Commands that ran in a row, with no change to the code and no new request between them. */
export interface Stretch {
  steps: TakenStep[];
  /** It follows a change to the code, and no further change follows it. */
  closesChange: boolean;
  underSkill: boolean;
}

/** A shorter message is a go-ahead within the job, and a longer one a new request. */
const MAX_GO_AHEAD_CHARS = 30;
const RELEASE_FILE = /^(?:package\.json|Cargo\.toml|pyproject\.toml|mix\.exs|VERSION|CHANGE(?:LOG|S)(?:\.\w+)?)$/i;

/** Raising the version and writing the changelog are steps of a release, though no command does them. */
function releaseEdit({ call, file }: Edit): TakenStep {
  return { call, role: 'routine', name: `edit ${file}` };
}

function stretchesOfThread(session: Session, steps: Step[]): Stretch[] {
  const stretches: Stretch[] = [];
  let current: Stretch = { steps: [], closesChange: false, underSkill: false };
  const begin = (next: Omit<Stretch, 'steps'>): void => {
    stretches.push(current);
    current = { ...next, steps: [] };
  };

  for (const step of steps) {
    if (step.kind === 'command' && !isClientCommand(step.name)) begin({ closesChange: false, underSkill: true });
    const isRequest = step.kind === 'words' && step.via === 'prompt' && step.text.length > MAX_GO_AHEAD_CHARS;
    if (isRequest) begin({ closesChange: false, underSkill: false });
    if (step.kind !== 'call') continue;
    if (step.tool === 'Skill') current.underSkill = true;

    const edit = editOf(session, step);
    if (!edit) current.steps.push(...stepsTakenBy(session, step));
    else if (RELEASE_FILE.test(baseName(edit.file)) && /^[\w./@-]+$/.test(edit.file))
      current.steps.push(releaseEdit(edit));
    else if (!isDocument(edit.file)) {
      current.closesChange = false;
      begin({ closesChange: true, underSkill: current.underSkill });
    }
  }
  return [...stretches, current].filter((stretch) => stretch.steps.length > 1);
}

export function stretchesIn(session: Session): Stretch[] {
  return [...groupBy(session.steps, ({ thread }) => thread).values()].flatMap((steps) =>
    stretchesOfThread(session, steps),
  );
}
