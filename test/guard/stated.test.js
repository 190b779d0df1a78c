import { expect, it } from 'vitest';
import { compile } from '../../src/guard/compile/index.ts';
import { statementsOf } from '../../src/guard/stated.ts';

const rulesStatedIn = (markdown) => statementsOf(markdown).rules;

it('reads rules, and leaves descriptions, code, comments and our own lines', () => {
  const markdown = `# Shop

The shop sells hats. Always use pnpm,
not npm.

- **Never** edit \`dist/**\`
- The API lives in src/api
1. [Keep functions short](notes.md)

\`\`\`sh
# never run this twice
\`\`\`
<!--
Never mind this
-->
<!-- saidonce:begin -->
- Never force-push
<!-- saidonce:end -->
- Never rebase [#12]
`;
  expect(rulesStatedIn(markdown)).toEqual([
    'Always use pnpm, not npm.',
    'Never edit `dist/**`',
    'Keep functions short',
  ]);
});

it('accounts for every sentence, as an instruction or as something else', () => {
  const rules = [
    'Named exports only',
    'Every bug fix needs a regression test.',
    'Two spaces for indentation',
    'Migrationen niemals von Hand ändern',
    'コミットの前にテストを実行する',
    'Always run this first:',
  ];
  const others = [
    'The shop sells hats.',
    'Runtime: Node 22',
    '`src/` - the code',
    `Never ${'go on '.repeat(200)}`.trim(),
  ];
  const list = [...rules, ...others].map((line) => `- ${line}\n`).join('');
  expect(statementsOf(`## Never push to main\n${list}\n| npm | must not be used |`)).toEqual({
    rules: ['Never push to main', ...rules, '| npm | must not be used |'],
    others,
  });
});

it.each([
  ['`gen/` is built from the schema. Do not edit it.', 'edit'],
  ['Before committing:\n- `make vet`', 'after'],
])('reads the check of %j across its lines', (markdown, field) => {
  expect(rulesStatedIn(markdown).map(compile)).toContainEqual(expect.objectContaining({ [field]: expect.anything() }));
});

it.each([
  ['## Never\n\n- Use npm', ['Never use npm']],
  ['**Do NOT:**\n- Amend commits\n\nUse tabs.', ['Never amend commits', 'Use tabs.']],
  ['- Avoid:\n  - `git stash`\n- Use tabs', ['Never `git stash`', 'Use tabs']],
  ['- ❌ Mock it when it is not ready', ['Never mock it when it is not ready']],
  ['- ❌ Use yarn\n- ✅ Use pnpm', ['Never use yarn', 'Use pnpm']],
  ['---\npaths:\n  - "src/**"\n---\nNever use console.log', ['In `src/**`: never use console.log']],
])('carries the context of %j into the rule', (markdown, rules) => {
  expect(rulesStatedIn(markdown)).toEqual(rules);
});

it.each([
  '## When releasing\n- Never rebase',
  '## When releasing\n### Git\n- Never rebase',
  'During a code freeze:\n- Do not push',
  'Never force-push. Except on your own branch.',
  '- Never force-push. On your own branch that is fine.',
  '- Never commit\n  - unless the user asks',
  '---\npaths: web/**\n---\nUse pnpm, not npm',
])('compiles nothing wider than %j', (markdown) => {
  expect(rulesStatedIn(markdown).map(compile)).toEqual([undefined]);
});

it('takes a heading for a rule when it forbids something that can be checked', () => {
  expect(statementsOf('# Shop\n## Use npm\n## No force pushes\n').rules).toEqual(['No force pushes']);
});
