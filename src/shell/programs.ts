import { once } from '../core/once.ts';
import { baseName } from '../core/paths.ts';
import type { NamedCommand } from './commands.ts';

const setOf = (words: string): Set<string> => new Set(words.toLowerCase().split(/\s+/));

/** They show what is there and change nothing. */
const VIEWERS = setOf(
  `ag awk base64 bat cat column cut date df diff du egrep fd file find grep head hexdump jq less ls lsof md5sum nl od
  pgrep printenv ps readlink realpath rg sed sha256sum sort stat strings tac tail tee tr tree type uniq wc where which
  xxd yq dir Format-List Format-Table Get-ChildItem Get-Command Get-Content Out-String Select-Object Select-String
  Test-Path Where-Object`,
);
/** They only arrange the shell for the command that matters. */
const SCAFFOLDING = setOf(
  `. : [ break cd command continue echo exit export false local popd printf pushd pwd read set sleep source test true
  unset wait Pop-Location Push-Location Set-Location Write-Host Write-Output`,
);
const FILE_UTILITIES = setOf('chmod chown cp kill ln mkdir mktemp mv rm rmdir tar touch unzip xargs zip');
/** Their operands are files, hosts or queries, and never subcommands. */
const WITHOUT_SUBCOMMANDS = setOf(
  `black curl eslint gofmt jest killall mypy mysql perl phpunit ping pkill prettier psql pytest rspec rubocop scp
  sqlite3 ssh tsc wget`,
);
const VIEWING =
  /^(?:git (?:blame|check-ignore|describe|diff|grep|log|ls-\w+|reflog|rev-\w+|show|status)|gh \w+ (?:checks|diff|list|status|view)|(?:docker|podman)(?: compose)? (?:images|inspect|logs|ps)|kubectl (?:describe|get|logs)|tmux capture-pane|journalctl)\b/;
const INTERPRETER = /^(?:ruby|node|php|pwsh|powershell|(?:ba|z)?sh|py|python[\d.]*)$/;

const MAX_SUBCOMMANDS = 4;

const isIn = (programs: Set<string>, { program }: NamedCommand): boolean => programs.has(program.toLowerCase());

export const isScaffolding = (command: NamedCommand): boolean => isIn(SCAFFOLDING, command) || command.program === '';

export const setsUpShell = ({ program, args }: NamedCommand): boolean =>
  /^(?:source|\.|export|unset|nvm|sdk)$/.test(program) || (program === 'conda' && args[0] === 'activate');

/** It is installed once for all projects, so what it lacks is a fact about the machine. */
export const isMachineWide = (program: string): boolean =>
  /^(?:git|gh|glab|docker|kubectl|curl|brew|timeout|python3?|pip3?)$/.test(program) ||
  VIEWERS.has(program) ||
  FILE_UTILITIES.has(program);

/** It comes with the operating system, so how it behaves is a fact about the machine. */
export const isUtility = (command: NamedCommand): boolean => isIn(VIEWERS, command) || isIn(FILE_UTILITIES, command);

/** The program with its subcommands, also for programs that we have never heard of. */
export const titleOf = once((command: NamedCommand): string => {
  const { name, program, rest } = command;
  if (name !== program || isUtility(command) || isScaffolding(command) || isIn(WITHOUT_SUBCOMMANDS, command)) {
    return name;
  }
  const [first = ''] = rest;
  if (INTERPRETER.test(program)) return /^[^-\s]\S*\.\w+$/.test(first) ? `${name} ${baseName(first)}` : name;
  if (!/^[a-z][a-z\d:-]{1,24}$/.test(first)) return name;
  const end = [...rest.slice(0, MAX_SUBCOMMANDS), ''].findIndex(
    (word, at) => at > 0 && !/^[a-z][a-z-]{1,24}$/.test(word),
  );
  return [name, ...rest.slice(0, end)].join(' ');
});

/** What it prints is content, which may quote any error, and running it mends nothing. */
export function onlyLooks(command: NamedCommand): boolean {
  const { program, args, rest } = command;
  if (args.some((arg) => /^--(?:help|version)$/.test(arg))) return true;
  if (/^(?:gh api|curl)/.test(command.name)) return !sendsData(command);
  if (isIn(VIEWERS, command)) return !args.some((arg) => arg === '-delete' || (program === 'sed' && arg === '-i'));
  const title = titleOf(command);
  const lists =
    /^git (?:branch|remote|tag)$/.test(title) &&
    (rest.length === 0 || /^(?:-[alrv]+|--list|--show-current)$/.test(rest[0] ?? ''));
  return lists || VIEWING.test(title);
}

/** A request to an API that changes something. */
const sendsData = ({ name, args }: NamedCommand): boolean =>
  /^(?:gh api|curl)/.test(name) &&
  args.some(
    (arg) =>
      /^(?:-[Fd]|--(?:field|raw-field|input|data)|(?:-X)?(?:POST|PUT|PATCH|DELETE))$/.test(arg) ||
      (arg === '-f' && name !== 'curl'),
  );

/** It changes how much is printed, and mends nothing. */
export const isCosmetic = (flag: string): boolean =>
  /^-(?:\d+|v+|q|s|-(?:verbose|quiet|silent|oneline|no-pager|(?:no-)?colou?r|reporter|tb)\b.*)$/.test(flag);
