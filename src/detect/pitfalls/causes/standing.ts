/** A red check is work in progress, unless it is red about a file that the work never touched. */

import { baseName } from '../../../core/paths.ts';
import { remembering } from '../../../core/remembering.ts';
import { type Course, pastCallsIn } from '../../../core/session.ts';
import { grouped, listOf } from '../../../core/views.ts';
import { absolutePath, projectPath } from '../../../shell/folders.ts';
import { type Attempt, attemptsOf, folderOf, titleAsTyped } from '../attempt.ts';
import { signatureOf } from '../complaints.ts';
import { quoted } from '../quoting.ts';
import { mayChange } from '../remedies/between.ts';
import { trial } from '../trials.ts';
import type { Diagnosis } from './diagnosis.ts';

const LOCATION = /(?<![\w./@-])([\w./@-]{1,200}\.[a-z]{1,6})(?::\d+(?::\d+)?|\(\d+,\d+\)):? ?/;

/** The file that a diagnostic points at, on its own line or under it. */
function fileIn({ call }: Attempt, line: string): string | undefined {
  const { output } = call.result;
  const [, next = ''] = output.slice(output.indexOf(line)).split('\n', 2);
  return (LOCATION.exec(line) ?? (/^\s*--> /.test(next) ? LOCATION.exec(next) : null))?.[1];
}

/** The same whenever this diagnostic is about this file, on whatever line. */
export function standingKey(attempt: Attempt, line: string): string | undefined {
  const file = fileIn(attempt, line);
  return file && `standing ${baseName(file)} ${signatureOf(line)}`;
}

const editedByName = grouped(
  listOf(pastCallsIn, ({ action, input }) => (action === 'edit' ? baseName(input.path ?? '') : undefined)),
  (name) => name,
);

const MAX_FILES = 500;
/** A view for each name. */
const commandsChanging = remembering(
  (name) =>
    listOf(pastCallsIn, (call) =>
      call.action !== 'edit' && call.input.command?.includes(name) && attemptsOf(call).some(mayChange)
        ? call
        : undefined,
    ),
  MAX_FILES,
);

/** Whether any call may have changed a file of some name. */
export function mayHaveEdited(session: Course): (name: string) => boolean {
  const { groups } = editedByName(session);
  return (name) => groups.has(name) || commandsChanging(name)(session).length > 0;
}

export function asStanding(
  diagnosis: Diagnosis,
  isEdited: (name: string) => boolean,
  root: string,
): Diagnosis | undefined {
  const { attempt, line } = diagnosis;
  const [key, named] = attempt ? [standingKey(attempt, line), fileIn(attempt, line)] : [];
  if (!attempt?.command || !key || !named) return undefined;
  const file = projectPath(root, absolutePath(root, folderOf(attempt.call, root, attempt.command), named));
  const quote = quoted(line.replace(LOCATION, ''), root);
  if (!file || !quote || isEdited(baseName(file))) return undefined;
  const cause = { type: 'standing', command: titleAsTyped(attempt), file, quote } as const;
  return { ...diagnosis, cause, key, disproof: trial.job(attempt.job) };
}
