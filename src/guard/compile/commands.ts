/** Reads the name of a command in a rule, as the patterns that it stands for. */

import { isFlag } from '../../shell/parse.ts';

/** Programs that are no English word, and so are recognised without backticks. */
const PROGRAMS = `npm npx pnpm pnpx yarn bun bunx deno pip pip3 pipx pipenv poetry conda uv uvx pytest jest vitest mocha
  eslint prettier tsc ts-node tsx git gh glab docker docker-compose podman kubectl helm terraform cargo rustc mvn gradle
  dotnet sudo rm rmdir grep rg ripgrep fd sed awk curl wget pkill killall chmod chown ssh scp rsync brew apt apt-get gofmt
  golangci-lint mise ruff mypy flake8 trash`.split(/\s+/);
const WORDLIKE_PROGRAMS = `make go find cat ls cd cp mv kill node python python3 just task mix bundle rails rake black
  biome swift xcodebuild composer php aws gcloud psql prisma vercel wrangler flutter dart`.split(/\s+/);
const SUBCOMMANDS = new Set(
  `add apply build checkout cherry-pick ci clean commit compose create delete destroy dev down exec fetch fmt i init install
  lint merge mv pr prune publish pull push rebase remove reset restore rm run start stash switch sync system tag test
  uninstall up update upgrade vet .`.split(/\s+/),
);

/** Finds wherever a text may name a command without quoting it. */
export const BARE_COMMAND = `\\b(?:(?:${PROGRAMS.join('|')})\\b|(?:${WORDLIKE_PROGRAMS.join('|')}) (?:-|\\.|${[...SUBCOMMANDS].filter((word) => word !== '.').join('|')}))`;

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
    'git clean': ['git clean !-n'],
    'rm -rf': ['rm -r|-R|--recursive -f|--force'],
    '--no-verify': ['git commit --no-verify|-n', 'git push|merge --no-verify'],
    '--amend': ['git commit --amend'],
  }),
);

export const meaningsOf = (command: string): string[] => MEANINGS.get(command) ?? [command];

export const unquoted = (phrase: string): string | undefined => /^[`"']([^`"']+)[`"']$/.exec(phrase)?.[1]?.trim();

/**
 * The command that a phrase names, if that is all that it does. `isRun` says that the rule speaks of running it,
 * which vouches for a quoted program that is not known here.
 */
export function commandIn(phrase: string, isRun = false): string | undefined {
  const named = phrase
    .replace(/^(?:the|plain|bare|raw) /i, '')
    .replace(/ (?:commands?|flag|option|cli|directly)$/i, '');
  const quoted = unquoted(named);
  const command = (quoted ?? named).replace(/(?: <[\w -]+>| \.\.\.)+$/, '');
  const [first = '', ...rest] = command.split(' ');
  if (!/^[\w./:=@+ -]+$/.test(command)) return undefined;
  // A short flag, or `--force`, means something else to each program.
  if (isFlag(first)) return rest.length === 0 && /^--\w+-[\w-]+$|^--amend$/.test(first) ? command : undefined;

  const program = quoted ? first : first.toLowerCase();
  const isKnown =
    PROGRAMS.includes(program) ||
    (WORDLIKE_PROGRAMS.includes(program) && (quoted || (rest.length > 0 && program !== 'just')));
  if (quoted) {
    const isScript = /^\.\/|\.sh$/.test(first);
    const hasFlag = /^[a-z][\w-]*$/.test(first) && rest.some((word) => /^--?[a-z]/.test(word));
    return isKnown || (isRun && (isScript || /^[a-z][\w-]*$/.test(first))) || hasFlag ? command : undefined;
  }
  const isArgument = (word: string, index: number): boolean =>
    SUBCOMMANDS.has(word) || isFlag(word) || (rest[index - 1] === 'run' && index === rest.length - 1);
  return isKnown && rest.every(isArgument) ? [program, ...rest].join(' ') : undefined;
}

export function patternsFor(command: string): string[] {
  return meaningsOf(command).map((pattern) => (isFlag(pattern) ? `* ${pattern}` : pattern));
}
