/** `*` stands for any text. Taking each piece at its first fit is enough, so nothing is ever tried twice. */
export function matchesWildcard(pattern: string, text: string): boolean {
  if (!pattern.includes('*')) return pattern === text;
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop() ?? '';
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  let position = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return position <= text.length - last.length;
}

/** As in .gitignore: a name without a slash matches at any depth, and a folder covers all that is in it. */
function matchesGlob(glob: string, path: string): boolean {
  const parts = glob.split('/').filter((part) => part && part !== '.');
  const names = path.split('/').filter(Boolean);
  const isAnchored = glob.slice(0, -1).includes('/');
  // How many names each way of matching has used up, fewest first.
  let reached = [0];
  for (const part of isAnchored ? parts : ['**', ...parts]) {
    const [fewest] = reached;
    if (fewest === undefined) return false;
    reached =
      part === '**'
        ? Array.from({ length: names.length - fewest + 1 }, (_, skipped) => fewest + skipped)
        : reached.filter((used) => used < names.length && matchesWildcard(part, names[used] ?? '')).map((n) => n + 1);
  }
  return reached.some((used) => used < names.length || !glob.endsWith('/'));
}

/** `path` is relative to the project. A glob that starts with `!` makes an exception. */
export function matchesGlobs(globs: string[], path: string): boolean {
  return (
    globs.some((glob) => !glob.startsWith('!') && matchesGlob(glob, path)) &&
    !globs.some((glob) => glob.startsWith('!') && matchesGlob(glob.slice(1), path))
  );
}
