import { isOnWindows } from '../../../core/paths.ts';
import { toolNamed } from '../../../shell/tools.ts';
import type { Attempt } from '../attempt.ts';
import { trial } from '../trials.ts';
import type { CauseReader } from './diagnosis.ts';

const NO_PROGRAM =
  /command not found: ([\w.+-]{1,60})$|: ([\w.+-]{1,60}): (?:command )?not found$|'([\w.+-]{1,60})' is not recognized as/;

function shellOf({ call }: Attempt, line: string, root: string): string {
  if (call.shell === 'powershell') return 'PowerShell';
  if (isOnWindows(root)) return 'Git Bash';
  return /^(?:\(eval\)|zsh):/.test(line) ? 'zsh' : 'the shell';
}

/** Only a program that the line itself starts. One that a script, container or other host lacks is another matter. */
export const missingProgram: CauseReader = ({ line, suspects }, root) => {
  const program = NO_PROGRAM.exec(line)?.slice(1).find(Boolean);
  const attempt = suspects.find(({ command }) => (command?.wrappers[0] ?? command?.words[0]) === program);
  if (program === undefined || !attempt?.command || attempt.variables.some((each) => each.startsWith('PATH=')))
    return undefined;
  const { tool, shell, input } = attempt.call;
  const { standard, machineWide } = toolNamed(program);
  // A dated name is a piece of text that the shell took for a command.
  if (/\d{6}/.test(program)) return undefined;
  // A standard program is missing only when the line itself broke its PATH.
  if ((shell === 'posix' && standard) || input.command?.includes(`\`${program}`)) return undefined;
  return {
    cause: { type: 'program', program, shell: shellOf(attempt, line, root) },
    key: `program ${tool} ${program}`,
    line,
    failureClass: 'command_not_found',
    scope: machineWide ? 'global' : 'project',
    attempt,
    subject: program,
    disproof: trial.program(root, tool, program),
  };
};
