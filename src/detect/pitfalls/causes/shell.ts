import { isOnWindows } from '../../../core/paths.ts';
import { type CauseReader, ODDS } from '../cause.ts';
import type { Failure } from '../failure.ts';
import { code } from '../wording.ts';
import { type KnownCause, readTable } from './table.ts';

const inGitBash = ({ root, call }: Failure): boolean => isOnWindows(root) && call.tool === 'Bash';
const inPowerShell = ({ call }: Failure): boolean => call.tool === 'PowerShell';
const IN_A_FILE = 'a script file written with the Write tool avoids it';

const ALIASED: Record<string, string> = {
  bat: 'cat',
  exa: 'ls',
  eza: 'ls',
  fd: 'find',
  lsd: 'ls',
  rg: 'grep',
  z: 'cd',
  zoxide: 'cd',
};

type Quirk = Omit<KnownCause, 'failureClass'>;

const ZSH: Quirk[] = [
  {
    key: 'zsh glob',
    sign: /^(?:\(eval\)|zsh):(?:\d+:)? no matches found: (?![^*\n]*[?[(][^*\n]*$)/m,
    issue: () => 'In zsh an unmatched glob, even `--include=*.x`, aborts the command ("no matches found")',
    advice: 'quoting it or `find` works',
  },
  {
    key: 'zsh brackets',
    sign: /^(?:\(eval\)|zsh):(?:\d+:)? (?:no matches found: [^*\n]*[?[(][^*\n]*$|bad pattern: )/m,
    issue: () => 'In zsh an unquoted `?`, `[…]` or `(…)` in a URL, path or package name is a glob ("no matches found")',
    advice: 'quoting the argument works',
  },
  {
    key: 'zsh equals',
    sign: /^(?:\(eval\)|zsh):(?:\d+:)? =+\S{0,40} not found/m,
    issue: () => 'In zsh an unquoted word that starts with `=`, as in `echo ===`, aborts the line ("== not found")',
    advice: 'quoting it works',
  },
  {
    key: (name) => `zsh variable ${name}`,
    sign: /^(?:\(eval\)|zsh|\w{1,40}):(?:\d+:)? read-only variable: (\w{1,30})/m,
    issue: ({ subject }) => `In zsh ${code(subject)} is a read-only variable`,
    advice: 'another name works',
    odds: ODDS.fair,
  },
  {
    key: 'zsh variable path',
    sign: /^(?:\(eval\)|zsh):(?:\d+:)? command not found: /m,
    when: ({ typed }) => /(?:^|[\s;])path=|\b(?:for|read(?: -r)?(?: \w+){0,4}) path\b/.test(typed),
    issue: () => 'In zsh a variable named `path` replaces PATH, and every later command is "not found"',
    advice: 'another name works',
    odds: ODDS.fair,
  },
  {
    key: 'zsh syntax',
    sign: /^(?:\(eval\)|zsh):(?:\d+:)? (?:bad substitution|command not found: (?:mapfile|readarray|shopt))/m,
    issue: () => 'The shell is zsh, where bash-only forms such as `${!x}` and `mapfile` fail ("bad substitution")',
    advice: '`bash -c` runs them',
    odds: ODDS.fair,
  },
];

const QUOTING: Quirk[] = [
  {
    key: 'escaped bang',
    sign: /\\!|unexpected token "\\\\"/,
    when: ({ typed }) => typed.includes('!') && !typed.includes('\\!'),
    issue: ({ shell }) =>
      `In ${shell} a \`!\` arrives escaped as \`\\!\`, even in quotes, and breaks \`!=\` in jq, SQL or \`python -c\``,
    advice: '`| not`, `<>` or a script file works',
  },
  {
    key: 'old bash',
    sign: /(?:mapfile|readarray): command not found|declare: -A: invalid option/,
    issue: () => 'The `bash` of this machine is older than version 4: it has no `mapfile` or `declare -A`',
    odds: ODDS.low,
  },
  {
    key: 'here-document',
    sign: /can(?:'t|not) create temp file for here.document/,
    issue: ({ shell }) => `Here-documents fail in sandboxed ${shell} ("can't create temp file for here document")`,
    advice: 'a plain quoted string works',
  },
  {
    key: 'unbalanced quotes',
    sign: /unexpected EOF while looking for matching|^(?:\(eval\)|zsh):(?:\d+:)? (?:unmatched ['"`]|parse error)|^\S{0,20}bash: (?:eval|-c): .{0,20}syntax error/m,
    issue: ({ shell }) =>
      `Long inline commands with nested quotes or \`$(…)\` failed to parse in ${shell} (syntax error)`,
    advice: IN_A_FILE,
    proof: 'recurrence',
    odds: ODDS.low,
  },
  {
    key: 'bsd sed',
    sign: /^sed: (?:\d+: ".{0,200}(?:invalid command code|extra characters|undefined label|expects \\ followed|unterminated substitute|bad flag)|-I or -i may not)/m,
    issue: ({ shell }) =>
      `In ${shell} \`sed\` is BSD sed, which rejects GNU's \`sed -i\` and one-line \`a\`, \`i\` and \`{…}\` forms`,
    advice: "`sed -i ''` or the Edit tool works",
  },
];

/** The user's own aliases and functions reach the agent's shell. */
const ALIASES: Quirk[] = [
  {
    key: (program) => `prompting alias ${program}`,
    sign: /^(cp|mv|rm): (?:overwrite|replace|remove|descend into) .{1,300}\?|^overwrite .{1,300}\? \(y\/n/m,
    when: ({ typed }) => !/ -[a-z]*i/.test(typed),
    issue: ({ subject, shell }) =>
      `In ${shell} ${code(subject || 'cp')} is aliased to ask first (\`-i\`), and nobody answers, so it does nothing`,
  },
  {
    key: (standIn) => `alias ${ALIASED[standIn]}`,
    sign: /^\[?(eza|exa|lsd|bat|fd|rg|zoxide)(?: error\])?:|^Usage: (eza|lsd|bat|fd|rg)\b|command not found: _*(zoxide|z)(?:_z)?$/m,
    when: ({ commands, said }, standIn) => {
      const runs = (name?: string): boolean => commands.some(({ program }) => program === name);
      return runs(ALIASED[standIn]) && !runs(standIn) && !/o such file/.test(said);
    },
    issue: ({ subject, shell }) =>
      `In ${shell} ${code(ALIASED[subject] ?? '')} is aliased to ${code(subject)}, which behaves differently`,
    more: (standIn) => ({
      advice: `${code(ALIASED[standIn] === 'cd' ? 'builtin cd' : `command ${ALIASED[standIn]}`)} runs the real one`,
    }),
  },
  {
    key: 'missing shell function',
    sign: /^(\w{1,30}):(?:\d+:)? command not found: _\w{1,60}$/m,
    when: ({ commands }, wrapper) => commands.some(({ program }) => program === wrapper),
    issue: ({ subject }) =>
      `In zsh ${code(subject)} is wrapped by a function whose helper is missing ("command not found")`,
    more: (wrapper) => ({ key: `wrapped ${wrapper}`, advice: `${code(`command ${wrapper}`)} runs the real one` }),
  },
];

const WINDOWS: Quirk[] = [
  {
    key: 'eaten backslashes',
    sign: /\b[A-Za-z]:(?![\\/])[\w.-]{4,200}'?: No such file|cannot (?:access|change to) '[A-Za-z]:\w/,
    when: (failure) => inGitBash(failure) && /[A-Za-z]:\\/.test(failure.typed),
    issue: () => 'Git Bash drops the backslashes of an unquoted Windows path ("No such file or directory")',
    advice: 'forward slashes (`C:/…`, `/c/…`) or quotes work',
  },
  {
    key: 'halved backslashes',
    sign: /(?:incomplete|bad) escape|unterminated (?:subpattern|character set)|Invalid regular expression|unicodeescape|Invalid Unicode escape/,
    when: (failure) => inGitBash(failure) && failure.typed.includes('\\\\'),
    issue: () => 'In Git Bash doubled backslashes reach an inline script halved, even in a quoted heredoc',
    advice: IN_A_FILE,
  },
  {
    key: 'converted paths',
    sign: /[A-Z]:\/Program Files\/Git\/(?!usr\/|bin\/|mingw|cmd\/)/,
    when: (failure) => inGitBash(failure) && !failure.typed.includes('Program Files'),
    issue: () => 'Git Bash rewrites an argument that starts with `/` to `C:/Program Files/Git/…`',
    advice: '`MSYS_NO_PATHCONV=1` turns that off',
    odds: ODDS.fair,
  },
  {
    key: 'posix paths',
    sign: /^(?:File|Path) does not exist|(?:ENOENT|No such file or directory|Cannot find module).{0,30}'(?:\/|[A-Z]:\\{1,2})(?:tmp|[a-z])[\\/]/m,
    when: ({ root, call, typed }) =>
      isOnWindows(root) && /(?:^|['"\s])\/(?:tmp|[a-z])\//.test(call.input.path ?? typed),
    issue: () =>
      'Git Bash paths (`/tmp/…`, `/c/…`) do not exist for native Windows programs such as node, python and Read',
    advice: 'relative or `C:/…` paths work',
  },
  {
    key: 'batch shim',
    sign: /\|\| +goto :error/,
    issue: () => 'In Git Bash `python` is a batch shim, which breaks a multi-line `python -c` ("goto :error")',
    advice: 'a script file or `python - <<EOF` works',
  },
  {
    key: 'console encoding',
    sign: /Unicode(?:En|De)codeError: '(?:charmap|cp\d{3,4}|gbk)' codec/,
    issue: ({ shell }) =>
      `In ${shell} Python defaults to a Windows code page, so non-ASCII text raises UnicodeEncodeError or UnicodeDecodeError`,
    advice: "`PYTHONUTF8=1` or `encoding='utf-8'` works",
  },
  {
    key: 'cmd syntax in bash',
    sign: /\b(?:[A-Z][a-z]+-[A-Z][A-Za-z]+|del|copy|move|findstr|cls): command not found|cd: too many arguments|^dir: cannot access '\/|Invalid argument\/option - '[A-Z]:\//m,
    when: inGitBash,
    issue: () =>
      'The Bash tool is Git Bash: PowerShell cmdlets and cmd forms (`del`, `dir /b`, `cd /d`, `/F`) fail there ("command not found")',
    advice: 'POSIX commands, `//F` or `powershell -Command` work',
  },
  {
    key: 'expanded dollar',
    sign: /\bextglob\b|\/usr\/bin\/bash\.\w|The term '(?:=|\.\w{1,30}|:\w{1,40})' is not recognized/,
    when: (failure) => inGitBash(failure) && /(?:powershell|pwsh)[^"]{0,80}"[^"]{0,2000}\$/i.test(failure.typed),
    issue: () => 'Git Bash expands `$_` and `$name` inside a double-quoted `powershell -Command`',
    advice: 'single quotes or a `.ps1` file work',
  },
  {
    key: 'powershell chains',
    sign: /The token '(?:&&|\|\|)' is not a valid statement separator/,
    issue: () => 'Windows PowerShell 5 has no `&&` or `||` ("not a valid statement separator")',
    advice: '`;` works',
  },
  {
    key: 'posix syntax in powershell',
    sign: /Missing file specification after redirection|The '<' operator is reserved|Could not find a part of the path '[A-Z]:\\dev\\null|The term '(?:export|\w{1,40}=\S{0,80})' is not recognized/,
    when: inPowerShell,
    issue: () => 'PowerShell has no heredoc, `<`, `/dev/null` or `NAME=value command`',
    advice: "`@'…'@`, `$null` and `$env:NAME` work",
  },
];

/** A quirk is best mended by what is known about the shell, and not by whatever one session happened to try next. */
const known = (quirks: Quirk[]): KnownCause[] =>
  quirks.map((quirk) => ({ failureClass: 'shell_error', scope: 'global', remedy: () => undefined, ...quirk }));

const ON_POSIX = known([...ZSH, ...QUOTING, ...ALIASES]);
const ON_WINDOWS = known([...QUOTING, ...WINDOWS]);

/** Ways in which this machine's shell differs from the one that the agent expects. */
export const shellCauses: CauseReader = (failure) => {
  if (isOnWindows(failure.root) || inPowerShell(failure)) return readTable(ON_WINDOWS, failure);
  return failure.typed === '' ? undefined : readTable(ON_POSIX, failure);
};
