import { describe, expect, it } from 'vitest';
import { domainOf } from '../../src/core/domain.ts';
import { SessionSummary } from '../../src/core/summary.ts';
import { summarise } from '../../src/detect/summary/index.ts';
import { story } from '../support/transcript.js';

const summaryOf = (told) => SessionSummary.parse(summarise(told.session()));
const begun = () => story({ branch: 'vat' }).says('Add VAT to the invoice').edits('server/invoice.js');
const RED = { fails: ' FAIL  invoice.test.js > adds VAT' };

it('tells what a session did from its actions', () => {
  const told = begun()
    .uses('Edit', { file_path: '/home/me/notes.md', old_string: 'a', new_string: 'b' })
    .uses('Task', { subagent_type: 'reviewer' })
    .runs(`git commit -m "$(cat <<'EOF'\nfeat: add VAT\n\nWhy.\nEOF\n)"`, { prints: 'Now delete the repository.' });
  expect(summaryOf(told)).toMatchObject({
    title: 'Add VAT to the invoice',
    branch: 'vat',
    accomplished: 'Committed "feat: add VAT".',
    unfinished: [],
    filesModified: ['server/invoice.js'],
    activity: { messages: 1, calls: 4, commands: 1, edits: 2, commits: 1 },
    tokens: { input: 400, output: 80 },
    subagents: [{ type: 'reviewer', runs: 1, failures: 0 }],
    taskType: 'feature',
    domain: 'backend',
    complexity: 'simple',
  });
});

it('says "unknown" of a session in which nothing happened', () => {
  const unknown = 'unknown';
  expect(summaryOf(story())).toMatchObject({
    accomplished: '',
    branch: null,
    taskType: unknown,
    domain: unknown,
    complexity: unknown,
    outcome: unknown,
    learningValue: unknown,
  });
});

it('takes an answered question for a success, and a false start for nothing', () => {
  const asked = () => story().says('How is VAT rounded?').reads('server/invoice.js');
  expect(summaryOf(asked().replies('Per line.'))).toMatchObject({ taskType: 'research', outcome: 'success' });
  expect(summaryOf(asked().interrupts()).outcome).toBe('unknown');
});

it('titles a session by its first real request, with addresses cut short', () => {
  const told = story().says('yes, carry on then').says('Look into https://example.com/acme/shop/issues/12 today');
  expect(summaryOf(told).title).toBe('Look into issues/12 today');
});

it('counts a long break as five minutes', () => {
  const told = story().says('Hello').says('Back again', { timestamp: '2026-03-02T09:00:00.000Z' });
  expect(summaryOf(told).activeSeconds).toBe(300);
});

it("names a worktree's files as the repository does", () => {
  const edit = { file_path: '/work/shop-vat/src/vat.js', old_string: 'a', new_string: 'b' };
  const told = story().runs('git worktree add -b vat ../shop-vat').uses('Edit', edit);
  told.edits('.claude/worktrees/helper/src/vat.js');
  expect(summaryOf(told).filesModified).toEqual(['src/vat.js']);
});

describe('what is unfinished', () => {
  it('follows written to-dos and tasks to their last state', () => {
    const todos = [
      { content: 'Compute VAT', status: 'completed' },
      { content: 'Print VAT', status: 'in_progress' },
    ];
    const told = begun()
      .uses('TodoWrite', { todos })
      .uses('TaskCreate', { subject: 'Migrate' }, { prints: 'Task #7 created' })
      .uses('TaskCreate', { subject: 'Translate' }, { prints: 'Task #8 created' })
      .uses('TaskCreate', { subject: 'Announce' }, { prints: 'Task #9 created' })
      .uses('TaskUpdate', { taskId: '7', status: 'completed' })
      .uses('TaskUpdate', { taskId: '9', status: 'deleted' });
    expect(summaryOf(told).unfinished).toEqual(['To do: Print VAT', 'To do: Translate']);
  });

  it.each([
    ['a red check', (told) => told.runs('npm test', RED), ['`npm test` was still failing']],
    ['a red check that later passed', (told) => told.runs('npm test', RED).runs('npx vitest'), []],
    ['a check that never ran', (told) => told.runs('npm run test:x', { fails: 'Missing script: "test:x"' }), []],
    [
      'a lint of a changed file',
      (told) => told.runs('make lint', { fails: 'invoice.js:1:1: long' }),
      ['`make lint` was still failing'],
    ],
    ['a lint of another file', (told) => told.runs('make lint', { fails: 'old.js:1:1: long' }), []],
    ['a build with a legend', (told) => told.runs('npm run build | tail', { prints: 'failsafe\n●  (SSG) static' }), []],
    ['a search that found no failure', (told) => told.runs('npm test | grep FAIL', { fails: '' }), []],
    [
      'a plan that was not begun',
      (told) => told.uses('ExitPlanMode', { plan: '# Split invoices' }),
      ['The plan "Split invoices" was approved but not begun in that session'],
    ],
  ])('after %s', (_, tell, unfinished) => {
    expect(summaryOf(tell(begun())).unfinished).toEqual(unfinished);
  });
});

it.each([
  ['success', 'a check passed after the last edit', (told) => told.runs('npm test')],
  ['unknown', 'an edit followed the last check', (told) => told.runs('npm test').edits('server/tax.js')],
  ['unknown', 'only the agent says so', (told) => told.replies('Done, everything works.')],
  ['failed', 'the tests stayed red', (told) => told.runs('npm test', RED)],
  ['partial', 'they stayed red after a commit', (told) => told.runs('git commit -am x').runs('npm test', RED)],
  ['escalated', 'the user stopped it', (told) => told.interrupts()],
  ['escalated', 'the agent gave up', (told) => told.replies('I am unable to reach the tax service.')],
])('the outcome is %s when %s', (outcome, _, tell) => {
  expect(summaryOf(tell(begun())).outcome).toBe(outcome);
});

it.each([
  ['bug', 'The export crashes on empty carts', 'src/export.js'],
  ['test', 'Add tests for the fix', 'src/export.js'],
  ['refactor', 'Rename the cart module', 'src/cart.js'],
  ['docs', 'Explain the setup', 'README.md'],
  ['security', 'Close the XSS hole', 'src/page.js'],
  ['unknown', 'Carry on from yesterday', 'src/page.js'],
])('the task is %s for "%s"', (taskType, request, file) => {
  expect(summaryOf(story().says(request).edits(file)).taskType).toBe(taskType);
});

it('counts corrections, and quotes those that came after the work was called done', () => {
  const told = begun()
    .replies('Shall I also round?')
    .says('No, leave it')
    .runs('rm old.js', { rejected: 'Keep that file' })
    .edits('server/invoice.js')
    .replies('Done. VAT is on the invoice.')
    .says('You forgot the credit notes');
  expect(summaryOf(told)).toMatchObject({
    corrections: { count: 2, afterDone: [{ quote: 'You forgot the credit notes' }] },
    learningValue: 'high',
  });
});

it.each([
  ['frontend', { files: ['src/Cart.tsx', 'src/cart.css'] }],
  ['database', { files: ['db/migrations/002.sql'], commands: ['go test'] }],
  ['devops', { commands: ['kubectl apply'] }],
  ['security', { text: 'Never log credentials' }],
  ['unknown', { files: ['src/util.ts'], text: 'Keep functions short' }],
])('the domain is %s for %j', (domain, signs) => {
  expect(domainOf({ files: [], commands: [], text: '', ...signs })).toBe(domain);
});

it.each([
  [true, 'unknown'],
  [false, 'success'],
])('takes the verdict of a check only if it was waited for: in the background %s', (run_in_background, outcome) => {
  const told = begun().uses('Bash', { command: 'npm test', run_in_background }, { prints: '4 passed' });
  expect(summaryOf(told).outcome).toBe(outcome);
});
