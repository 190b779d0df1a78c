import { describe, expect, it } from 'vitest';
import { rulesIn } from '../../src/detect/rules/index.ts';
import { story } from '../support/transcript.js';

const learned = (told) => rulesIn(told.session());
const from = (message) => learned(story().says(message));
const trustedIn = (findings) => findings.filter(({ trusted }) => trusted).map(({ text }) => text);

describe('a clear rule is trusted, in its own words', () => {
  it.each([
    'Always use pnpm in this repo, never npm.',
    'Never commit to main',
    'Never use `any`.',
    'Always prefix feature flags with ff_',
    'Always use the Button component from our design system',
    'From now on, run the linter before committing',
    'Use kebab-case for file names going forward',
    'Next time ask before deleting files',
    'In this codebase we prefix private helpers with an underscore.',
    'Our convention is to name fixtures after their table',
    'You should never touch the vendor directory',
    'You are not allowed to modify tests to make them pass',
    'We never mock the database in integration tests.',
    'I never want emojis in commit messages',
    'Commit messages should be lowercase',
    'Tests go in spec/, not test/',
    'Every public method needs a doc comment',
    'Whenever you change the schema, regenerate the client.',
    'When writing tests, use the factories',
    "Don't commit unless I ask.",
    'You must run the formatter before every commit',
    'When I say ship it, commit and push',
    'Always send me the link to the PR',
    'Never use npm. Use pnpm instead.',
    "Don't use em dashes. Ever.",
    "Don't merge without asking me first",
    'Only push when I tell you to',
    'each time you add a route update the api docs',
    'Going forward, capitalise headings',
    'Workers must never log credentials',
    'Stop adding comments to obvious code',
    "Don't push directly to master",
    'We use Swift Testing, not XCTest',
    'I prefer rebase over merge commits',
    'Use rg instead of grep',
    'Write comments in English in this repo',
    "Going forward, let's use pnpm",
    'In the future, ask before deleting files',
    'In the future I want you to ask before deleting files',
    'We switched from yarn to bun',
    'We no longer use moment',
    'Never guess',
    'We switched to bun',
    "Don't use yarn, use bun",
    'no more emojis in commit messages',
    '앞으로는 커밋 메시지를 영어로 써',
    'Never run the full suite, it takes 20 minutes',
    'You must not edit files under vendor/',
    "You're not supposed to start the dev server",
    'Under no circumstance should you touch the production database',
    'You always need to source the venv before running python',
    "It's our policy to never log addresses",
    'Our convention is snake_case for table columns',
    'As a general practice, do not swallow errors',
    'We never abbreviate variable names',
    'A partir de ahora, usa pnpm en lugar de npm.',
    '以后都用中文回答',
    '以后提交信息都用英文写',
    '今後はテストを先に書いて',
  ])('%s', (message) => {
    expect(from(message)).toMatchObject([{ text: message, trusted: true, origin: 'user', scope: 'project' }]);
  });
});

describe('only the clause is kept', () => {
  it.each([
    ['fix the flaky spec. also, never use sleep in tests', 'never use sleep in tests'],
    ['ok, and always squash before merging, now go on', 'always squash before merging'],
    ['one thing - we never put queries in views, move it to the model', 'we never put queries in views'],
    ['Can you always run the tests before pushing?', 'always run the tests before pushing'],
    ['**Never** edit `dist/**/*.js`', 'Never edit `dist/**/*.js`'],
    ['Don’t ever commit secrets', "Don't ever commit secrets"],
    ['```\nboom```\nAnd never edit the lockfile', 'never edit the lockfile'],
    ['Look ```\nboom\n```\nAnd never edit the lockfile', 'never edit the lockfile'],
    ['foo(1)\n~~~~~~\n\nAnd never edit the lockfile', 'never edit the lockfile'],
    ['Here is the log:\n```\nboom\n```\nAnd never edit the lockfile', 'never edit the lockfile'],
    ['Add a search box. Use pnpm, not npm', 'Use pnpm, not npm'],
    ['Add a search box, never use inline styles', 'never use inline styles'],
    ['Never use npm, and fix the failing test', 'Never use npm'],
    ['Add to CLAUDE.md that we deploy with kamal', 'we deploy with kamal'],
    ['Remember that the staging database is read-only.', 'the staging database is read-only.'],
    ['We sign our tags. Please note that in AGENTS.md.', 'We sign our tags.'],
    ['I already told you not to use lodash', "don't use lodash"],
    ['skip it for now, but from now on run the linter first', 'from now on run the linter first'],
    ['Some feedback:\n1. the title is cut off\n2. never swallow exceptions', 'never swallow exceptions'],
    ['Call it something like: Basket\nAnd never amend my commits', 'never amend my commits'],
    [
      'Tests should observe behaviour rather than calls, so drop these',
      'Tests should observe behaviour rather than calls',
    ],
    ['allways rebase before pushing', 'always rebase before pushing'],
    ['why did you stub it? we do not use mocks in specs', 'we do not use mocks in specs'],
    ["If you're unsure, always ask.", "If you're unsure, always ask."],
  ])('%s', (message, clause) => {
    expect(trustedIn(from(message))).toEqual([clause]);
  });

  it('quotes the sentence as it was typed', () => {
    const [{ evidence }] = from('Looks fine. And **never** amend my commits. Carry on.');
    expect(evidence.quote).toBe('And **never** amend my commits.');
  });

  it('takes no rule too long to be kept whole', () => {
    expect(from(`Always run the tests ${'with another setting '.repeat(15)}except on Fridays`)).toEqual([]);
  });
});

describe('lists', () => {
  it('takes each item under a lead that announces rules', () => {
    const message = 'Ground rules:\r\n- no new dependencies without asking\r\n- keep commits atomic';
    expect(trustedIn(from(message))).toEqual(['no new dependencies without asking', 'keep commits atomic']);
  });

  it('does not read the items under "never" as orders', () => {
    expect(trustedIn(from('Things you should never do:\n1. Push tags\n2. Edit the lockfile'))).toEqual([
      'Never push tags',
      'Never edit the lockfile',
    ]);
  });

  it.each(['Requirements:', 'Components:', 'Hints:'])('negates nothing under "%s"', (lead) => {
    expect(from(`${lead}\n- Store the name`)).toEqual([]);
  });

  it('takes no order from under a ban that it cannot rephrase', () => {
    expect(trustedIn(from('Never do these against staging:\n- drop tables'))).toEqual([]);
  });

  it.each(['Requirements:', 'Just for this task:'])('trusts nothing under "%s"', (lead) => {
    expect(trustedIn(from(`${lead}\n- Never use a temp table\n- Always log errors`))).toEqual([]);
  });
});

describe('remember:', () => {
  it.each([
    ['remember: the API runs on port 4000 for now', 'the API runs on port 4000 for now'],
    ['Thanks. Remember: is it tested? is it documented?', 'is it tested? is it documented?'],
    ['remember：テストは pytest で実行する', 'テストは pytest で実行する'],
    ['记住：提交前先跑测试', '提交前先跑测试'],
    ['Merke: Staging liegt in Frankfurt', 'Staging liegt in Frankfurt'],
    ['btw remember: staging is shared. Now fix the build.', 'staging is shared.'],
    ['remember: not all handlers return {}', 'not all handlers return {}'],
    ['**remember:** staging is shared', 'staging is shared'],
    ['remember:\nstaging is shared', 'staging is shared'],
    ['I get this error:\nboom\nremember: staging is shared', 'staging is shared'],
    ['<user-memory-input>staging is shared</user-memory-input>', 'staging is shared'],
  ])('%s', (message, text) => {
    expect(from(message)).toMatchObject([{ text, trusted: true, confidence: 1 }]);
  });

  it('takes each item listed below it', () => {
    expect(trustedIn(from('remember:\n- staging is shared\n- ports start at 4000'))).toHaveLength(2);
  });

  it.each(['remember:', "what I can't remember: the port", 'type `remember: x` to teach it'])(
    'is not in %s',
    (message) => {
      expect(from(message)).toEqual([]);
    },
  );
});

describe('what surrounds a clause', () => {
  it.each([
    ['no, use pnpm, not npm', 'npm install', 'use pnpm, not npm'],
    ['use pnpm', 'npm install', 'use pnpm'],
    ['use shipit, not deployer', 'deployer up', 'use shipit, not deployer'],
  ])('trusts "%s" as the reason for refusing a call', (rejected, command, text) => {
    expect(trustedIn(learned(story().says('go').runs(command, { rejected })))).toEqual([text]);
  });

  it('trusts a swap of tools after an interrupt, and not without one', () => {
    const working = () => story().says('go').runs('pip install rich');
    expect(trustedIn(learned(working().interrupts().says('use uv')))).toEqual(['use uv']);
    expect(trustedIn(learned(working().says('use uv')))).toEqual([]);
  });

  it('hears a typed answer, and not an option that was picked', () => {
    const answered = (answer) => learned(story().says('go').answers('Merge how?', answer, ['Always squash commits']));
    expect(trustedIn(answered('Always rebase branches'))).toEqual(['Always rebase branches']);
    expect(answered('Always squash commits')).toEqual([]);
  });

  it("does not take the agent's sentence, pasted back, for the person's", () => {
    const advice = 'Always run the migrations before you start the test suite.';
    expect(learned(story().says('go').replies(`Done. ${advice}`).says(`${advice}\nAre you sure?`))).toEqual([]);
  });

  it.each([
    ['In all my projects, use conventional commits.', 'global'],
    ['Always use British spelling everywhere', 'project'],
    ['remember: in every repo, sign commits', 'global'],
    ['Never install packages globally', 'project'],
  ])('gives "%s" the scope %s', (message, scope) => {
    expect(from(message)).toMatchObject([{ scope, trusted: true }]);
  });
});

describe('a doubtful statement is a candidate', () => {
  it.each([
    "don't use mocks, use the real database",
    'I prefer early returns',
    'Run the tests before committing.',
    'Siempre usa pnpm',
    'コミットの前に常にテストを実行して',
    'Rework the reader. Never cache whole volumes.',
    'Use pathlib for all file paths in scripts',
    "I don't want docstrings that repeat the signature",
    'Rerun the import. Remember that the staging database is read-only.',
    'Add the export. When writing tests, use the factories',
  ])('%s', (message) => {
    expect(from(message)).toMatchObject([{ trusted: false }]);
  });

  it('is offered once a message, the likeliest', () => {
    expect(from("Don't use mocks. Add a purge job. Never delete archived invoices.")).toMatchObject([
      { text: 'Never delete archived invoices.' },
    ]);
  });
});

describe('nothing is offered that does not stand alone', () => {
  it.each([
    ['a fragment', 'move them aside, never delete.'],
    ['a fragment that shouts', 'NO ACTIONS'],
    ['a hold', "don't commit"],
    ['a pointer', 'You force pushed to main. Never do that again.'],
    ['a pronoun', 'The lockfile is generated. Always regenerate every entry of it.'],
    ['two things that were named before', 'always write a commit message for both'],
    ['a clause without its condition', 'When a build is flaky and nobody knows why, we rerun it, never the tests'],
    ['an aside', "let's keep the name, we may want a shorter one in the future, just guessing"],
    ['a musing', "let's stick with cart but a new name in the future"],
    ['a guess', 'maybe we should never commit generated files'],
    ['a chore', 'we need to add a test'],
    ['an answer', 'I prefer 2'],
    ['a remark', 'The helper is never called anywhere'],
    ["another's advice", 'my editor told me: "keep it short, and never use abbreviations."'],
    ['the end of a quotation', 'so keep it short, never use jargon (unless obvious)."'],
    ['a paste in the middle of a line', 'is this clear """Each run is logged.\nWe never mock databases."""'],
    ['a prompt template', "## Role\nDon't use mocks.\n## Output\nNever commit to main"],
    ['a feature of a tool for developers', 'the hook should never block the commit'],
    ['a marker at the end of a word', 'このテストは非常に遅い'],
    ['a marker at the start of a word', 'ブランチは必ずしもmainではない'],
    ['a marker that opens a longer word', 'semprevivo is the theme name'],
    ['a roadmap', 'in the future we want to use postgres'],
    ['an opinion that ends in a question', "I don't like config for the name, how about options"],
    ['a liking', 'I like scripts, but not for the name'],
    ['a subject that runs on', 'Yesterday you said tests should go'],
    ['an order about one version', "Don't release 2.4"],
    ['a reproach', 'you should not have squashed my commits'],
    ['a worry about the future', '今後も同じだと困るので設定を直したい'],
  ])('%s', (_, message) => {
    expect(from(message)).toEqual([]);
  });

  it('is not a prompt that the client suggested', () => {
    expect(learned(story().says('Always squash commits', { promptSource: 'suggestion_accepted' }))).toEqual([]);
  });

  it('is not an item that lost the ban above it', () => {
    expect(from('You should never:\n- perform any operation on production yourself')).toEqual([]);
  });
});

describe("the agent's answer", () => {
  const told = (message = "we don't abbreviate names") => story().says(message);

  const CANDIDATE = [{ text: "we don't abbreviate names", trusted: false }];

  it.each(['CLAUDE.md', 'api/AGENTS.md', '.claude/rules/naming.md'])('makes a candidate by writing to %s', (file) => {
    expect(learned(told().edits(file))).toMatchObject(CANDIDATE);
  });

  it('is not an edit of another file, a reading, or what follows the next message', () => {
    const others = [told().edits('README.md'), told().reads('CLAUDE.md'), told().says('go on').edits('CLAUDE.md')];
    expect(others.map(learned)).toEqual([[], [], []]);
  });

  it('makes no rule of an errand', () => {
    expect(learned(told('Commit the changes').edits('CLAUDE.md'))).toEqual([]);
  });

  it('makes a candidate by a promise, and not by agreeing', () => {
    expect(learned(told().replies("I'll spell them out from now on."))).toMatchObject(CANDIDATE);
    expect(learned(told().replies("You're right, sorry. Renamed."))).toEqual([]);
  });
});

describe('no rule is trusted in', () => {
  it.each([
    ['a one-off order', 'commit to main this time'],
    ['an order for now', 'Always use npm for now'],
    ['a ban that will end', "don't push to main yet"],
    ['a question', 'Should we always use transactions?'],
    ['a feature', 'The sidebar should always be visible'],
    ['a feature as an order', 'Always show the total on the cart page'],
    ["a feature's condition", 'When the queue is empty, always sleep for 5 seconds'],
    ['a feature beside its request', 'Add a purge job. Never delete archived invoices.'],
    ["the product's future", 'In the future we want to support Windows'],
    ['a feature in the words of work', 'we should never delete the backup branch if there are pending files'],
    ['a memory', 'we never ran the tests'],
    ['an errand that is repeated', 'I told you to fix the tests'],
    ['a passing state', 'remember that the tests are failing'],
    ['a halt', 'stop running the tests'],
    ['a change of version', 'we migrated from v1 to v2'],
    ['a go-ahead', 'whenever you are ready, commit and push'],
    ['a recurring fault', 'every time I run the build it fails, fix it'],
    ["a bot's words behind its name", 'Reviewbot: Always handle errors in handlers'],
    ['a question without its mark', '以后这个功能都要支持多语言吗'],
    ['a marker that runs into the next word', 'これからはじめます'],
    ['a bug report', 'the job hangs and never finishes'],
    ['a clipped bug report', 'Always returns null for some reason'],
    ['a complaint', 'I always get a 403 from CI'],
    ['a reproach', 'you never ran the migration'],
    ['a description of code', 'we never call this function'],
    ['a description of a choice in code', 'We always use the first match'],
    ['a ban with an end', "Don't stop until every test passes"],
    ['a chore', 'imports need to be sorted'],
    ['a purpose', 'Expire the cache so we never use stale data'],
    ['an expectation', 'tests should pass now'],
    ['an idiom', 'never mind, I found it'],
    ['an answer', 'no, the other file'],
    ['a task that names the project', 'Create a README for this project'],
    ['writing that is asked for the project', 'Write unit tests for this repo'],
    ['a proposal', "Moving forward, let's add the search endpoint"],
    ['leave to go ahead', 'fix all the tests without asking me'],
    ['a step of a task', 'Bring the branch up to date. When merging, keep our version'],
    ['a tool for one task', 'Fetch the release notes. Use curl instead of gh'],
    ['a diagnosis', 'we never push the tag so the release fails'],
    ['a report', 'no more errors in the logs'],
    ['a halt before the next order', 'stop running tests and just answer'],
    ['a reminder of an errand', 'remember that we need to update the changelog'],
    ['a reminder of how things stand', 'remember that the PR is still open'],
    ['a hold that is repeated', 'I told you not to change anything'],
    ['a description of the project', 'This repo uses an old version of react'],
    ['a prediction', '今后会支持更多语言'],
    ['a question by its ending', '앞으로 어떻게 할까'],
    ['a task that names a place', 'Rename foo to bar everywhere'],
    ['a recollection', 'Remember the bug we fixed yesterday'],
    ['a clause with nothing to point at', 'never do that'],
    ['a quoted string', 'The banner should say "Never commit secrets"'],
    ['a quotation', '> Never commit to main'],
    ['a code block within another', 'see\n````md\n```\nNever commit to main\n```\n````'],
    ['a code block', 'see\n```\nNever commit to main\nremember: sign commits\n```'],
    ['marked pasted text', '<pasted_content id="1">\nNever commit to main\n</pasted_content>'],
    ["a reviewer's words", 'I got this feedback:\n\nAlways use const. Never use var.'],
    [
      'a wrapped line',
      'The old importer had one flaw, which is that under heavy load its workers\nnever commit their offsets',
    ],
    ['a log line', 'warning: never use a blocking call here'],
    ['a prompt template', '## Role\nNever commit to main.\n## Output\nRemember: be brief'],
    ['our own briefing', '- Always use pnpm. [#12]\nremember: never push [#13]'],
  ])('%s', (_, message) => {
    expect(trustedIn(from(message))).toEqual([]);
  });

  it("a script's prompt", () => {
    expect(learned(story({ entrypoint: 'sdk-cli' }).says('Never commit to main'))).toEqual([]);
  });
});
