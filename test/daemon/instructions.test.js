// What we take the client to have loaded, held against what the real one sends to its model.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { instructionFiles } from '../../src/daemon/instructions.ts';
import { clientIn, skipping, WHY_NO_CLIENT } from '../support/client.js';
import { sandbox } from '../support/sandbox.js';

const MEMORY = '.claude/projects/SLUG/memory/MEMORY.md';
const hops = [1, 2, 3, 4, 5, 6].map((hop) => [
  `shop/${hop}.md`,
  `${hop < 5 ? 'SEEN' : 'HIDDEN'}_${hop} @${hop + 1}.md`,
]);

/** Files under the user's home, with the project in `shop`. The agent gets each word `SEEN_…`, and no `HIDDEN_…`. */
const CASES = Object.entries({
  'comments and front matter': {
    'shop/CLAUDE.md':
      '---\nabout: HIDDEN_1\n---\nSEEN_1\n\n<!-- HIDDEN_2\n\nHIDDEN_3 @a.md -->\n\n```\n<!-- SEEN_2 -->\n```\n\n    @a.md\n',
    'shop/a.md': 'HIDDEN_4',
    [MEMORY]: 'SEEN_3\n<!-- HIDDEN_5 -->',
  },
  'comments and imports among other Markdown': {
    'shop/CLAUDE.md': [
      'Text <!-- SEEN_1 --> and `<!--` SEEN_2',
      '<!-- HIDDEN_1 --> SEEN_3',
      '~~~\n<!-- SEEN_4 -->\n@a.md\n~~~',
      '- Like so:\n  ````\n  ```\n  @a.md\n  ````',
      'Not ``a ` @a.md `` nor \\@a.md, but **@b.md**',
      '- One\n\n    @c.md',
    ].join('\n\n'),
    'shop/a.md': 'HIDDEN_2',
    'shop/b.md': 'SEEN_5',
    'shop/c.md': 'SEEN_6',
  },
  'a chain of imports': { 'shop/CLAUDE.md': '@1.md', ...Object.fromEntries(hops) },
  'imports from outside the project': {
    '.claude/CLAUDE.md': '@~/mine.md',
    'mine.md': 'SEEN_1',
    'shop/CLAUDE.md': '@../team.md',
    'team.md': 'HIDDEN_1',
  },
  'an approved import from outside': {
    '.claude.json': { projects: { 'ROOT/shop': { hasClaudeMdExternalIncludesApproved: true } } },
    'shop/CLAUDE.md': '@../team.md',
    'team.md': 'SEEN_1',
  },
  'exclusions from every layer of settings': {
    '.claude/settings.json': { claudeMdExcludes: ['**/CLAUDE.md'] },
    'shop/.claude/settings.local.json': { claudeMdExcludes: ['ROOT/shop/**/{a,b}.md'] },
    'shop/CLAUDE.md': 'HIDDEN_1 @c.md',
    'shop/c.md': 'HIDDEN_2',
    'shop/AGENTS.md': 'SEEN_1',
    'shop/.claude/rules/a.md': 'HIDDEN_3',
    'shop/.claude/rules/d.md': 'SEEN_2',
  },
  'files that wait or give way': {
    'shop/CLAUDE.md': 'SEEN_1',
    'shop/AGENTS.md': 'HIDDEN_1',
    'shop/.claude/rules/api.md': '---\npaths:\n  - api/*\n---\nHIDDEN_2',
    'shop/.claude/rules/bare.md': '--- \npaths: **/*.ts\n--- \nHIDDEN_3',
  },
  'a memory of long lines': { [MEMORY]: `${'語'.repeat(24_900)}\nSEEN_1\n${'x'.repeat(200)} HIDDEN_1` },
  'a memory of many lines': { [MEMORY]: `${'x\n'.repeat(199)}SEEN_1\nx\nHIDDEN_1` },
  'a memory that is off': { 'shop/.claude/settings.json': { autoMemoryEnabled: false }, [MEMORY]: 'HIDDEN_1' },
  'a memory that is off by a variable': {
    '.claude/settings.json': { env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1' } },
    [MEMORY]: 'HIDDEN_1',
  },
  'a memory that was moved': {
    '.claude/settings.json': { autoMemoryDirectory: '~/notes' },
    'notes/MEMORY.md': 'SEEN_1',
    [MEMORY]: 'HIDDEN_1',
  },
  'instructions that are off': {
    '.claude/settings.json': { env: { CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1' } },
    'shop/CLAUDE.md': 'HIDDEN_1',
    [MEMORY]: 'HIDDEN_2',
  },
});

const wordsIn = (text) => [...new Set(text.match(/\b(?:SEEN|HIDDEN)_\d/g))].sort((a, b) => a.localeCompare(b));
const seenIn = (files) => wordsIn(Object.values(files).join(' ')).filter((word) => word.startsWith('SEEN'));

function homeWith(files) {
  const box = sandbox();
  const slug = join(box.root, 'shop').replace(/[^a-z\d]/gi, '-');
  for (const [path, content] of Object.entries(files)) {
    const text = typeof content === 'string' ? content : JSON.stringify(content).replaceAll('ROOT', box.root);
    box.file(join(box.root, path.replace('SLUG', slug)), text);
  }
  return box;
}

function loadedOf(files) {
  const { home, root } = homeWith(files);
  const texts = instructionFiles({ agent: 'claude', places: home }, join(root, 'shop')).map(({ loaded }) => loaded);
  return wordsIn(texts.join(' '));
}

it.each(CASES)('knows what is loaded of %s', (_, files) => {
  expect(loadedOf(files)).toEqual(seenIn(files));
});

it.each(['\r\n', '\r'])('reads a file whose lines end in %j like any other', (end) => {
  expect(loadedOf({ 'shop/CLAUDE.md': ['---', 'a: HIDDEN_1', '---', 'SEEN_1'].join(end) })).toEqual(['SEEN_1']);
});

it('reads on past broken settings and imports that go round', () => {
  const files = {
    '.claude/settings.json': '{"env":',
    'shop/CLAUDE.md': '@a.md',
    'shop/a.md': 'SEEN_1 @CLAUDE.md @a.md',
  };
  expect(loadedOf(files)).toEqual(['SEEN_1']);
});

describe.skipIf(skipping(WHY_NO_CLIENT))('the real client', () => {
  it.each(CASES)('loads the same of %s', async (_, files) => {
    const { requests } = await (await clientIn(homeWith(files))).print('go');
    expect(wordsIn(requests[0].text.replaceAll('\\n', ' '))).toEqual(seenIn(files));
  });
});
