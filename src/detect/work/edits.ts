import { unique } from '../../core/collections.ts';
import { once } from '../../core/once.ts';
import { isAbsolutePath, pathWithin, resolvePath } from '../../core/paths.ts';
import type { Call, Session } from '../../core/session.ts';
import { isEditTool } from '../../core/tools.ts';
import { commandsOf } from '../../shell/commands.ts';
import { isFlag } from '../../shell/parse.ts';

export interface Edit {
  call: Call;
  /** Relative to the checkout that holds it. */
  file: string;
}

const TEST_FILE = /(?:^|\/)(?:tests?|__tests__|specs?|e2e)\/|[._-](?:test|spec)\.\w+$|(?:^|\/)test_[^/]+$|Tests?\.\w+$/;
/** Where Claude Code keeps the worktrees that it makes for subagents. */
const INNER_WORKTREE = /^\.claude\/worktrees\/[^/]+\/?/;
const DOCUMENT = /\.(?:mdx?|rst|adoc|txt)$/i;

export const isTestFile = (path: string): boolean => TEST_FILE.test(path);
export const isDocument = (path: string): boolean => DOCUMENT.test(path);

const SHELL_EDIT =
  /\b(?:sed|perl) -[a-z]{0,3}i|\bcat >|\bpython3? (?:- )?<<|\bgit (?:apply|restore|checkout --)|\bSet-Content\b/;

/** Whether a command may have changed files, of which the trace then knows neither the names nor the lines. */
export const editsUnseen = ({ input }: Call): boolean => SHELL_EDIT.test(input.command ?? '');

function worktreesAddedBy(call: Call, folder: string): string[] {
  if (!call.input.command?.includes('worktree add')) return [];
  return commandsOf(call).flatMap(({ name, rest }) => {
    const path = rest.find((arg, index) => !isFlag(arg) && !/^-[bB]$/.test(rest[index - 1] ?? ''));
    return name === 'git worktree add' && path ? resolvePath(call.cwd ?? folder, path) : [];
  });
}

interface Places {
  /** The session's own checkout and the worktrees that it opened, the innermost first. */
  checkouts: string[];
  /** A session names the same few paths again and again. */
  paths: Map<string, string | undefined>;
}

const placesOf = once((session: Session): Places => {
  const checkouts = [session.root];
  for (const step of session.steps) {
    if (step.kind === 'worktree') checkouts.push(step.path);
    if (step.kind === 'call') checkouts.push(...worktreesAddedBy(step, session.folder));
  }
  return { checkouts: unique(checkouts).sort((a, b) => b.length - a.length), paths: new Map() };
});

/** A path as the repository names it, in whichever of its checkouts. Undefined for one outside. */
export function projectPath(session: Session, path: string): string | undefined {
  const { checkouts, paths } = placesOf(session);
  if (!paths.has(path)) {
    const relative = checkouts.map((checkout) => pathWithin(checkout, path)).find(Boolean);
    paths.set(path, relative && (relative.replace(INNER_WORKTREE, '') || '.'));
  }
  return paths.get(path);
}

/** The change that a call made to one of the project's files. */
export function editOf(session: Session, call: Call): Edit | undefined {
  const { tool, input, result, cwd } = call;
  if (!isEditTool(tool) || !input.path || result?.outcome !== 'ok') return undefined;
  const file = projectPath(
    session,
    isAbsolutePath(input.path) ? input.path : resolvePath(cwd ?? session.folder, input.path),
  );
  return file === undefined ? undefined : { call, file };
}
