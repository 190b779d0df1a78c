import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { addFinding } from '../../src/daemon/lessons/edit.ts';
import { gitIn, repositoryIn } from '../support/git.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

/** A project in a real repository, with one session behind it. */
async function shop() {
  const here = world();
  const cwd = repositoryIn(here, 'shop');
  const session = (day, options) => story({ folder: cwd, day, ...options });
  await here.learn(session(1).says('Hello').runs('ls'));

  const hook = async (name, payload) =>
    (await here.api('POST /v1/hook', { hook_event_name: name, session_id: 'live', cwd, ...payload }))
      .hookSpecificOutput;
  const tries = (command, more) => hook('PreToolUse', { tool_name: 'Bash', tool_input: { command }, ...more });
  const set = async (id, change) => (await here.api('PATCH /v1/guards/:id', { id, ...change })).guard;
  const add = async (text) => (await here.api('POST /v1/lessons', { cwd, text })).id;
  return {
    here,
    cwd,
    session,
    hook,
    tries,
    set,
    add,
    decides: async (command, more) => (await tries(command, more))?.permissionDecision,
    writes: async (path, content = 'x') =>
      (await hook('PreToolUse', { tool_name: 'Write', tool_input: { file_path: join(cwd, path), content } }))
        ?.permissionDecision,
    guard: async (id) => (await here.api('GET /v1/guards/:id', { id })).guard,
    audit: () => here.api('POST /v1/audit', { cwd }),
    enforce: async (text) => (await set(await add(text), { mode: 'deny' })).id,
  };
}

describe('a guard', () => {
  it('only watches until it is enforced, and then says the rule and the way', async () => {
    const { add, set, tries, decides, guard } = await shop();
    const id = await add('Use pnpm, not npm');
    expect(await tries('npm i')).toBeUndefined();

    await set(id, { mode: 'ask' });
    expect(await decides('npm i')).toBe('ask');
    await set(id, { mode: 'deny' });
    const { permissionDecision, permissionDecisionReason } = await tries('cd web && npm i');
    expect(permissionDecision).toBe('deny');
    expect(permissionDecisionReason).toMatch(new RegExp(`^\\[#${id}\\].*"Use pnpm, not npm".*Use \`pnpm\` instead`));
    expect(await tries('pnpm i')).toBeUndefined();
    expect(await tries('npm i', { session_id: 'other', cwd: '/work/blog' })).toBeUndefined();
    await vi.waitFor(async () => expect((await guard(id)).scorecard.after.blocked).toBe(2));
  });

  it.each([
    ['a long here-document', (last) => `cat <<EOF\n${'a $x\n'.repeat(200_000)}EOF\n${last}`],
    ['unclosed substitutions', (last) => `${'$('.repeat(5000)}${last}`],
    ['deep substitutions', (last) => `${'echo $('.repeat(100)}${last}${')'.repeat(100)}`],
    ['deep subshells', (last) => `${'( '.repeat(100)}${last}${' )'.repeat(100)}`],
    ['deep evals', (last) => `${'eval '.repeat(200)}${last}`],
    ['thousands of commands', (last) => `${'a;'.repeat(5000)}${last}`],
  ])('asks about %s, which it cannot read, if the line names its program', async (_, lineWith) => {
    const { enforce, tries } = await shop();
    await enforce('Use pnpm, not npm');
    expect(await tries(lineWith('npm i'))).toMatchObject({
      permissionDecision: 'ask',
      permissionDecisionReason: expect.stringMatching(/too long or too deeply nested .*"Use pnpm, not npm"/),
    });
    expect(await tries(lineWith('ls'))).toBeUndefined();
  });

  it('reads a long script to its end, and denies what it saw of a longer one', async () => {
    const { enforce, decides } = await shop();
    await enforce('Use pnpm, not npm');
    const script = `cat > notes.md <<EOF\n${'Run npm i in $HOME first.\n'.repeat(700)}EOF\n`;
    expect([await decides(script), await decides(`${script}npm i`)]).toEqual([undefined, 'deny']);
    expect(await decides(`${'echo "$(date)" >> log\n'.repeat(60)}npm i`)).toBe('deny');
    expect(await decides(`npm i; ${'a;'.repeat(5000)}`)).toBe('deny');
  });

  it('reads only the first arguments of a call', async () => {
    const { enforce, decides } = await shop();
    await enforce('Use pnpm, not npm');
    const others = Object.fromEntries(Array.from({ length: 64 }, (_, at) => [`option${at}`, 'on']));
    expect(await decides('', { tool_input: { command: 'npm i', ...others } })).toBe('deny');
    expect(await decides('', { tool_input: { ...others, command: 'npm i' } })).toBeUndefined();
  });

  it('says nothing to a hook of over 1.5 MB', async () => {
    const { enforce, tries } = await shop();
    await enforce('Use pnpm, not npm');
    expect(await tries(`npm i ${'a'.repeat(1_500_000)}`)).toBeUndefined();
  });

  it('never denies what a rule allows on request, and lets a requested call through', async () => {
    const { enforce, hook, decides } = await shop();
    await enforce('Never push unless I ask');
    const decisions = [];
    for (const prompt of ['Fix the header', 'Push it', 'Open a PR', 'yes', "Ok, but don't push"]) {
      await hook('UserPromptSubmit', { prompt });
      decisions.push(await decides('git push'));
    }
    expect(decisions).toEqual(['ask', undefined, undefined, undefined, 'ask']);
  });

  it('counts a requested call as keeping such a rule', async () => {
    const { here, session, add, guard } = await shop();
    await here.learn(session(2).says('Push it').runs('git push').says('Fix the header').runs('git push'));
    const { before, after } = (await guard(await add('Never push unless I ask'))).scorecard;
    expect([before, after]).toContainEqual({ chances: 2, kept: 1, broken: 1, blocked: 0, overridden: 0 });
  });

  it('says when it checks only a part of its rule', async () => {
    const { add, guard } = await shop();
    expect((await guard(await add('Never amend; keep branches short'))).meaning).toMatch(/rest of the rule is not/);
  });

  it('stops the reading of a file, by a tool or from the shell', async () => {
    const { cwd, enforce, hook, decides, writes } = await shop();
    await enforce("Don't read or modify .env files");
    const uses = async (tool_name, tool_input) =>
      (await hook('PreToolUse', { tool_name, tool_input }))?.permissionDecision;
    expect(await uses('Read', { file_path: join(cwd, 'api/.env.local') })).toBe('deny');
    expect(await uses('Grep', { pattern: 'KEY', path: '.env' })).toBe('deny');
    expect(await uses('Read', { file_path: join(cwd, '.env.example') })).toBeUndefined();
    expect(await writes('.env')).toBe('deny');
    for (const line of ['cat .env', 'cd api && head -n 3 .env', 'grep -n KEY .env | wc -l'])
      expect(await decides(line), line).toBe('deny');
    for (const line of ['ls -l .env', 'grep -A 3 .env .gitignore', 'ls -a | grep .env', 'grep -r KEY . --exclude .env'])
      expect(await decides(line), line).toBeUndefined();
  });

  it('shows a call that it would stop, and stops it', async () => {
    const { add, set, decides } = await shop();
    const { example } = await set(await add('No trailers'), {
      check: 'run: git commit *Co-Authored-By*',
      mode: 'deny',
    });
    expect(example).toBe('git commit -m Co-Authored-By');
    expect(await decides(example)).toBe('deny');
    expect(await decides('git commit -m "Fix it\n\nCo-Authored-By: A Robot"')).toBe('deny');
  });

  it.each([
    ['run: git push --force !--force', /`run: git push --force !--force` can stop no call/],
    ['run: git stash, sudo rm', /`run: sudo rm` can stop no call/],
    ['edit: dist/, !dist/', /`edit: dist\/` can stop no call/],
    ['read: !.env', /only exceptions/],
    ['run: git push; after: sudo make', /no command can be its `after: sudo make`/],
  ])('refuses the check %s', async (check, message) => {
    const { add, set } = await shop();
    await expect(set(await add('Be careful'), { check })).rejects.toThrow(message);
  });

  it('asks the user once the same call has been denied twice', async () => {
    const { enforce, decides } = await shop();
    await enforce('Use pnpm, not npm');
    const decisions = [];
    for (const command of ['npm i', 'npm i', 'npm i', 'npm ci']) decisions.push(await decides(command));
    expect(decisions).toEqual(['deny', 'deny', 'ask', 'deny']);
  });

  it('asks instead of denying for the turn of a one-off order', async () => {
    const { enforce, hook, decides } = await shop();
    await enforce('Never commit to main');
    const prompts = [
      'Commit to main this time',
      'Fix the header',
      'Go ahead, just this once',
      "Don't commit to main for now",
      'Thanks',
    ];
    const decisions = [];
    for (const [turn, prompt] of prompts.entries()) {
      await hook('UserPromptSubmit', { prompt });
      decisions.push(await decides(`git commit -m ${turn}`));
    }
    expect(decisions).toEqual(['ask', 'deny', 'ask', 'deny', 'deny']);
  });

  it('makes no exception for a one-off order about something else', async () => {
    const { enforce, hook, decides } = await shop();
    await enforce('Use pnpm, not npm');
    await hook('UserPromptSubmit', { prompt: 'Leave the docs for now' });
    expect(await decides('npm i')).toBe('deny');
  });

  it('knows the branch and the files of each worktree', async () => {
    const { here, cwd, enforce, decides, writes } = await shop();
    await enforce('Never commit to main');
    await enforce('Never edit `src/schema.sql`');
    gitIn(here, cwd, 'worktree', 'add', '-b', 'fix', '../fix');
    expect([await decides('git commit'), await decides('git -C ../fix commit')]).toEqual(['deny', undefined]);
    expect([await writes('../fix/src/schema.sql'), await writes('../other/src/schema.sql')]).toEqual([
      'deny',
      undefined,
    ]);
  });

  it('sees the whole of a long edit, and only the text that is new', async () => {
    const { here, cwd, enforce, writes } = await shop();
    await enforce('Never use console.log');
    here.file(join(cwd, 'old.js'), 'console.log(1)');
    expect(await writes('new.js', `${'x\n'.repeat(9000)}console.log(1)`)).toBe('deny');
    expect(await writes('old.js', 'console.log(2)')).toBeUndefined();
  });

  it('demands a step from what the hooks have seen, before any transcript shows it', async () => {
    const { enforce, hook, tries, decides, writes } = await shop();
    await enforce('Run the tests before opening a PR');
    const tests = { tool_name: 'Bash', tool_input: { command: 'npm test' } };
    await writes('a.js');
    expect((await tries('gh pr create -t 1')).permissionDecisionReason).toMatch(/Run the project's tests step first/);
    await hook('PostToolUseFailure', { ...tests, error: 'Exit code 1\n1 failed' });
    expect(await decides('gh pr create -t 2')).toBe('deny');
    await hook('PostToolUse', { ...tests, agent_id: 'tester', tool_response: { stdout: '2 passed' } });
    expect(await decides('gh pr create -t 3')).toBeUndefined();
    await writes('a.js');
    expect(await decides('gh pr create -t 4')).toBe('deny');
  });

  it('demands a step only after an edit to the files that it is for', async () => {
    const { enforce, writes, decides } = await shop();
    await enforce('Run `gofmt` on any modified Go files before committing');
    await writes('a.js');
    expect(await decides('git commit -m 1')).toBeUndefined();
    await writes('cmd/a.go');
    expect(await decides('git commit -m 2')).toBe('deny');
    expect(await decides('gofmt -w . && git commit -m 3')).toBeUndefined();
    expect(await decides('go fmt ./... && git commit -m 4')).toBeUndefined();
  });

  it('takes a check by hand, and gives it up again', async () => {
    const { add, set, decides } = await shop();
    const id = await add('Leave releases to me');
    await expect(set(id, { mode: 'deny' })).rejects.toThrow(/is advice/);
    await expect(set(id, { check: 'make release' })).rejects.toThrow(/not a check/);
    expect(await set(id, { check: 'run: make release' })).toMatchObject({ mode: 'watch', author: 'user' });
    await set(id, { mode: 'deny' });
    expect(await decides('make release')).toBe('deny');
    expect(await set(id, { check: 'none' })).toBeNull();
    expect(await decides('make release')).toBeUndefined();
  });

  it('only watches with a check that a model proposed', async () => {
    const { here, cwd, decides } = await shop();
    const text = 'Releases are cut by hand';
    const { guard } = await addFinding(here.engine, cwd, {
      id: 'proposed',
      key: text,
      origin: 'model',
      scope: 'project',
      text,
      trusted: true,
      confidence: 0.8,
      detail: { kind: 'semantic', category: 'rule' },
      evidence: { session: null, uuid: null, at: '2026-03-02T09:00:00.000Z', quote: text },
      events: [],
      check: { run: ['make release'] },
    });
    expect(guard).toEqual({ mode: 'watch', author: 'model', check: { run: ['make release'] } });
    expect(await decides('make release')).toBeUndefined();
  });

  it('ends when a later rule reverses its own', async () => {
    const { enforce, add, set, decides } = await shop();
    const id = await enforce('Use pnpm, not npm');
    await add('Use npm, not pnpm');
    expect([await decides('npm i'), await decides('pnpm i')]).toEqual([undefined, undefined]);
    await expect(set(id, { mode: 'ask' })).rejects.toThrow(/ends with its rule/);
  });
});

describe('a scorecard', () => {
  const stated = (session) =>
    session(2).says('Set it up').runs('npm i').says('From now on, use pnpm, not npm.').runs('pnpm i');
  const ruleIn = async (here) => (await here.lessons()).find(({ guard }) => guard);
  const later = (session, command, count) =>
    Array.from({ length: count }, (_, day) =>
      session(3 + day)
        .says('Go')
        .runs(command),
    );

  it('counts before and after the rule, and verifies a rule that was at risk', async () => {
    const { here, session, guard } = await shop();
    await here.learn(stated(session));
    const { id } = await ruleIn(here);
    expect((await guard(id)).scorecard).toMatchObject({
      before: { broken: 1 },
      after: { kept: 1 },
      tooLittleData: true,
    });

    await here.learn(...later(session, 'pnpm test', 5));
    expect((await guard(id)).scorecard).toMatchObject({ after: { chances: 6, kept: 6 }, tooLittleData: false });
    expect(await ruleIn(here)).toMatchObject({ verified: true, uses: 5, successes: 5 });
  });

  it('gives no credit for a rule that was never at risk', async () => {
    const { here, session } = await shop();
    await here.learn(session(2).says('From now on, use pnpm, not npm.'), ...later(session, 'pnpm test', 6));
    expect(await ruleIn(here)).toMatchObject({ verified: false, uses: 0 });
  });

  it('suggests enforcing a rule that keeps being broken, and never retires it', async () => {
    const { here, session, guard } = await shop();
    await here.learn(stated(session), ...later(session, 'npm test', 6));
    const rule = await ruleIn(here);
    expect(rule).toMatchObject({ status: 'active', uses: 6, successes: 0 });
    expect((await guard(rule.id)).suggestion).toBe('enforce');
  });

  it('is the same in whatever order the sessions are read', async () => {
    const results = [];
    for (const order of [(all) => all, (all) => all.toReversed()]) {
      const { here, session, guard } = await shop();
      for (const each of order([stated(session), ...later(session, 'pnpm i', 3), session(9).says('Go').runs('npm ci')]))
        await here.learn(each);
      const { id, uses, successes } = await ruleIn(here);
      results.push({ uses, successes, scorecard: (await guard(id)).scorecard });
    }
    expect(results[0]).toMatchObject({ uses: 4, successes: 3 });
    expect(results[1]).toEqual(results[0]);
  });

  it('suggests relaxing a guard that keeps being overridden', async () => {
    const { here, session, set, tries, guard } = await shop();
    await here.learn(stated(session));
    const { id } = await set((await ruleIn(here)).id, { mode: 'ask' });
    const told = session(3, { id: 'live' })
      .says('Go')
      .runs('npm i')
      .runs('npm i')
      .runs('npm i')
      .runs('npm i', { rejected: true });
    for (const { message } of told.records.filter(({ type }) => type === 'assistant'))
      await tries('npm i', { tool_use_id: message.content[0].id });
    await here.learn(told);
    expect(await guard(id)).toMatchObject({
      suggestion: 'relax',
      scorecard: { after: { overridden: 3, blocked: 1, broken: 0 } },
    });
  });

  it('reads only the traces that have changed', async () => {
    const { here, session } = await shop();
    await here.learn(stated(session), ...later(session, 'pnpm i', 4));
    const read = vi.spyOn(here.engine.store.events, 'copiesOf');
    const latest = session(9).says('Go').runs('pnpm i');
    await here.learn(latest);
    expect(new Set(read.mock.calls.flat())).toEqual(new Set([latest.id]));
  });

  it('remembers a one-off order after its session is thinned', async () => {
    const { here, session, add, guard } = await shop();
    await here.learn(
      session(2).says('Tidy the basket. Commit to main this time.').runs('git commit'),
      session(90).says('Hello'),
    );
    here.pass({ days: 2 });
    await here.sync();
    expect(here.engine.store.archives.due(30, Infinity, 9)).toEqual([]);
    expect((await guard(await add('Never commit to main'))).scorecard.before).toMatchObject({
      overridden: 1,
      broken: 0,
    });
  });
});

it('backtests a check: what it would have stopped, what the user said, and what it misses', async () => {
  const { here, session, add } = await shop();
  await here.learn(
    session(2).says('Install it').runs('npm i a').says("Don't run npm!").runs('pnpm i a').runs('yarn add b'),
    session(3).says('Run npm ci to compare').runs('npm ci').uses('mcp__box__run_command', { command: 'npm i' }),
  );
  const backtest = await here.api('GET /v1/guards/:id/backtest', { id: await add('Use pnpm, not npm') });
  expect(backtest).toMatchObject({ chances: 3, stopped: 2, objected: 1, asked: 1 });
  expect(backtest.calls.map(({ call, reaction }) => [call, reaction])).toEqual([
    ['npm ci', 'asked'],
    ['npm i a', 'objected'],
  ]);
  expect(backtest.unguarded.map(({ tool }) => tool)).toEqual(['yarn', 'mcp__box__run_command']);
});

describe('an audit', () => {
  it('reads every kind of file, changes none, tells none, and changes nothing the second time', async () => {
    const { here, cwd, session, hook, audit } = await shop();
    const files = {
      [join(cwd, 'CLAUDE.md')]: '\ufeff# Shop\r\n- Use pnpm, not npm\r\n- Keep functions short\r\n@docs/git.md\r\n',
      [join(cwd, 'docs/git.md')]: 'Never amend commits.',
      [join(cwd, 'AGENTS.md')]: '- Use npm, not pnpm',
      [join(cwd, '.claude/rules/files.md')]: '- Never edit files in dist/',
      [join(here.home.agent.folder, 'CLAUDE.md')]: "- Don't use `git commit --amend`",
      [join(here.home.projects, cwd.replace(/[^A-Za-z\d]/g, '-'), 'memory/push.md')]:
        '---\nname: push\n---\nNever force-push.',
    };
    for (const [path, text] of Object.entries(files)) here.file(path, text);
    await here.learn(session(2).says('Go').runs('npm i').runs('npm test').runs('pnpm i'));

    const first = await audit();
    const texts = (rules) => rules.map(({ text }) => text).sort();
    expect(first.checked).toHaveLength(6);
    expect(first.checked[0]).toMatchObject({
      text: 'Use pnpm, not npm',
      origin: 'imported',
      mode: 'watch',
      scorecard: { before: { chances: 3, broken: 2 } },
      calls: [{ call: 'npm test' }, { call: 'npm i' }],
    });
    expect(texts(first.unchecked)).toEqual(['Keep functions short']);
    expect(first.duplicates.map(texts)).toEqual([["Don't use `git commit --amend`", 'Never amend commits.']]);
    expect(first.contradictions.map(texts)).toEqual([['Use npm, not pnpm', 'Use pnpm, not npm']]);

    const lessons = await here.lessons();
    expect(await audit()).toEqual(first);
    expect(await here.lessons()).toEqual(lessons);
    for (const [path, text] of Object.entries(files)) expect(readFileSync(path, 'utf8')).toBe(text);
    const told = [
      await hook('SessionStart', { source: 'startup' }),
      await hook('UserPromptSubmit', { prompt: 'force-push, edit dist' }),
    ];
    expect(JSON.stringify(told)).not.toMatch(/\[#\d/);
  });

  it('lists the rules in the order of their file', async () => {
    const { here, cwd, audit } = await shop();
    const advice = ['Keep functions short', 'Always name units', 'Prefer plain data', 'Never swallow errors'];
    const bans = ['Never force-push', "Don't amend commits", 'Never commit to main', 'Use pnpm, not npm'];
    here.file(join(cwd, 'CLAUDE.md'), [...advice, ...bans].map((rule) => `- ${rule}\n`).join(''));
    const { unchecked, checked } = await audit();
    expect([...unchecked, ...checked].map(({ text }) => text)).toEqual([...advice, ...bans]);
  });

  it('ends a guard at once when its line leaves the file, and resumes it when the line is back', async () => {
    const { here, cwd, audit, set, decides } = await shop();
    const path = here.file(join(cwd, 'CLAUDE.md'), '- Never force-push');
    const [{ id }] = (await audit()).checked;
    await set(id, { mode: 'deny' });
    expect(await decides('git push -f')).toBe('deny');

    here.file(path, '');
    expect(await decides('git push -f')).toBeUndefined();
    await here.sync();
    expect((await here.lesson(id)).history.at(-1)).toMatchObject({
      op: 'DELETE',
      reason: expect.stringMatching(/no longer states/),
    });
    expect((await audit()).checked).toEqual([]);

    here.file(path, '# Git\n- Never force-push');
    await here.sync();
    expect(await decides('git push -f')).toBe('deny');
  });

  it('ends nothing when the whole project cannot be found', async () => {
    const { here, cwd, audit } = await shop();
    here.file(join(cwd, 'CLAUDE.md'), '- Never force-push');
    const [{ id }] = (await audit()).checked;
    rmSync(cwd, { recursive: true });
    await here.sync();
    expect((await here.lesson(id)).status).toBe('active');
  });
});

describe('an edit of an enforced rule', () => {
  it('keeps the guard through a rewording, and not into another rule', async () => {
    const { here, enforce, decides, guard } = await shop();
    const id = await enforce('Use pnpm, not npm');
    await here.api('PATCH /v1/lessons/:id', { id, text: 'Prefer pnpm over npm' });
    expect(await decides('npm i')).toBe('deny');
    await here.api('PATCH /v1/lessons/:id', { id, text: 'Use yarn, not pnpm' });
    expect([await decides('npm i'), await decides('pnpm i')]).toEqual([undefined, undefined]);
    expect((await guard(id)).mode).toBe('watch');
  });

  it('takes a mode back with undo', async () => {
    const { here, enforce, decides } = await shop();
    await here.api('POST /v1/lessons/:id/undo', { id: await enforce('Never force-push') });
    expect(await decides('git push -f')).toBeUndefined();
  });

  it('leaves nothing of a forgotten rule or its check', async () => {
    const { here, cwd, audit, set, decides } = await shop();
    here.file(join(cwd, 'CLAUDE.md'), '- Never run `make zeppelin`');
    const [{ id }] = (await audit()).checked;
    await set(id, { mode: 'deny' });
    await here.api('POST /v1/forget', { lesson: id });
    await here.sync();
    expect(await decides('make zeppelin')).toBeUndefined();
    expect(here.filesHolding('zeppelin')).toEqual([]);
  });
});
