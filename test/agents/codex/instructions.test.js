import { expect, it } from 'vitest';
import { codex } from '../../../src/agents/codex/index.ts';

const PLACES = { user: '/home/me', agent: { folder: '/home/me/.codex' } };
const CHECKOUT = { '/work/shop/.git/HEAD': 'ref: refs/heads/main' };

function loadedIn(folder, files) {
  const found = codex.instructions.filesFor(PLACES, folder, folder, { textOf: (path) => files[path] });
  return found.flatMap(({ loaded }) => loaded || []);
}

it("loads the user's file, then each from the top of the checkout down, and no CLAUDE.md", () => {
  const files = {
    '/home/me/.codex/AGENTS.md': 'own',
    '/work/AGENTS.md': 'above',
    '/work/shop/AGENTS.md': 'top <!-- and its comment -->',
    '/work/shop/CLAUDE.md': 'claude',
    '/work/shop/web/AGENTS.md': 'web',
    '/work/shop/web/cart/AGENTS.md': 'below',
  };
  const all = ['own', 'top <!-- and its comment -->', 'web'];
  expect(loadedIn('/work/shop/web', { ...files, ...CHECKOUT })).toEqual(all);
  expect(loadedIn('/work/shop/web', { ...files, '/work/shop/.git': 'gitdir: elsewhere' })).toEqual(all);
  expect(loadedIn('/work/shop/web', files)).toEqual(['own', 'web']);
});

it('takes an override in place of its neighbour, and a name from config.toml where there is neither', () => {
  const files = {
    ...CHECKOUT,
    '/home/me/.codex/config.toml': 'project_doc_fallback_filenames = [\n  "CLAUDE.md",\n]\n[features]\n',
    '/work/shop/AGENTS.override.md': 'override',
    '/work/shop/AGENTS.md': 'top',
    '/work/shop/web/CLAUDE.md': 'claude',
  };
  expect(loadedIn('/work/shop/web', files)).toEqual(['override', 'claude']);
});

it("stops at the last whole line within the project's budget", () => {
  const files = { ...CHECKOUT, '/work/shop/AGENTS.md': 'one\ntwo three', '/work/shop/web/AGENTS.md': 'web' };
  expect(loadedIn('/work/shop/web', { ...files, '/home/me/.codex/config.toml': 'project_doc_max_bytes = 8' })).toEqual([
    'one\n',
  ]);
  expect(loadedIn('/work/shop/web', { ...files, '/work/shop/AGENTS.md': `one\n${'x'.repeat(40_000)}` })).toEqual([
    'one\n',
  ]);
});
