import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { globsOf, lineKindsOf } from '../../src/core/markdown.ts';
import { notesIn } from '../../src/core/note.ts';
import { statementsOf } from '../../src/guard/stated.ts';

const rulesStatedIn = (markdown) => statementsOf(markdown).rules;
const headed = (head) => `---\n${head}\n---\n- Never use var\n`;

it.each([
  ['a fence', 'a\n```js\nb\n```\nc', '.fff.'],
  ['an empty fence at the very end', '```\n```', 'ff'],
  ['a fence within a longer one', '````\n```\na\n```\n````\nb', 'fffff.'],
  ['a fence that opens a list item', '- ~~~\n  a\n  ~~~\n- b', 'fff.'],
  ['a fence under a tag', '<example>\n```\na\n\nb\n```\n</example>', '.fffff.'],
  ['a fence that is never closed', 'a\n```\nb', '.uu'],
  ['a fence in a comment', '<!--\n```\n-->\na', 'ccc.'],
  ['CRLF, and a lone CR', 'a\rb\r\n```\r\nc\r\n```\r\nd', '.fff.'],
])('knows the lines of %s', (_, text, initials) => {
  expect(
    lineKindsOf(text)
      .map((kind) => kind?.[0] ?? '.')
      .join(''),
  ).toBe(initials);
});

it('finds no rule or note in a fence of any form', () => {
  expect(rulesStatedIn('````md\n```\nNever use let\n```\n````\n> ```\n> Never use if\n> ```\n\nNever use var')).toEqual(
    ['Never use var'],
  );
  expect(rulesStatedIn('<example>\n    ```\n    Never use let\n    ```\n</example>')).toEqual([]);
  expect(notesIn('~~~\nWorth keeping: an example\n~~~\nWorth keeping: a note')).toEqual(['a note']);
});

it('reads a list that was pasted with no-break spaces', () => {
  expect(rulesStatedIn('- Never use var\n-\u00a0Never\u00a0use if')).toEqual(['Never use var', 'Never use if']);
});

describe('the globs of front matter', () => {
  it.each([
    ['paths:\n  - "src/**/*.ts" # the code\n  - test/** # its tests', ['src/**/*.ts', 'test/**']],
    ['paths: # two\n# a remark\n- a/**\n\n- b/**\nname: c', ['a/**', 'b/**']],
    ['paths: ["app/[id]/**",\n  \'My Docs/*\'\n]', ['app/[id]/**', 'My Docs/*']],
    ['paths: **/*.{ts, tsx}, lib/** # bare', ['**/*.{ts, tsx}', 'lib/**']],
    ['paths:\n  - *.go\n  - {a,b}/**\n  - 2024', ['*.go', '{a,b}/**', '2024']],
    ['paths: [**/*.ts, *.js]', ['**/*.ts', '*.js']],
    ['about: not: YAML\npaths: a/**', ['a/**']],
    ['paths:', []],
    ['name: c', []],
  ])('of %j are %j', (head, globs) => {
    expect(globsOf(headed(head))).toEqual(globs);
  });

  it('limit the rules of their file, which states none when they cannot be read', () => {
    expect(rulesStatedIn(headed('paths:\n  - src/** # the code'))).toEqual(['In `src/**`: never use var']);
    expect(rulesStatedIn(headed('paths: ["src/**"'))).toEqual([]);
    expect(rulesStatedIn(headed('paths:\n  src: all'))).toEqual([]);
  });
});

it('loads each parser only for a text that needs it', () => {
  const script = `
    import { createRequire } from 'node:module';
    import { globsOf, lineKindsOf } from './src/core/markdown.ts';
    for (const text of ['Plain', '~~~', '---\\npaths: a\\n---']) {
      lineKindsOf(text), globsOf(text);
      const files = Object.keys(createRequire(import.meta.url).cache).join();
      console.log(['markdown-it', 'js-yaml'].filter((name) => files.includes(name)).join());
    }`;
  const args = ['--import', './test/support/typescript.js', '--input-type=module', '-e', script];
  expect(execFileSync(process.execPath, args, { encoding: 'utf8' })).toBe('\nmarkdown-it\nmarkdown-it,js-yaml\n');
});
