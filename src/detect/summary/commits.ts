import type { Call, Session } from '../../core/session.ts';
import { oneLine } from '../../core/text.ts';
import { commandsOf } from '../../shell/commands.ts';
import { projectPath } from '../work/edits.ts';
import { worked } from '../work/outcome.ts';

export interface Commit {
  call: Call;
  /** Empty where the command does not show it. */
  subject: string;
}

/** The first line of a message, which is often given as `$(cat <<'EOF' … EOF)`. */
function subjectOf(args: string[]): string {
  const option = args.findIndex((arg) => /^(?:-[a-z]{0,4}m|--message)$/.test(arg));
  const message = option < 0 ? '' : (args[option + 1] ?? '');
  const lines = message.split('\n').filter((line) => line.trim());
  return oneLine((/^[$@]/.test(message) ? lines[1] : lines[0]) ?? '');
}

/** A repository made or entered to try something out is not the project. */
function isElsewhere(session: Session, call: Call): boolean {
  return commandsOf(call).some(({ name, rest: [folder = ''] }) => {
    if (name !== 'cd') return false;
    return folder.startsWith('$') || (/^\/(?:private\/)?(?:tmp|var)\b/.test(folder) && !projectPath(session, folder));
  });
}

export function commitsIn(session: Session, calls: Call[]): Commit[] {
  return calls
    .filter((call) => call.input.command?.includes('commit') && worked(call) && !isElsewhere(session, call))
    .flatMap((call) =>
      commandsOf(call).flatMap(({ name, rest }) => (name === 'git commit' ? { call, subject: subjectOf(rest) } : [])),
    );
}
