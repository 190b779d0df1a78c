import { dirname, isAbsolute, join } from 'node:path';
import type { Disk, InstructionFile, Instructions } from '../agent.ts';
import type { Places } from '../layout.ts';
import { layout } from './layout.ts';

const NAMES = ['AGENTS.override.md', layout.instructions];
const DEFAULT_BUDGET_BYTES = 32 * 1024;

/** What `config.toml` says about a project's files. Both settings stand before its first table. */
function loadingIn(config = ''): { budget: number; names: string[] } {
  const [top = ''] = config.split(/^[ \t]*\[/m, 1);
  const [, budget] = /^[ \t]*project_doc_max_bytes *= *([\d_]+)/m.exec(top) ?? [];
  const [, listed = ''] = /^[ \t]*project_doc_fallback_filenames *= *\[([^\]]*)/m.exec(top) ?? [];
  return {
    budget: budget ? Number(budget.replaceAll('_', '')) : DEFAULT_BUDGET_BYTES,
    names: [...NAMES, ...[...listed.matchAll(/["']([\w.-]+)["']/g)].map(([, name = '']) => name)],
  };
}

/** From the top of the checkout. Undefined outside one. In a worktree `.git` is a file. */
function foldersDownTo(folder: string, disk: Disk): string[] | undefined {
  if (['.git', '.git/HEAD'].some((name) => disk.textOf(join(folder, name)) !== undefined)) return [folder];
  return dirname(folder) === folder ? undefined : foldersDownTo(dirname(folder), disk)?.concat(folder);
}

function filesFor(places: Places, folder: string, _mainFolder: string, disk: Disk): InstructionFile[] {
  /** Of a folder's files, Codex loads the first that says anything. */
  const filesIn = (place: string, names: string[], isGlobal: boolean): InstructionFile[] =>
    names
      .map((name) => ({ path: join(place, name), text: disk.textOf(join(place, name)) ?? '', isGlobal }))
      .filter(({ text }) => text.trim() !== '')
      .map((file, rank) => ({ ...file, loaded: rank === 0 ? file.text : '' }));

  const own = places.agent.folder;
  let { budget, names } = loadingIn(disk.textOf(join(own, 'config.toml')));
  const folders = isAbsolute(folder) ? (foldersDownTo(folder, disk) ?? [folder]) : [];
  const ofProject = folders.flatMap((each) => filesIn(each, names, false));
  for (const file of ofProject) {
    const bytes = Buffer.from(file.loaded);
    // Half a rule is not the rule.
    if (bytes.length > budget) file.loaded = bytes.toString('utf8', 0, bytes.subarray(0, budget).lastIndexOf('\n') + 1);
    budget = Math.max(0, budget - bytes.length);
  }
  return [...filesIn(own, NAMES, true), ...ofProject];
}

/** A new AGENTS.md would hide the file that stands in for it. An override is one person's own. */
const teamFiles: Instructions['teamFiles'] = ({ agent }, root, { textOf }) => {
  const names = loadingIn(textOf(join(agent.folder, 'config.toml'))).names.filter((name) => name !== NAMES[0]);
  return [names.find((name) => textOf(join(root, name))?.trim()) ?? layout.instructions];
};

/** Codex passes a file on as it is, comments included, and neither imports nor runs anything in it. */
export const instructions: Instructions = {
  filesFor,
  teamFiles,
  visibleIn: (text) => text,
  path: /\bAGENTS(?:\.override)?\.md$/,
  withoutMacros: (skill) => skill,
};
