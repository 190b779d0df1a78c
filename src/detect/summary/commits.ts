import type { Call, Session } from '../../core/session.ts';
import { oneLine } from '../../core/text.ts';
import { commandsOf } from '../../shell/commands.ts';
import { type Folder, foldersAlong, isTemporary, repositoryFolder } from '../../shell/folders.ts';
import { pathInSession } from '../work/edits.ts';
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

/** A repository that was made or entered to try something out is not the project. */
const isElsewhere = (session: Session, folder: Folder): boolean =>
  folder === undefined || (isTemporary(folder) && pathInSession(session, folder) === undefined);

export function commitsIn(session: Session, calls: Call[]): Commit[] {
  return calls.flatMap((call) => {
    if (!call.input.command?.includes('commit') || !worked(call)) return [];
    const commands = commandsOf(call);
    const folders = foldersAlong(commands, call.cwd ?? session.folder, session.root);
    return commands
      .filter(
        (command, at) =>
          command.name === 'git commit' && !isElsewhere(session, repositoryFolder(command, folders[at], session.root)),
      )
      .map(({ rest }) => ({ call, subject: subjectOf(rest) }));
  });
}
