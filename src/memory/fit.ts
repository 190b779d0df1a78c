import type { Lesson } from '../core/lesson.ts';
import { parentPath, portablePath } from '../core/paths.ts';

/** What can be seen of a repository. Undefined means that it cannot tell. */
export interface Repository {
  hasPath(path: string): boolean;
  hasScript(runner: string, name: string): boolean | undefined;
}

const CODE_SPAN = /`([^`\n]+)`/g;
const SCRIPT_CALL = /^(?:(npm|pnpm|yarn|bun) run|(make|just)) ([\w][\w:.-]*)(?: |$)/;
const LOCAL_PROGRAM = /^(?:(?:ba|z)?sh |node |python3? )?(\.\/[\w./-]+|(?:scripts?|bin|tools)\/[\w./-]+)(?: |$)/;
const PLAIN_PATH = /^[\w@.][\w@./-]*$/;

const codeIn = (text: string): string[] => [...text.matchAll(CODE_SPAN)].map(([, code = '']) => code);

function scriptOf(command: string): { runner: string; name: string } | undefined {
  const [, packageManager, tool, name] = SCRIPT_CALL.exec(command) ?? [];
  return name ? { runner: packageManager ?? tool ?? '', name } : undefined;
}

function missingFor(commands: string[], repository: Repository): string | undefined {
  // After a `cd`, the commands are about a folder that is not named here.
  if (commands.some((command) => /\bcd /.test(command))) return undefined;
  for (const command of commands) {
    const script = scriptOf(command);
    const [, program] = LOCAL_PROGRAM.exec(command) ?? [];
    if (script && repository.hasScript(script.runner, script.name) === false)
      return `the script \`${script.name}\` is gone`;
    if (program && !repository.hasPath(program)) return `\`${program}\` is gone`;
  }
  return undefined;
}

function pitfallMisfit(
  { files }: Lesson,
  { cause, issue, solution }: Extract<Lesson['detail'], { kind: 'gotcha' }>,
  repository: Repository,
): string | undefined {
  const [file] = files;
  const cures = codeIn(solution ?? '');
  const present = files.filter((path) => repository.hasPath(path));
  if (file && cause === 'file_too_large' && present.length === 0) return `\`${file}\` is gone`;
  if (file && cause === 'file_not_found') {
    if (present.length === files.length) return `\`${file}\` exists now`;
    const real = cures.findLast((code) => PLAIN_PATH.test(code));
    const places = real ? [real, ...files.map((path) => portablePath(`${parentPath(path)}/${real}`))] : [];
    if (real && !places.some((path) => repository.hasPath(path))) return `\`${real}\` is gone`;
  }
  const wanted = /missing (?:script|recipe)|no rule to make/.test(issue) ? scriptOf(codeIn(issue)[0] ?? '') : undefined;
  if (wanted && repository.hasScript(wanted.runner, wanted.name)) return `the script \`${wanted.name}\` exists now`;
  const renamed =
    wanted && cures.length === 1 && /^\w[\w:.-]*$/.test(cures[0] ?? '')
      ? [`${codeIn(issue)[0]?.replace(wanted.name, '').trim()} ${cures[0]}`]
      : [];
  return / in `/.test(issue) ? undefined : missingFor([...cures, ...renamed], repository);
}

/** Why a lesson no longer fits the repository, if a path or script that it rests on has come or gone. */
export function misfitOf(lesson: Lesson, repository: Repository): string | undefined {
  const { detail, text, origin } = lesson;
  if (detail.kind === 'gotcha') return pitfallMisfit(lesson, detail, repository);
  if (detail.kind === 'procedural') return missingFor(detail.steps, repository);
  return detail.kind === 'semantic' && origin !== 'user' ? missingFor(codeIn(text), repository) : undefined;
}
