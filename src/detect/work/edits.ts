import { type Call, callsIn, type Place } from '../../core/session.ts';
import { listOf } from '../../core/views.ts';
import { absolutePath, projectPath } from '../../shell/folders.ts';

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

/** The project's name for a path, in whichever of the session's checkouts it lies. */
export function pathInSession({ checkouts }: Place, path: string | undefined): string | undefined {
  return checkouts.map((checkout) => projectPath(checkout, path)).find(Boolean);
}

/** The change that a call made to one of the project's files. */
export function editOf(session: Place, call: Call): FileEdit | undefined {
  const { action, input, result, cwd } = call;
  if (action !== 'edit' || !input.path || result?.outcome !== 'ok') return undefined;
  const file = pathInSession(session, absolutePath(session.root, cwd ?? session.folder, input.path));
  return file === undefined ? undefined : { call, file };
}

export const editsIn = listOf(callsIn, (call, { place }) => editOf(place, call));
