/** The one table of known programs. Code elsewhere asks what a program is, and keeps no list of its own. */

export type CheckKind = 'test' | 'lint' | 'build' | 'format';

interface Facts {
  /** Programs with the same job can stand in for each other. */
  job?: string;
  /** What it checks when it is run by its name alone. */
  check?: CheckKind;
  /** What its first argument is, where that is not what its kind suggests. `anything` leaves it to be guessed. */
  takes?: 'subcommand' | 'operand' | 'anything';
  /** Its own options that take a value, and may stand before its subcommand or the program that it starts. */
  options?: string[];
  /** The subcommands after which it starts another program. */
  launches?: string[];
  /** It runs the rest of its words as a command. */
  wraps?: true;
  /** It runs the command that follows its own words, which are not listed. */
  passesOn?: true;
  /** It runs the project's named scripts: after `run`, which may be left out, or by their names alone. */
  scripts?: 'run' | 'directly';
  /** Its operands are on another machine, or in a container. */
  remote?: true;
  /** It is installed once for all projects, as viewers and utilities are. */
  machineWide?: true;
  /** It prints what is in the files that it is given: all its operands, or those after a pattern or script. */
  shows?: 'files' | 'matches';
  /** Every POSIX system has it. */
  standard?: true;
}

const NODE = { job: 'node packages', launches: ['exec', 'dlx'], scripts: 'run' } satisfies Facts;
/** They name a package to fetch, and the program to start comes later. */
const PACKAGE = ['-p', '--package'];
const PYTHON = { job: 'python packages', launches: ['run'] } satisfies Facts;
const CONTAINERS = { job: 'containers', remote: true } satisfies Facts;

/** By kind, then by the names that share their facts. A name stands in one row only. */
export const TOOLS = {
  /** They only arrange the shell for the command that matters. */
  builtin: {
    '. : [ break continue echo exit export false local printf pwd read set sleep source test true unset wait': {},
    'Write-Host Write-Output': {},
    'cd pushd popd Set-Location Push-Location Pop-Location': { job: 'change folder' },
    command: { wraps: true },
  },
  /** They show what is there and change nothing. */
  viewer: {
    'basename dirname ls tr wc': { standard: true },
    'cat cut head sort tail': { standard: true, shows: 'files' },
    'awk sed': { standard: true, shows: 'matches' },
    'base64 bat column diff Get-Content hexdump less nl od strings tac uniq xxd': { shows: 'files' },
    'jq yq': { shows: 'matches' },
    'date df du fd file find lsof md5sum pgrep printenv ps readlink realpath sha256sum stat tee tree type where which':
      {},
    'dir Format-List Format-Table Get-ChildItem Get-Command Out-String Select-Object Select-String': {},
    'Test-Path Where-Object': {},
    grep: { job: 'search', standard: true, shows: 'matches' },
    'ag egrep rg': { job: 'search', shows: 'matches' },
  },
  /** They come with the system, and change files or processes. */
  utility: {
    'chmod chown cp kill ln mktemp mv rmdir tar touch unzip zip': {},
    mkdir: { standard: true },
    rm: { job: 'delete', standard: true },
    'shred unlink': { job: 'delete' },
    xargs: { wraps: true, options: ['-I', '-n', '-P', '-L', '-d', '-a', '-s'] },
  },
  shell: { 'bash dash ksh sh zsh': {} },
  interpreter: {
    'node powershell pwsh ruby tsx': {},
    'py python': { launches: ['-m'], machineWide: true },
  },
  /** They fetch a package if need be, and start its program. */
  launcher: {
    'bunx npx pnpx': { job: 'node launcher', options: PACKAGE },
    uvx: { options: ['--from', '--with', '--python'] },
  },
  'package manager': {
    npm: { ...NODE, options: ['--prefix', '-w', '--workspace', '-C', '--package'] },
    pnpm: { ...NODE, options: ['-C', '--dir', '--filter', '-F', ...PACKAGE] },
    yarn: { ...NODE, options: ['--cwd', ...PACKAGE] },
    bun: { ...NODE, options: ['--cwd', '--filter'], launches: ['x'] },
    pip: { job: PYTHON.job, machineWide: true },
    uv: { ...PYTHON, options: ['--directory', '--project', '--package', '--extra', '--group', '--with', '--python'] },
    'hatch pdm pipenv pixi poetry': PYTHON,
    'conda mamba': { ...PYTHON, options: ['-n', '--name'] },
    cargo: { options: ['-C', '--config', '-Z'] },
    bundle: { launches: ['exec'] },
    composer: {},
  },
  /** They build, run or ship the project. */
  runner: {
    make: { scripts: 'directly', options: ['-C', '-f'], check: 'build' },
    'just mix task': { scripts: 'directly' },
    mise: { scripts: 'run', launches: ['exec', 'x'] },
    go: { options: ['-C'] },
    'dart deno dotnet flutter gradle gradlew mvn mvnw nx php rails rake swift turbo zig': {},
    'alembic fly flyctl goreleaser helm pulumi terraform tofu twine': {},
    'ansible-playbook buf cmake protoc sqlc vercel wrangler': { takes: 'anything' },
    docker: { ...CONTAINERS, machineWide: true, options: ['-H', '--host', '--context', '-c', '--config'] },
    'docker-compose podman': CONTAINERS,
    kubectl: { remote: true, machineWide: true, options: ['-n', '--namespace', '--context', '--kubeconfig'] },
  },
  check: {
    'jest mocha': { check: 'test', job: 'node tests' },
    vitest: { check: 'test', job: 'node tests', takes: 'anything' },
    'bats ctest phpunit pytest rspec tox': { check: 'test' },
    'eslint flake8 markdownlint markdownlint-cli markdownlint-cli2 oxlint pylint rubocop': { check: 'lint' },
    'shellcheck staticcheck stylelint vale': { check: 'lint' },
    biome: { check: 'lint', takes: 'anything' },
    ruff: { check: 'lint', takes: 'subcommand' },
    'golangci-lint pre-commit': { takes: 'subcommand' },
    'mypy pyright tsc': { check: 'build' },
    xcodebuild: { check: 'build', takes: 'anything' },
    'black gofmt goimports prettier rustfmt': { check: 'format' },
  },
  'version control': {
    git: { machineWide: true, options: ['-C', '-c', '--git-dir', '--work-tree', '--namespace'] },
    'gh glab': { machineWide: true, options: ['-R', '--repo'] },
  },
  other: {
    'builtin nohup': { wraps: true },
    env: { wraps: true, options: ['-u', '-C', '--unset', '--chdir'] },
    exec: { wraps: true, options: ['-a'] },
    nice: { wraps: true, options: ['-n'] },
    stdbuf: { wraps: true, options: ['-i', '-o', '-e'] },
    time: { wraps: true, options: ['-f', '-o'] },
    timeout: { wraps: true, options: ['-s', '-k', '--signal', '--kill-after'], machineWide: true },
    'doas sudo': { wraps: true, job: 'escalate', options: ['-u', '-g', '-D', '-p', '--user', '--group'] },
    curl: { job: 'download', takes: 'operand', machineWide: true },
    'irm iwr wget': { job: 'download', takes: 'operand' },
    'killall mysql perl ping pkill psql scp sqlite3': { takes: 'operand' },
    ssh: { takes: 'operand', remote: true },
    'adb distrobox gsutil limactl lxc nerdctl oc vagrant wsl': { remote: true },
    brew: { machineWide: true },
    'arch caffeinate chronic corepack cross-env dotenv flock gtimeout ionice rtk script setsid strace taskset': {
      passesOn: true,
    },
    'unbuffer watch xvfb-run': { passesOn: true },
    direnv: { launches: ['exec'] },
    // What follows these may look like a command, which they do not run.
    'apropos help info man tldr whatis whereis': {},
    'ack ast-grep fgrep findstr ggrep rga sg ugrep zgrep': {},
    'cowsay figlet logger notify-send print say': {},
    'chezmoi jj pass service systemctl': {},
    rimraf: { job: 'delete' },
  },
} satisfies Record<string, Record<string, Facts>>;

/** What a row need not say. */
function usualFacts(kind: string): Facts {
  if (kind === 'viewer' || kind === 'utility') return { takes: 'operand', machineWide: true };
  if (kind === 'builtin' || kind === 'check') return { takes: 'operand' };
  return { takes: kind === 'other' ? 'anything' : 'subcommand' };
}

type Tool = Facts & { kind?: keyof typeof TOOLS };

const BY_NAME = new Map<string, Tool>();
for (const [kind, rows] of Object.entries(TOOLS)) {
  for (const [names, facts] of Object.entries<Facts>(rows)) {
    const tool = { kind, ...usualFacts(kind), ...facts } as Tool;
    for (const name of names.toLowerCase().split(' ')) BY_NAME.set(name, tool);
  }
}

/** `python3` and `python` are one program. */
export const unversioned = (command: string): string => command.replace(/^([a-z]+)[\d.]+(?= |$)/, '$1');

/** What is known of a program, which may be nothing. PowerShell's names are the same in any case. */
export const toolNamed = (program: string): Tool =>
  BY_NAME.get(program.toLowerCase()) ?? BY_NAME.get(unversioned(program)) ?? {};

export const programsWhere = (test: (tool: Tool) => unknown): string[] =>
  [...BY_NAME].flatMap(([name, tool]) => (test(tool) ? name : []));
