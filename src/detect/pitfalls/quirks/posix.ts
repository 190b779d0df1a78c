import type { Quirk } from '../../../core/quirk.ts';
import { code } from '../quoting.ts';

const byZsh = (message: RegExp): RegExp =>
  new RegExp(`^(?:\\(eval\\)|zsh|\\w+):(?:\\w+:){0,2} (?:${message.source})`, 'm');

/** A variable of several words was used unquoted, and the output names its first two side by side. */
function isTakenAsOneWord(line: string, output: string): boolean {
  return [...line.matchAll(/(\w+)="([^\s"$]+ [^\s"$]+)/g)].some(
    ([, name, start = '']) => output.includes(start) && new RegExp(`(?:^|\\s)\\$\\{?${name}\\b`).test(line),
  );
}

const ZSH: Quirk[] = [
  {
    name: 'fish syntax',
    trigger: /(?:^|[;\n]) *(?:end *(?:$|[;\n|&])|(?:and|or) \w)|\bset -[gxl]{1,2} \w+ \S|\bfor \w+ in \(/,
    within: 'line',
    sign: /parse error near .(?:end|else|\))'|syntax error near unexpected token|command not found: (?:and|or|end)$|\b(?:and|end): command not found|^\+\(eval\):\d+> |bad pattern: |no matches found: \(/m,
    conditional: true,
    issue: () => 'Commands do not run in fish: `end`, `and`, `(cmd)` and `set -x NAME value` fail or set nothing',
    advice: 'write POSIX syntax: `do … done`, `&&`, `$(cmd)`, `export`',
    sample: ['for n in (seq 3); echo $n; end', "(eval):1: parse error near `end'"],
  },
  {
    name: 'zsh glob',
    trigger: /\*/,
    sign: byZsh(/no matches found: .*\*/),
    decisive: /--include=\*/,
    issue: () => 'In zsh an unmatched glob, even `--include=*.x`, aborts the command ("no matches found")',
    advice: 'quote it, or use `find`',
    sample: ['grep -r total --include=*.ts .', '(eval):1: no matches found: --include=*.ts'],
  },
  {
    name: 'zsh brackets',
    trigger: /[?[]|\w\/\(/,
    sign: byZsh(/no matches found: [^*\n]*[?[(][^*\n]*$/),
    decisive: /\w\?\w+=/,
    issue: () => 'In zsh an unquoted `?` or `[…]` in a URL, path or package name is a glob ("no matches found")',
    advice: 'quote the argument',
    sample: ['curl localhost/items?page=2', '(eval):1: no matches found: localhost/items?page=2'],
  },
  {
    name: 'zsh equals',
    trigger: / ==/,
    sign: byZsh(/=\S{0,80} not found/),
    issue: () => 'In zsh an unquoted word that starts with `=`, as in `echo ===`, aborts the line ("== not found")',
    advice: 'quote it',
    sample: ['echo === && ls', '(eval):1: == not found'],
  },
  {
    name: 'zsh variable status',
    trigger: /(?:^|[\s;])status=|\b(?:for|read(?: -r)?(?: \w+){0,4}) status\b/,
    within: 'line',
    sign: byZsh(/read-only variable: status/),
    decisive: /(?:^|[;\n] *)status=\$/,
    issue: () => 'In zsh `status` is a read-only variable',
    advice: 'use another name',
    sample: ['status=$(git status -s)', '(eval):1: read-only variable: status'],
  },
  {
    name: 'zsh variable path',
    trigger: /(?:^|[;\n] *|local )path=|\b(?:for|read(?: -r)?(?: \w+){0,4}) path\b/,
    within: 'line',
    sign: byZsh(/command not found: /),
    decisive: /\bfor path in [^:\n]*; do/,
    issue: () => 'In zsh a variable named `path` replaces PATH, and later commands are "command not found"',
    advice: 'use another name',
    sample: ['for path in a b; do cat $path; done', '(eval):1: command not found: cat'],
  },
  {
    name: 'zsh word splitting',
    trigger: /(?:^| )\$\{?[A-Za-z_]\w*\}?(?= |$)/m,
    sign: /o such file|not found|does not exist|did not match|[Ii]nvalid value|ame too long/,
    links: isTakenAsOneWord,
    conditional: true,
    issue: () =>
      'zsh does not split an unquoted `$VAR` into words, so a list or command kept in one is a single argument',
    advice: 'write the words out, or use an array',
    sample: ['FILES="a.py b.py"; wc -l $FILES', 'wc: a.py b.py: open: No such file or directory'],
  },
  {
    name: 'zsh bash forms',
    trigger: /\$\{![a-zA-Z_]|\$\{\w+(?:,,|\^\^)|\b(?:mapfile|readarray|shopt) /,
    within: 'line',
    sign: byZsh(/bad substitution|command not found: (?:mapfile|readarray|shopt)/),
    decisive: /^(?:mapfile|readarray|shopt) /,
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is shell syntax
    issue: () => 'The shell is zsh, which lacks the bash forms `${!name}`, `${name,,}`, `mapfile` and `shopt`',
    sample: ['mapfile -t names < list.txt', '(eval):1: command not found: mapfile'],
  },
];

const ALIASED: Record<string, string> = { bat: 'cat', exa: 'ls', eza: 'ls', fd: 'find', lsd: 'ls', zoxide: 'cd' };

const NOT_RUNNABLE =
  /^\(eval\):\d+: (?:command not found|no such file or directory|permission denied): (\S+)|sh: (?:line \d+: )?(\S+): (?:command not found|No such file|Permission denied|Is a directory)/m;

const ANY_SHELL: Quirk[] = [
  {
    name: 'backticks',
    trigger: /"[^]*(?<!\\)`/,
    within: 'line',
    sign: NOT_RUNNABLE,
    links: (line, output) =>
      output.split('\n').some((each) => line.includes(`\`${NOT_RUNNABLE.exec(each)?.slice(1).find(Boolean) ?? '\0'}`)),
    conditional: true,
    issue: () => 'Backticks inside a double-quoted string are run as a command, and drop out of the text',
    advice: 'use single quotes or a quoted heredoc',
    sample: ['git commit -m "Rename `total`"', 'bash: total: command not found'],
  },
  {
    name: 'escaped bang',
    trigger: /(?<!\\)!=/,
    within: 'line',
    sign: /\\!=|unexpected token "\\\\"/,
    decisive: /\bjq '[^']*!=/,
    ofAgent: true,
    issue: (_, names) =>
      `The ${names.run} tool turns \`!\` into \`\\!\`, even in quotes, which breaks \`!=\` in jq, SQL or \`python -c\``,
    advice: 'write `| not` or `<>`, or use a script file',
    sample: ["jq 'select(.a != 1)' a.json", 'jq: error: syntax error, unexpected INVALID_CHARACTER: select(.a \\!= 1)'],
  },
  {
    name: 'no timeout',
    trigger: /(?:^| )timeout /m,
    sign: /command not found: timeout$|\btimeout: command not found/m,
    failureClass: 'command_not_found',
    ofAgent: true,
    issue: () => 'There is no `timeout` command on this machine',
    advice: (names) => `drop it, and use the ${names.run} tool's own timeout`,
    sample: ['timeout 60 make test', '(eval):1: command not found: timeout'],
  },
  {
    name: 'bsd cat',
    trigger: /^cat -[a-z]*A/m,
    sign: /^cat: illegal option -- A/m,
    failureClass: 'usage_error',
    issue: () => '`cat` is BSD cat, which has no `-A` option',
    advice: 'use `cat -vet`',
    sample: ['cat -A notes.txt', 'cat: illegal option -- A'],
  },
  {
    name: 'bsd sed',
    trigger: /^sed -i (?!$)(?! )/m,
    sign: /^sed: (?:\d+: ".{0,200}(?:invalid command code|extra characters|undefined label|expects \\ followed|unterminated substitute)|-I or -i may not)/m,
    failureClass: 'usage_error',
    ofAgent: true,
    issue: () => '`sed` is BSD sed, whose `-i` takes a backup suffix first',
    advice: (names) => `write \`sed -i ''\`, or use the ${names.edit} tool`,
    sample: ["sed -i 's/a/b/' notes.txt", 'sed: 1: "notes.txt": extra characters at the end of n command'],
  },
  {
    name: 'here-document',
    trigger: /<<-? ?['"]?\w/,
    within: 'line',
    sign: /can(?:'t|not) create temp file for here.document/,
    // It is a sandbox that keeps the shell from writing the file.
    ofAgent: true,
    issue: () => 'Here-documents fail in this shell ("can\'t create temp file for here document")',
    advice: 'use a plain quoted string',
    sample: ['cat <<EOF\nhello\nEOF', "zsh:1: can't create temp file for here document: operation not permitted"],
  },
  {
    name: 'prompting alias',
    trigger: /^(cp|mv|rm) (?!-[a-z]*i)/m,
    sign: /^(cp|mv|rm): (?:overwrite|replace|remove|descend into) .{1,300}\?|^overwrite .{1,300}\? \(y\/n/m,
    conditional: true,
    issue: (program) => `${code(program)} is aliased to ask first, and with nobody to answer it does nothing`,
    sample: ['cp a.txt b.txt', 'overwrite b.txt? (y/n [n]) not overwritten'],
  },
  ...Object.entries(ALIASED).map(
    ([standIn, program]): Quirk => ({
      name: `alias ${program} ${standIn}`,
      trigger: new RegExp(`^(?![^]*\\b${standIn} )(?:[^]*\\n)?${program} `),
      sign: new RegExp(`^(?:\\[?${standIn}(?: error\\])?:(?!.*o such file)|Usage: ${standIn}\\b)`, 'm'),
      conditional: true,
      issue: () => `${code(program)} is aliased to ${code(standIn)}, which takes other options`,
      advice: `use ${code(`${program === 'cd' ? 'builtin' : 'command'} ${program}`)}`,
      sample: [`${program} -t .`, `${standIn}: no match for that`],
    }),
  ),
  {
    name: 'missing shell function',
    trigger: /^(?:cd|node|npm|npx)\b/m,
    sign: /^(cd|node|npm|npx):(?:\d+:)? command not found: _\w{1,60}$/m,
    issue: (program) => `${code(program)} is wrapped by a shell function whose helper is missing ("command not found")`,
    advice: 'put `command` or `builtin` before it',
    conditional: true,
    sample: ['npm test', 'npm:1: command not found: _load_versions'],
  },
];

export const POSIX_QUIRKS: Quirk[] = [...ZSH, ...ANY_SHELL];
