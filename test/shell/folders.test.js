import { describe, expect, it } from 'vitest';
import { foldersAlong, projectPath, repositoryFolder } from '../../src/shell/folders.ts';
import { parseShell } from '../../src/shell/parse.ts';

const ROOT = '/work/shop';

function lastFolder(line, start = ROOT, root = ROOT) {
  const commands = parseShell(line);
  return repositoryFolder(commands.at(-1), foldersAlong(commands, start, root).at(-1), root);
}

describe('the folder of the last command', () => {
  it.each([
    ['cd web && npm test', '/work/shop/web'],
    ['cd web; cd ../api; make', '/work/shop/api'],
    ['cd -P -- "my docs" && ls', '/work/shop/my docs'],
    ['cd my\\ docs && ls', '/work/shop/my docs'],
    ['(cd web && npm test)', '/work/shop/web'],
    ['(cd web && npm test); go test', ROOT],
    ['(cd web && npm test); (go test)', ROOT],
    ['(cd web && npm test) && (cd api && go test)', '/work/shop/api'],
    ['cd web; (cd src; (cd ui; ls); ls)', '/work/shop/web/src'],
    ['echo $(cd web; pwd); ls', ROOT],
    ['bash -c "cd web && ls"', '/work/shop/web'],
    ['bash -c "cd web"; ls', ROOT],
    ['eval "cd web"; ls', '/work/shop/web'],
    ['{ cd web; }; ls', '/work/shop/web'],
    ['cd web && npm run dev & make', ROOT],
    ['pushd web; pushd ../api; popd; ls', '/work/shop/web'],
    ['pushd web; cd src; popd; ls', ROOT],
    ['cd web; cd /srv; cd -; ls', '/work/shop/web'],
    ['cd; ls', '~'],
    ['cd "$HOME/notes" && ls', '~/notes'],
    ['cd web; cd "$PWD/src"; ls', '/work/shop/web/src'],
    ['cd web; cd "$(git rev-parse --show-toplevel)/api"; ls', '/work/shop/api'],
    ['cd "$DIR"; cd /srv; ls', '/srv'],
    ['cd web && git -C ../api status', '/work/shop/api'],
    ['git -C web status; git status', ROOT],
  ])('of `%s` is %s', (line, folder) => expect(lastFolder(line)).toBe(folder));

  it.each([
    'cd "$DIR" && ls',
    'cd $(mktemp -d); cd ..; ls',
    'cd - && ls',
    'popd; ls',
    'pushd +1; ls',
    'cd ~ana; ls',
    'git -C "$DIR" status',
    'git --git-dir=/srv/x.git log',
  ])('of `%s` is known only to the shell', (line) => expect(lastFolder(line)).toBeUndefined());

  it.each(['cd C:\\shop\\web; ls', 'cd /c/shop/web; ls', 'Set-Location -Path ".\\web"; ls'])(
    'of `%s` has one spelling on Windows',
    (line) => expect(lastFolder(line, 'c:\\shop', 'C:\\shop')).toBe('C:/shop/web'),
  );
});

it.each([
  ['/work/shop', '.'],
  ['/work/shop/web/a.js', 'web/a.js'],
  ['/work/shop/web/../a.js', 'a.js'],
  ['/work/shop/.worktrees/tax/a.js', 'a.js'],
  ['/work/shop/.claude/worktrees/tax', '.'],
  ['/work/shop/.git/worktrees/tax/HEAD', '.git/worktrees/tax/HEAD'],
  ['/work/shop-old/a.js', undefined],
  ['/work/shop/../a.js', undefined],
])('the project knows %s as %s', (path, name) => expect(projectPath(ROOT, path)).toBe(name));
