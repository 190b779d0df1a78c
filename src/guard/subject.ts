import { argumentsOf } from '../shell/arguments.ts';
import type { Invoked } from '../shell/parse.ts';

/** Any type passes, since projects add their own. So do the subjects that git itself writes. */
const CONVENTIONAL = /^(?:[a-z][\w-]*(?:\([^()]*\))?!?: \S|Merge |Revert |(?:fixup|squash|amend)! )/i;
/** The line that opens a here-document, or PowerShell's here-string. */
const HERE_DOCUMENT = /^(?:\$\(\s*cat\s*<<-?\s*['"]?\w+|@)['"]?[ \t]*\r?\n/;

/** The first line of a commit's message or a pull request's title, where the command itself spells it out. */
function subjectOf(command: Invoked): string | undefined {
  const { program, args } = command;
  const [short, long] = program === 'git' ? [/^-[a-z]*m$/, '--message'] : [/^-t$/, '--title'];
  const at = args.findIndex((arg) => short.test(arg) || arg === long || arg.startsWith(`${long}=`));
  if (at < 0 || argumentsOf(command).flags.some((flag) => /^--(?:fixup|squash)/.test(flag))) return undefined;
  const message = args[at]?.slice(long.length + 1) || args[at + 1] || '';
  const [subject = ''] = message.replace(HERE_DOCUMENT, '').trimStart().split('\n', 1);
  return subject && !/^[^ ]*[$`]/.test(subject) ? subject : undefined;
}

/** Whether a command's subject follows Conventional Commits. Undefined when it cannot be seen. */
export function isConventional(command: Invoked): boolean | undefined {
  const subject = subjectOf(command);
  return subject === undefined ? undefined : CONVENTIONAL.test(subject);
}
