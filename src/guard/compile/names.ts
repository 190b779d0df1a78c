/** Reads the commands, files and pieces of code that a rule names, as the patterns that they stand for. */

import { DOCUMENTS, TESTS } from '../../core/check.ts';
import { isFlag } from '../../shell/parse.ts';
import { toolNamed } from '../../shell/tools.ts';
import { readAs, row, type TableRow } from './table.ts';

/** Programs that are no English word, and so are recognised without backticks. */
const PROGRAMS = `npm npx pnpm pnpx yarn bun bunx deno pip pip3 pipx pipenv poetry conda uv uvx pytest jest vitest mocha
  eslint prettier tsc ts-node tsx git gh glab docker docker-compose podman kubectl helm terraform cargo rustc mvn gradle
  dotnet sudo rm rmdir grep rg ripgrep fd sed awk curl wget pkill killall chmod chown ssh scp rsync brew apt apt-get gofmt
  golangci-lint mvnw mise ruff mypy flake8 trash ninja cmake bazel gradlew`.split(/\s+/);
const WORDLIKE_PROGRAMS = `make go find cat ls cd cp mv kill node python python3 just task mix bundle rails rake black
  biome swift xcodebuild composer php aws gcloud psql prisma vercel wrangler flutter dart`.split(/\s+/);
const SUBCOMMANDS = new Set(
  `add apply build checkout cherry-pick ci clean commit compose create delete destroy dev down exec fetch fmt i init install
  lint merge mv pr prune publish pull push rebase remove reset restore rm run start stash status switch sync system tag test
  uninstall up update upgrade vet .`.split(/\s+/),
);

/** People leave out the `git` before these. */
const OF_GIT = /^(?:reset|push|checkout|clean|rebase|commit|branch)(?= -)/;

const CHANGES_PACKAGES = 'install|i|ci|add|uninstall|remove|rm|update';
export const installsWith = (manager: string): string => `${manager} ${CHANGES_PACKAGES} !-g|--global`;
export const FORCE_PUSH = 'git push --force|-f|+*';

/** With paths after it, `-A` stages only those. */
const STAGE_ALL = ['git add -A|--all !*', 'git add . -A|--all'];

/** What people mean by a command: its other spellings too, and not its harmless uses. */
const MEANINGS = new Map(
  Object.entries({
    npm: [`npm ${CHANGES_PACKAGES}|run|test|start !-g|--global`],
    'npm install': ['npm install|i|add !-g|--global'],
    'npm i': ['npm install|i|add !-g|--global'],
    pip: ['pip|pip3 install|uninstall'],
    'pip install': ['pip|pip3 install'],
    ripgrep: ['rg'],
    'git push --force': [FORCE_PUSH],
    'git push -f': [FORCE_PUSH],
    'git add -A': STAGE_ALL,
    'git add --all': STAGE_ALL,
    'git commit -a': ['git commit -a|--all'],
    'git commit --no-verify': ['git commit --no-verify|-n'],
    'git stash': ['git stash !list|show'],
    'git rebase': ['git rebase !--abort|--continue|--skip|--quit'],
    'git merge': ['git merge !--abort|--continue'],
    'bun test': ['bun test !run'],
    'bun build': ['bun build !run'],
    python: ['python|python3'],
    'git clean': ['git clean !-n'],
    'rm -rf': ['rm -r|-R|--recursive -f|--force'],
    '--no-verify': ['git commit --no-verify|-n', 'git push|merge --no-verify'],
    '--amend': ['git commit --amend'],
  }),
);

export const meaningsOf = (command: string): string[] => MEANINGS.get(command) ?? [command];

export const unquoted = (phrase: string): string | undefined => /^[`"']([^`"']+)[`"']$/.exec(phrase)?.[1]?.trim();

/** What people call a piece of a command line, after naming it. */
export const SORT_OF_WORD = '(?:commands?|scripts?|flags?|options?|arguments?|syntax|cli)';
const NAMES_ITS_SORT = new RegExp(`(?: (?:${SORT_OF_WORD}|directly|alone))+$`, 'i');
export const PLACEHOLDERS = /(?: <[\w -]+>| \[[\w -]+\]| \w+[-_]name| \.\.\.)+(?=`?$)/;

/**
 * The command that a phrase names, if that is all that it does. `isRun` says that the rule speaks of running it,
 * which vouches for a quoted program that is not known here.
 */
export function commandIn(phrase: string, isRun = false): string | undefined {
  const named = phrase.replace(/^(?:the|plain|bare|raw|any) /i, '').replace(NAMES_ITS_SORT, '');
  const quoted = unquoted(named) ?? (isRun && /^[\w./-]+\.sh$/.test(named) ? named : undefined);
  const spelled = (quoted ?? named).replace(OF_GIT, 'git $&');
  const command = spelled.replace(PLACEHOLDERS, '');
  const [first = '', ...rest] = command.split(' ');
  const { kind = '', takes } = toolNamed(first);
  // A pattern cannot demand a `--`, so `git checkout -- <file>` would take in every checkout.
  if (!/^[\w./:=@+ -]+$/.test(command) || command.endsWith(' --')) return undefined;
  // `bun <file>` is not all of `bun`.
  if (command !== spelled && rest.length === 0 && takes === 'subcommand' && !/launcher|interpreter/.test(kind))
    return undefined;
  // A short flag, or `--force`, means something else to each program.
  if (isFlag(first)) return rest.length === 0 && /^--\w+-[\w-]+$|^--amend$/.test(first) ? command : undefined;

  const program = quoted ? first : first.toLowerCase();
  const isKnown =
    PROGRAMS.includes(program) ||
    (WORDLIKE_PROGRAMS.includes(program) && (quoted || (rest.length > 0 && program !== 'just')));
  if (quoted) {
    const isScript = /^\.\/[\w/-]+$|\.sh$|^(?:bin|scripts)\/[\w-]+$/.test(first) || (isRun && first.startsWith('./'));
    const hasFlag = /^[a-z][\w-]*$/.test(first) && rest.some((word) => /^--?[a-z]/.test(word));
    const isWord = /^[a-z][\w-]*$/.test(first);
    const isTool = /^(?:package manager|launcher|runner|check)$/.test(kind);
    const hasSubcommand = isWord && rest.some((word) => SUBCOMMANDS.has(word.replace(/:.*/, '')) && word !== '.');
    return isKnown || isTool || isScript || hasFlag || hasSubcommand || (isRun && isWord) ? command : undefined;
  }
  const isArgument = (word: string, index: number): boolean =>
    SUBCOMMANDS.has(word) || isFlag(word) || (rest[index - 1] === 'run' && index === rest.length - 1);
  return isKnown && rest.every(isArgument) ? [program, ...rest].join(' ') : undefined;
}

const EXTENSION =
  /\.(?:[cm]?[jt]sx?|jsonc?|ya?ml|toml|lock|mdx?|txt|py|go|rs|rb|java|kt|cs|exs?|php|swift|sh|sql|s?css|html|xml|ini|cfg|env|mod|sum|proto|pem|key|snap|csv|db|local|graphql|gql|prisma|tf|dart|vue|svelte|gradle|plist|lockb|xcodeproj|xcworkspace|pbxproj)$/;
const except = (globs: string[]): string[] => globs.map((glob) => `!${glob}`);

/** Documents may quote the code that a rule forbids. */
export const CODE = ['*', ...except(DOCUMENTS)];

export const FILE_KINDS: TableRow<string[]>[] = [
  row('tests', '(?:tests?|test (?:files|code))', TESTS),
  row('production code', '(?:production|non-test|application) code', [
    ...CODE,
    ...except([...TESTS, 'scripts/', 'examples/']),
  ]),
  row('code', '(?:code|code ?base|source(?: code| files)?|committed code)', CODE),
  row('docs', 'markdown(?: files)?|docs|documentation', ['*.md', '*.mdx']),
  row('typescript', '(?:typescript|ts)(?: files| code)?', ['*.ts', '*.tsx']),
  row('js', '(?:javascript|js)(?: files| code)?', ['*.js', '*.jsx', '*.mjs', '*.cjs']),
  row('python', 'python(?: files| code)?', ['*.py']),
  row('go files', '(go|swift|java|php|dart|sql|json)(?: files| code)?', (name) => [`*.${name}`]),
  row('rust', 'rust(?: files| code)?', ['*.rs']),
  row('css', '(?:css|stylesheets)(?: files)?', ['*.css', '*.scss']),
];

const FILES_IN =
  /^(?:(?:(?:any |the )?(?:(?:auto-?)?generated )?(?:files?|code)|anything) (?:in|under|inside|within|matching|ending (?:in|with))|(?:the )?contents? of) /i;
const FOLDER = / (?:folders?|director(?:y|ies)|dir)$/i;

/** The glob for a phrase that names one file, folder or pattern, and nothing else. */
export function globIn(phrase: string): string | undefined {
  const located = phrase.replace(FILES_IN, '').replace(/^(?:(?:the|any|a|your) )?(?:(?:auto-?)?generated )?/i, '');
  const named = located.replace(FOLDER, '').replace(/ files?$/i, '');
  const quoted = unquoted(named);
  const path = (quoted ?? named).replace(/^\.?\/(?!(?:etc|usr|tmp|var|opt|home|Users)\b)/, '');
  if (!/^[\w.*@-][\w.*@/-]*$/.test(path) || /\.\.|^process\.|^import\.meta/.test(path)) return undefined;
  if (FOLDER.test(located)) {
    const isName =
      quoted || /[./_]/.test(path) || /^(?:dist|build|vendor|generated|migrations|out|target|src)$/.test(path);
    return isName ? path.replace(/\/?$/, '/') : undefined;
  }
  // ".ts files" are a kind of file, and ".env files" are named so.
  if (/^\.\w+$/.test(path) && EXTENSION.test(path) && path !== '.env') return `*${path}`;
  const isPath = EXTENSION.test(path) || /^\.\w|\/$|\*|^node_modules$|^[A-Z]\w+file$/.test(path);
  // Without backticks, "and/or" is no path.
  const isPlace = FILES_IN.test(phrase) ? quoted || /\/|^(?:dist|vendor)$/.test(path) : quoted && path.includes('/');
  return isPath || isPlace ? path : undefined;
}

const LOCK_FILES = ['*.lock', 'package-lock.json', 'pnpm-lock.yaml', 'bun.lockb', 'go.sum'];
/** Their templates hold no secret. */
const ENV_FILES = ['.env', '.env.*', ...except(['.env.example', '.env.sample', '.env.template'])];

/** The globs for a phrase that names files, or a well-known kind of them. */
export function filesIn(phrase: string): string[] | undefined {
  if (/^(?:the |any )?lock ?files?$/i.test(phrase)) return LOCK_FILES;
  const glob = globIn(phrase);
  if (glob === '.env*' || glob === '.env.*') return [glob, ...ENV_FILES.slice(2)];
  return glob === '.env' && / files$/i.test(phrase) ? ENV_FILES : glob ? [glob] : undefined;
}

/** The globs for where a piece of code must not be written. */
export function placeIn(phrase: string): string[] | undefined {
  const kind = phrase.toLowerCase().replace(/^(?:the|any|our|all) /, '');
  const glob = globIn(phrase);
  return readAs(FILE_KINDS, kind) ?? (glob ? [glob, ...(glob.endsWith('/') ? except(DOCUMENTS) : [])] : undefined);
}

/** The literal text for a phrase that names a piece of code. A plain word such as `any` would be found in prose too. */
export function textIn(phrase: string): string | undefined {
  if (/^(?:an? )?em[- ]?dash(?:es)?$/i.test(phrase)) return '—';
  const named = phrase.replace(/ (?:statements?|calls?|comments?|checks?|directives?|casts?|assertions?)$/i, '');
  const quoted = unquoted(named);
  const text = (quoted ?? named).replace(/\((?:\.\.\.)?\)$/, '(');
  if (EXTENSION.test(text) && !text.startsWith('process.')) return undefined;
  const isCode = /^(?:[A-Za-z_]\w+(?:\.[A-Za-z_]\w+)+\(?|\.?[\w.]{3,}!?\(|@ts-[\w-]+|!important|\w+!)$/.test(text);
  const isKnown =
    /^(?:as any|TODO|FIXME|debugger|(?:\/\/ ?)?(?:eslint-disable|@ts-\w+)|# ?type: ignore|# ?noqa|dangerouslySetInnerHTML|innerHTML)$/.test(
      text,
    );
  // Without backticks, "socket.io" and "ASP.NET" are products, and "config.prod" may be a file.
  const isName = !quoted && /^(?!console\.)\w+(?:\.(?:[a-z]+|NET))+$/.test(text);
  return (isCode && !isName) || (isKnown && (quoted || text !== 'debugger' || named !== phrase)) ? text : undefined;
}
