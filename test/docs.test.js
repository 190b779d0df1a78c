// The manual may only point at what exists.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith('.md'),
);

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const matchesIn = (page, pattern) => [...read(page).matchAll(pattern)].map(([, match]) => match);
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

it.each(PAGES)('links from %s only to pages and headings that exist', (page) => {
  const isBroken = (link) => {
    const [file, anchor] = link.split('#');
    const target = file ? join(dirname(page), file) : page;
    if (!existsSync(join(ROOT, target))) return true;
    return (
      anchor !== undefined &&
      !matchesIn(target, /^#+ (.+)$/gm)
        .map(anchorOf)
        .includes(anchor)
    );
  };
  expect(matchesIn(page, /\]\((?!https?:)([^)\s]+)\)/g).filter(isBroken)).toEqual([]);
});

it('names only source files and folders that exist in the architecture page', () => {
  const entries = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' }).map((path) => `/src/${path}`);
  const named = matchesIn('docs/architecture.md', /`([a-z/-]+(?:\.tsx?|(?=\/`)))\/?`/g);
  const exists = (path) => existsSync(join(ROOT, path)) || entries.some((entry) => entry.endsWith(`/${path}`));
  expect(named.length).toBeGreaterThan(50);
  expect(named.filter((path) => !exists(path))).toEqual([]);
});
