import { DEFAULT_AGENT } from '../../../agents/index.ts';
import type { Quirk } from '../../../core/quirk.ts';

const { names } = DEFAULT_AGENT.tools;

export const GIT_BASH_QUIRKS: Quirk[] = [
  {
    name: 'eaten backslashes',
    trigger: /(?:^| )[A-Za-z]:\\\w/,
    sign: /\b[A-Za-z]:(?![\\/])[\w.-]{4,200}'?: No such file|cannot (?:access|change to) '[A-Za-z]:\w/,
    issue: () => 'Git Bash drops the backslashes of an unquoted Windows path ("No such file or directory")',
    advice: 'quote it, or use forward slashes',
    sample: ['cd C:\\work\\shop', 'bash: cd: C:workshop: No such file or directory'],
  },
  {
    name: 'halved backslashes',
    trigger: /\\\\/,
    within: 'line',
    sign: /(?:incomplete|bad) escape|unterminated (?:subpattern|character set)|Invalid regular expression|unicodeescape|Invalid Unicode escape/,
    conditional: true,
    issue: () => 'In Git Bash doubled backslashes reach an inline script halved, even in a quoted heredoc',
    advice: `write a script file with the ${names.write} tool`,
    sample: ['python -c "import re; re.compile(\'\\\\\\\\\')"', 're.error: bad escape (end of pattern) at position 0'],
  },
  {
    name: 'converted paths',
    trigger: /^(?![^]*Program Files)[^]*[ =:"']\/\w/,
    within: 'line',
    sign: /[A-Z]:\/Program Files\/Git\/(?!usr\/|bin\/|mingw|cmd\/)/,
    conditional: true,
    issue: () => 'Git Bash rewrites an argument that starts with `/` to `C:/Program Files/Git/…`',
    advice: 'set `MSYS_NO_PATHCONV=1`',
    sample: ['gh api /user', 'invalid API endpoint: "C:/Program Files/Git/user"'],
  },
  {
    name: 'posix paths',
    trigger: /(?:^|['"\s])\/(?:tmp|[a-z])\//,
    within: 'line',
    sign: /^(?:File|Path) does not exist|(?:ENOENT|No such file or directory|Cannot find module).{0,40}'(?:\/|[A-Z]:\\{1,2})(?:tmp|[a-z])[\\/]/m,
    conditional: true,
    issue: () =>
      `Git Bash paths (\`/tmp/…\`, \`/c/…\`) do not exist for native Windows programs such as node, python and ${names.read}`,
    advice: 'use relative or `C:/…` paths',
    sample: ['node -e "require(\'/tmp/a.json\')"', "Error: Cannot find module '/tmp/a.json'"],
  },
  {
    name: 'batch shim',
    trigger: /\bpython3? -c ["'][^\n"']*\n/,
    within: 'line',
    sign: /\|\| +goto :error/,
    issue: () => '`python` is a batch shim, which breaks a multi-line `python -c` ("goto :error")',
    advice: 'use a script file or a heredoc',
    sample: ['python -c "\nprint(1)"', '||  goto :error\nIndentationError: unexpected indent'],
  },
  {
    name: 'console encoding',
    trigger: /\bpy(?:thon3?)?\b/,
    sign: /Unicode(?:En|De)codeError: '(?:charmap|cp\d{3,4}|gbk)' codec/,
    conditional: true,
    issue: () => 'Python defaults to a Windows code page here, so non-ASCII text raises a Unicode error',
    advice: "set `PYTHONUTF8=1`, or pass `encoding='utf-8'`",
    sample: ['python report.py', "UnicodeEncodeError: 'charmap' codec can't encode character"],
  },
  {
    name: 'cmd syntax in bash',
    trigger: /^(?:[A-Z][a-z]+-[A-Z][A-Za-z]+|del|copy|move|findstr|cls|cd \/d|dir \/\w)(?: |$)/m,
    sign: /\b(?:[A-Z][a-z]+-[A-Z][A-Za-z]+|del|copy|move|findstr|cls): command not found|cd: too many arguments|^dir: cannot access '\//m,
    issue: () =>
      `The ${names.run} tool is Git Bash, where PowerShell cmdlets and cmd forms (\`del\`, \`dir /b\`, \`cd /d\`) fail`,
    advice: 'use POSIX commands, or `powershell -Command`',
    sample: ['Get-ChildItem src', 'bash: Get-ChildItem: command not found'],
  },
  {
    name: 'expanded dollar',
    trigger: /(?:powershell|pwsh)[^"]{0,80}"[^"]{0,2000}(?<!\\)\$_/i,
    within: 'line',
    sign: /\bextglob\b|\/usr\/bin\/bash\.\w|The term '(?:=|\.\w{1,30}|:\w{1,40})' is not recognized/,
    issue: () => 'Git Bash expands `$_` and `$name` inside a double-quoted `powershell -Command`',
    advice: 'use single quotes or a `.ps1` file',
    sample: ['powershell -Command "ls | % { $_.Name }"', "The term 'extglob.Name' is not recognized"],
  },
];

export const POWERSHELL_QUIRKS: Quirk[] = [
  {
    name: 'powershell chains',
    trigger: / (?:&&|\|\|) /,
    within: 'line',
    sign: /The token '(?:&&|\|\|)' is not a valid statement separator/,
    issue: () => 'Windows PowerShell 5 has no `&&` or `||` ("not a valid statement separator")',
    advice: 'use `;`',
    sample: ['npm ci && npm test', "The token '&&' is not a valid statement separator in this version."],
  },
  {
    name: 'posix syntax in powershell',
    trigger: /<<| < |\/dev\/null|^(?:export )?\w+=\S/m,
    within: 'line',
    sign: /Missing file specification after redirection|The '<' operator is reserved|Could not find a part of the path '[A-Z]:\\dev\\null|The term '(?:export|\w{1,40}=\S{0,80})' is not recognized/,
    issue: () => 'PowerShell has no heredoc, `<`, `/dev/null` or `NAME=value command`',
    advice: "use `@'…'@`, `$null` and `$env:NAME`",
    sample: ['export CI=1', "The term 'export' is not recognized as a name of a cmdlet"],
  },
];
