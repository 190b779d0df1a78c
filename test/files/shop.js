// What the tests of generated files share: a checkout on disk, and sessions that teach one lesson of each sort.
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { story } from '../support/transcript.js';

export const CHECKS = ['make format', 'make lint', 'make test'];
export const SKILL = '.claude/skills/check-a-change/SKILL.md';

export function checkoutIn(box, name = 'shop') {
  const folder = join(box.root, name);
  box.file(join(folder, '.git', 'HEAD'), 'ref: refs/heads/main\n');
  box.file(join(folder, 'lint.config.yaml'), 'rules: []\n');
  return folder;
}

/** Sessions that each change a file, check it in the project's usual way, and commit it. */
export function checkedChanges(folder, count, { from = 1, fails, opening = 'Round the totals' } = {}) {
  return Array.from({ length: count }, (_, index) => {
    const session = story({ folder, day: from + index })
      .says(opening)
      .edits('src/total.ts');
    for (const command of CHECKS) session.runs(command, command === 'make test' ? { fails } : {});
    return fails ? session : session.runs('git commit -m "Round the totals"').replies('Done.');
  });
}

/** Sessions that each meet the same pitfall. */
export function wrongPaths(folder, count, from = 1) {
  return Array.from({ length: count }, (_, index) =>
    story({ folder, day: from + index })
      .says('Look at the lint settings')
      .reads('lint.config.yml', { fails: 'File does not exist.' })
      .reads('lint.config.yaml'),
  );
}

/** Every file, link and folder under `folder`. `look` says what to note of a file. */
export function treeOf(folder, look = (path) => readFileSync(path, 'latin1')) {
  const entries = readdirSync(folder, { recursive: true }).map((name) => {
    const path = join(folder, name);
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return [name, `-> ${readlinkSync(path)}`];
    return [name, stats.isFile() ? `${stats.mode.toString(8)} ${look(path)}` : 'folder'];
  });
  return Object.fromEntries(entries);
}

export const read = (...steps) => readFileSync(join(...steps), 'utf8');
