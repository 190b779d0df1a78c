import { baseName } from '../../../core/paths.ts';
import { type CauseReader, ODDS } from '../cause.ts';
import { shellOf, signOf, suspectsOf } from '../failure.ts';
import { placeOf } from '../places.ts';
import { titleOf } from '../programs.ts';
import { trial } from '../trials.ts';
import { code, folderName } from '../wording.ts';

const NO_PROGRAM = [
  /command not found: ([\w.+/-]{1,60})$/m,
  /(?:^|: )([\w.+/-]{1,60}): (?:command )?not found$/m,
  /'([\w.+-]{1,60})' is not recognized as/,
  /^(?:env|xargs|timeout|make(?:\[\d\])?): (?:failed to run command )?[‘']?([\w.+-]{1,60})[’']?: No such file/m,
  /Failed to spawn: `([\w.+-]{1,60})`/,
  /exec: "([\w.+-]{1,60})": executable file not found/,
  /^(Python) was not found; run without arguments/m,
  /No (?:version is set|preset version installed) for (?:command|shim):? ([\w.+-]{1,60})/,
];
/** Usually installed in a project's own environment, and not for the whole machine. */
const PROJECT_TOOL =
  /^(?:pytest|ruff|mypy|black|isort|flake8|pyright|alembic|uvicorn|django-admin|celery|pre-commit|tsc|tsx|ts-node|eslint|prettier|biome|jest|vitest|vite|next|turbo|playwright|prisma|wrangler|rspec|rubocop|rails|rake|phpunit|phpstan|pint|pest|gradle|mvn)$/;

export const missingProgram: CauseReader = (failure) => {
  const sign = signOf(failure, ...NO_PROGRAM);
  if (!sign || /\.(?:bashrc|zshrc|zshenv|profile|bash_profile)\b/.test(sign.line)) return undefined;
  const program =
    sign.subject === 'Python'
      ? failure.commands.find((each) => each.program.startsWith('python'))?.program
      : baseName(sign.subject);
  if (!program || /^(?:mapfile|readarray|shopt|z|_\w+|\d+)$/.test(program)) return undefined;
  // Every POSIX system has these, so the line itself must have broken its PATH.
  if (
    failure.call.tool === 'Bash' &&
    /^(?:awk|cat|cut|git|grep|head|ls|mkdir|rm|sed|sort|tail|tr|wc|basename|dirname)$/.test(program)
  )
    return undefined;
  const common = { failureClass: 'command_not_found', diagnostic: sign.line, subject: program } as const;

  const typed = failure.commands.find((command) => command.program === program || command.wrappers.includes(program));
  // Backticks that were meant to mark code, in a message between double quotes, run it instead.
  if (typed?.nested && failure.typed.includes(`\`${program}`)) return undefined;
  if (typed) {
    const shell = shellOf(failure);
    const isWrapper = typed.program !== program;
    // Asking a program for its version is how one finds out whether it is there.
    const isProbe = typed.args.length === 1 && /^(?:--?version|-v|-V|version)$/.test(typed.args[0] ?? '');
    return {
      ...common,
      key: `program ${failure.call.tool} ${program}`,
      scope: PROJECT_TOOL.test(program) ? 'project' : 'global',
      issue: `${code(program)} is not on the PATH in ${shell} ("command not found")`,
      proof: isProbe ? 'remedy' : 'sighting',
      odds: isProbe ? ODDS.fair : ODDS.high,
      culprit: typed,
      fails: trial.program(failure.call.tool, program),
      ...(isWrapper && {
        remedy: () => undefined,
        advice: program === 'timeout' ? "the tool's own `timeout` parameter works without it" : undefined,
      }),
    };
  }
  const suspects = suspectsOf(failure);
  const culprit =
    suspects.find(({ args }) => args.includes(program)) ?? (suspects.length === 1 ? suspects[0] : undefined);
  if (!culprit) return undefined;
  return {
    ...common,
    key: `needs program ${program}`,
    issue: `${code(titleOf(culprit))} could not find ${code(program)} ("command not found")`,
    proof: 'remedy',
    odds: ODDS.fair,
    culprit,
    fails: trial.exact(culprit),
  };
};

const NO_MODULE = [
  /No module named '?([\w.]{1,80})/,
  /Cannot find (?:module|package|dependency) '((?:@[\w.-]{1,60}\/)?\w[\w.-]{0,60})(?:\/[\w./-]{0,80})?'/,
  /cannot load such file -- (\w[\w/-]{0,60})/,
  /Can't locate (\w[\w/]{0,60})\.pm in @INC/,
  /there is no package called [‘']([\w.]{1,60})/,
  /no such module '(\w{1,60})'/,
];

export const missingModule: CauseReader = (failure) => {
  const sign = signOf(failure, ...NO_MODULE);
  // A compiler says this of every import that is yet to be written.
  if (!sign || /error TS\d/.test(sign.line)) return undefined;
  const [name = ''] = sign.line.includes('No module named') ? sign.subject.split('.') : [sign.subject];
  const suspects = suspectsOf(failure);
  const culprit =
    suspects.find(({ args }) => args.some((arg) => arg.includes(name))) ??
    suspects.findLast(({ program }) => /^(?:python|node|ruby|pytest)/.test(program)) ??
    suspects.at(-1);
  if (!culprit) return undefined;
  const place = placeOf(failure.call, failure.root, culprit);
  const isSubmodule = name !== sign.subject;
  const runner = /^(?:python|node|ruby)/.test(culprit.program) ? (culprit.words[0] ?? '') : titleOf(culprit);
  const from = place === undefined || culprit.program.startsWith('python') ? '' : ` from ${folderName(place)}`;
  const wording = sign.line.includes('No module named') ? '"No module named"' : 'module not found';
  return {
    key: `module ${sign.subject}`,
    failureClass: 'import_error',
    issue: `${code(runner)} could not import ${code(sign.subject)}${from} (${wording})`,
    diagnostic: sign.line,
    // An inline script asked for it by name, so it is no import of unfinished code.
    proof:
      failure.typed.includes(name) && !isSubmodule && /^(?:python|node|ruby|perl)/.test(culprit.program)
        ? 'sighting'
        : 'remedy',
    odds: ODDS.fair,
    culprit,
    subject: name,
    fails: trial.install(name),
  };
};
