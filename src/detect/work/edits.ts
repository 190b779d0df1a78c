import { unique } from '../../core/collections.ts';
import { type Call, once, type Session } from '../../core/session.ts';
import { commandsOf } from '../../shell/commands.ts';
import { absolutePath, expandedPath, foldersAlong, projectPath, repositoryFolder } from '../../shell/folders.ts';
import { isFlag } from '../../shell/parse.ts';

export interface FileEdit {
  call: Call;
  /** Relative to the checkout that holds it. */
  file: string;
}

const TEST_FILE = /(?:^|\/)(?:tests?|__tests__|specs?|e2e)\/|[._-](?:test|spec)\.\w+$|(?:^|\/)test_[^/]+$|Tests?\.\w+$/;
const DOCUMENT = /\.(?:mdx?|rst|adoc|txt)$/i;

export const isTestFile = (path: string): boolean => TEST_FILE.test(path);
export const isDocument = (path: string): boolean => DOCUMENT.test(path);

const SHELL_EDIT =
  /\b(?:sed|perl) -[a-z]{0,3}i|\bcat >|\bpython3? (?:- )?<<|\bgit (?:apply|restore|checkout --)|\bSet-Content\b/;

/** Whether a command may have changed files, of which the trace then knows neither the names nor the lines. */
export const editsUnseen = ({ input }: Call): boolean => SHELL_EDIT.test(input.command ?? '');

function worktreesAddedBy(call: Call, { folder, root }: Session): string[] {
  if (!call.input.command?.includes('worktree add')) return [];
  const commands = commandsOf(call);
  const folders = foldersAlong(commands, call.cwd ?? folder, root);
  return commands.flatMap((command, at) => {
    const path = command.rest.find((arg, index, all) => !isFlag(arg) && !/^-[bB]$/.test(all[index - 1] ?? ''));
    if (command.name !== 'git worktree add' || !path) return [];
    return expandedPath(root, repositoryFolder(command, folders[at], root), path) ?? [];
  });
}

/** The session's own checkout and the worktrees that it opened, the innermost first. */
const checkoutsOf = once((session: Session): string[] => {
  const worktrees = session.steps.flatMap((step) => {
    if (step.kind === 'call') return worktreesAddedBy(step, session);
    return step.kind === 'worktree' ? step.path : [];
  });
  return unique([session.root, ...worktrees]).sort((a, b) => b.length - a.length);
});

/** The project's name for a path, in whichever of the session's checkouts it lies. */
export const pathInSession = (session: Session, path: string | undefined): string | undefined =>
  checkoutsOf(session)
    .map((checkout) => projectPath(checkout, path))
    .find(Boolean);

/** The change that a call made to one of the project's files. */
export function editOf(session: Session, call: Call): FileEdit | undefined {
  const { action, input, result, cwd } = call;
  if (action !== 'edit' || !input.path || result?.outcome !== 'ok') return undefined;
  const file = pathInSession(session, absolutePath(session.root, cwd ?? session.folder, input.path));
  return file === undefined ? undefined : { call, file };
}
